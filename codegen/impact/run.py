"""Runs `impact`: compares the revisions once, and then reads the files one by one."""

import io
import os
import re
import tokenize
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from codegen.align.alignment import align
from codegen.api import build
from codegen.api.names import module_name
from codegen.diff.judge.timeline import Releases, Timeline
from codegen.diff.run import diff
from codegen.impact.findings import SEVERITIES, Cause, Finding, Impact, Unread
from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.libraries import Libraries
from codegen.impact.judge.answers import Answers
from codegen.impact.judge.extensions import Extensions
from codegen.impact.judge.index import Index
from codegen.impact.judge.prose import Prose
from codegen.impact.judge.verdicts import Judge
from codegen.impact.judge.wording import Wording
from codegen.impact.protocol import Protocol
from codegen.impact.sdk_version import note_on_1x
from codegen.impact.source.files import python_files
from codegen.impact.source.modules import TOO_DEEP, Project, UnreadableError
from codegen.impact.source.relevance import Relevance, Signs
from codegen.impact.uses.messages import telling_keys
from codegen.impact.uses.scan import scan
from codegen.impact.uses.use import Use
from codegen.model.schema import Schema
from codegen.protocol.contract import contract
from codegen.protocol.conversions import Answer

_IGNORE = re.compile(r"#\s*mcp-typegen:\s*ignore\b")
_UNPROVED = "This line is likely, but not proved, to use the protocol."


class Checker:
    """Checks code against one pair of revisions.

    Other `releases` tell when a deprecation first shipped. `extensions` has the identifier of the
    extension that provides a method. `answers` are the entries of `conversions`.
    """

    def __init__(
        self,
        old: Schema,
        new: Schema,
        releases: Releases,
        extensions: Mapping[str, str],
        answers: Iterable[Answer] = (),
    ) -> None:
        alignment = align(old, new)
        records = Timeline(alignment, releases, None).new_records
        self.protocol = Protocol(build.of_revision(old, {}), build.of_revision(new, records))
        index = Index(self.protocol, alignment, diff(old, new, witnesses=False).changes)
        self._watched = self.protocol.spellings(index.changed_keys())
        self._extensions = Extensions(self.protocol, extensions)
        wording = Wording(self.protocol, extensions)
        prose = Prose(contract(old), contract(new), wording)
        self._judge = Judge(self.protocol, index, wording, prose, Answers(answers))

    def check(
        self,
        paths: Sequence[Path],
        skipped: Sequence[str] = (),
        progress: Callable[[str], None] | None = None,
    ) -> Impact:
        """Read the Python files under the paths, but for those that match a pattern."""
        unread: list[Unread] = []

        def note(error: OSError) -> None:
            unread.append(Unread(Path(error.filename), str(error.strerror)))

        files = python_files(paths, skipped, note)
        project = Project(files)
        relevance = Relevance(project, _signs_of(self.protocol))
        evaluator = Evaluator(project, Libraries(self.protocol, project))
        findings: list[Finding] = []
        files_read = 0
        sources: list[Path] = []
        for file in files:
            if progress:
                progress(f"Reading file {files_read + 1} of {len(files)}")
            try:
                absolute = Path(os.path.abspath(file))
                if relevance.needs_reading(absolute):
                    module = project.read(absolute)
                    sources.append(file)
                    uses = scan(module, evaluator, self._watched)
                    findings += self._findings(file, module.text, uses)
                files_read += 1
            except UnreadableError as error:
                unread.append(Unread(file, str(error)))
            except RecursionError:
                unread.append(Unread(file, TOO_DEEP))
        old, new = self.protocol.old.schema, self.protocol.new.schema
        notes = tuple(note_on_1x(new, paths, sources))
        return Impact(old.name, new.name, tuple(findings), files_read, tuple(unread), notes)

    def _findings(self, file: Path, text: str, uses: Iterable[Use]) -> list[Finding]:
        """Return one finding for each line and cause: the gravest, and of those the first."""
        uses = self._extensions.without_adopted(uses, text)
        concerned = [(use, cause) for use in uses for cause in self._causes_of(use)]
        concerned.sort(key=lambda pair: (SEVERITIES.index(pair[1].severity), pair[0].offset))
        lines = text.split("\n")
        silenced = _silenced_lines(text) if concerned else set()
        found: dict[tuple[int, str, str], Finding] = {}
        for use, cause in concerned:
            if use.line not in silenced:
                source = lines[use.line - 1]
                column = len(source.encode()[: use.offset].decode(errors="ignore")) + 1
                finding = Finding(file, use.line, column, source, cause)
                found.setdefault((use.line, cause.rule, cause.path), finding)
        return sorted(found.values(), key=lambda each: (each.line, each.column))

    def _causes_of(self, use: Use) -> Iterator[Cause]:
        for cause in self._judge.causes(use.subject):
            if use.is_proved:
                yield cause
            else:
                yield replace(cause, severity="review", message=f"{_UNPROVED} {cause.message}")


def _signs_of(protocol: Protocol) -> Signs:
    """Return what any use of the protocol shows, in its own file or in one that it imports."""
    schemas = (protocol.old.schema, protocol.new.schema)
    packages = [module_name(each.name) for each in schemas if each.date]
    methods = [method for method in protocol.methods if "/" in method]
    exports = [
        r"\b(?:from|import)\s.*\b(?:fast)?mcp(?:_types|_models)?\b",
        r"""\(["'](?:fast)?mcp["'.]""",  # An import by a function.
        "mcp-typegen",  # Every file of a generated package names this tool.
        r"""\.revision\(["']\d""",
        *packages,
        *(rf"""=\s*["']{re.escape(method)}["']""" for method in methods),
    ]
    words = ["jsonrpc", ".revision(", *packages, *methods, *telling_keys(protocol)]
    return Signs(words, re.compile("|".join(exports)))


def _silenced_lines(text: str) -> set[int]:
    """Return the lines with the comment that silences them. The same words in a string do not."""
    if not _IGNORE.search(text):
        return set()
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    comments = (token for token in tokens if token.type == tokenize.COMMENT)
    return {comment.start[0] for comment in comments if _IGNORE.search(comment.string)}
