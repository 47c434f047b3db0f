from pathlib import Path

from codegen.reports.annotations import annotation, repository_path
from tests import support


def test_text_cannot_end_an_annotation_or_start_a_command():
    line = annotation("error", "100%\n::stop-commands::x ##[y]", file="a,b:c.ts", line=3, col=None)
    assert line == r"::error file=a%2Cb%3Ac.ts,line=3::100%25\n::stop-commands::x ## [y]"
    assert annotation("warning", "plain") == "::warning::plain"


def test_paths_are_from_the_root_of_the_repository(here, monkeypatch):
    support.write("repo/api/schema.ts", "")
    assert repository_path(Path("repo/api/schema.ts")) == "repo/api/schema.ts"
    support.commit("repo")
    assert repository_path(Path("repo/api/schema.ts")) == "api/schema.ts"
    monkeypatch.chdir("repo/api")
    assert repository_path(Path("schema.ts")) == "api/schema.ts"
