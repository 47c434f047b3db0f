"""Brings a package and its reports up to date, or checks them, while other runs may do the same."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from codegen import text
from codegen.errors import InputError
from codegen.pipeline import folder_lock, swap
from codegen.pipeline.output import Planner, Target, Update

# While a run writes reports, this file in the package says where. If the run is killed, the next
# one can then clean up there too, even if it writes its reports elsewhere or writes none.
_REPORTS_NOTE = ".mcp-typegen.reports"


@dataclass(frozen=True, slots=True)
class Writer:
    """Writes or checks the folders of one run."""

    package: Path
    reports: Path | None
    targets: Callable[[], Sequence[Target]]
    """Says what the folders should hold, which depends on what they hold at that moment."""
    progress: Callable[[str], None]
    say: Callable[[str], None]

    def check(self) -> list[Update]:
        """Return what `write` would change, and write nothing."""
        leftovers = {}
        for folder in self._folders():
            folder_lock.wait(folder, self.say)
            leftovers[folder] = _leftovers(folder)
        planner = Planner(self.progress, check=True)
        updates = [planner.plan(target) for target in self.targets()]
        for update in updates:
            update.leftovers = leftovers[update.folder]
        return updates

    def write(self) -> list[Update]:
        """Bring the folders up to date, and return what changed."""
        folders, planner = self._folders(), Planner(self.progress)
        # A first look needs no lock, and usually finds nothing to do. Whatever else it finds may
        # be another run's unfinished work, so it counts only if it is found again under the lock.
        with contextlib.suppress(InputError):
            updates = self._plan(planner)
            is_unchanged = all(update.is_up_to_date for update in updates)
            if is_unchanged and not any(_leftovers(folder) for folder in folders):
                return updates
        with self._locked():
            updates = self._plan(planner)
            swap.apply({update.folder: update.changes for update in updates})
        return updates

    def _folders(self) -> list[Path]:
        """Return the run's folders, or refuse them if they cannot be used."""
        folders = [self.package]
        if self.reports is not None:
            if self.reports.resolve() == self.package.resolve():
                raise InputError("the reports need a folder of their own")
            folders.append(self.reports)
        for folder in folders:
            if os.path.lexists(folder) and not folder.is_dir():
                raise InputError(f"{folder} is a file, so it cannot be the output folder")
        return folders

    def _plan(self, planner: Planner) -> list[Update]:
        updates = [planner.plan(target) for target in self.targets()]
        refusals = [refusal for update in updates for refusal in update.refusals]
        if refusals:
            raise InputError(*refusals)
        return updates

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the folders, the package first, and undo what a killed run left in them."""
        with contextlib.ExitStack() as stack:
            stack.enter_context(swap.exclusive(self.package, self.say))
            self._recover_noted_reports()
            if self.reports is not None:
                note = self.package / _REPORTS_NOTE
                stack.callback(note.unlink, missing_ok=True)
                # A relative path still leads there after the project has moved.
                way = text.path_from(self.package.resolve(), self.reports.resolve())
                with swap.writing(note):
                    note.write_bytes(os.fsencode(way))
                stack.enter_context(swap.exclusive(self.reports, self.say))
            yield

    def _recover_noted_reports(self) -> None:
        note = self.package / _REPORTS_NOTE
        if not note.exists():
            return
        # A run that was killed while it wrote the note left it empty, which leads to the package.
        folder = self.package / os.fsdecode(note.read_bytes())
        if folder.is_dir() and not folder.samefile(self.package):
            with swap.exclusive(folder, self.say):
                pass
            with contextlib.suppress(OSError):
                folder.rmdir()
        note.unlink()


def _leftovers(folder: Path) -> list[Path]:
    """List what is in a folder only while a run writes there."""
    files = [folder / folder_lock.FILE, folder / _REPORTS_NOTE]
    return [path for path in files if path.exists()] + swap.leftovers(folder)
