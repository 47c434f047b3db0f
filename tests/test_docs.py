"""The manual's examples run, page by page and in order.

A block with `file=NAME` is written out, a `console` block is run as commands, and a `pycon`
block as a doctest.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import warnings
from pathlib import Path

import pytest

from codegen.reports.diff import explain
from tests import support

DOCS = support.ROOT / "docs"
PAGES = [support.ROOT / "README.md", support.ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
PAGES += sorted(support.ROOT.glob("examples/*/README.md"))
WITH_EXAMPLES = [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))]


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)(?: file=(\S+))?\n(.*?)^```", page.read_text("utf-8"))


def show_warnings_as_the_prompt_does(monkeypatch):
    def show(message, category, *_):
        print(f"<stdin>:1: {category.__name__}: {message}")

    monkeypatch.setattr(warnings, "showwarning", show)


@pytest.mark.parametrize(
    "page", WITH_EXAMPLES, ids=lambda page: str(page.relative_to(support.ROOT))
)
def test_examples(cli, here, monkeypatch, page):
    shutil.copytree(support.ROOT / "examples", "examples")
    monkeypatch.syspath_prepend(here)
    names = {"__name__": "manual"}
    for language, file, text in blocks(page):
        if file:
            support.write(file, text)
        elif language == "console":
            for command, expected in re.findall(
                r"(?m)^\$ mcp-typegen (.*)\n((?:(?!\$ ).*\n)*)", text
            ):
                done = cli(*shlex.split(command))
                same = any(
                    doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS)
                    for shown in (done.out, done.out + done.err)
                )
                assert same, f"{command}\n{done.out}{done.err}"
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            if "<stdin>:1: " in text:
                show_warnings_as_the_prompt_does(monkeypatch)
            report = []
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            runner.run(test, out=report.append, clear_globs=False)
            assert (runner.failures, runner.tries > 0) == (0, True), "".join(report)
            names = test.globs


def test_the_pytest_setting_makes_a_warning_an_error_outside_the_sdk(here):
    use = "import mcp_models.v2026_07_28 as m\ndef test_it(): m.Root(uri='u')"
    support.write("test_it.py", use)
    support.write("my_sdk/roots.py", use)
    support.write("test_sdk.py", "from my_sdk.roots import test_it")
    environment = os.environ | {"PYTHONPATH": str(support.ROOT / "generated")}
    assert support.python("-m", "pytest", env=environment).code == 0
    ((_, file, text),) = (block for block in blocks(DOCS / "deprecations.md") if block[1])
    support.write(file, text)
    assert support.python("-m", "pytest", "test_it.py", env=environment).code == 1
    assert support.python("-m", "pytest", "test_sdk.py", env=environment).code == 0


def test_the_ci_recipe(here):
    support.write("schema.ts", "export interface Pot { size?: 1 }")
    support.write("accept.toml", "")
    support.commit(".")
    subprocess.run(["git", "branch", "origin/main"], check=True)
    support.write("schema.ts", "export interface Pot { size: 1 }")
    (steps,) = (text for language, _, text in blocks(DOCS / "diff.md") if language == "yaml")
    path = support.PATH_WITH_TOOL
    options = {"env": os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": "summary"}, "text": True}
    summary, annotations = (
        subprocess.run(step, shell=True, capture_output=True, check=False, **options)
        for step in re.findall(r"- run: (.*)", steps)
    )
    assert (summary.returncode, annotations.returncode) == (0, 1)
    assert "`Pot.size`: now required" in Path("summary").read_text()
    assert annotations.stdout.splitlines()[1].startswith("::error file=schema.ts,line=1")


def test_the_page_of_rules_is_current():
    assert (DOCS / "diff-rules.md").read_text("utf-8") == explain.as_markdown(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(support.ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [each.lower().replace(" ", "-") for each in headings]
