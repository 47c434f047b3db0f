"""The HTML pages, in a real browser."""

import html
import json
import os
import re
import subprocess

from tests import support

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def in_browser(here, page, script):
    """Load a page, run a script on it, and return the script's value."""
    probe = f"<script>document.title = JSON.stringify((() => {{ {script} }})())</script>"
    path = support.write(here / "page.html", page + probe)
    command = [support.program("chromium"), "--headless", "--disable-gpu", "--no-first-run", *QUIET]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    command += [f"--user-data-dir={here / 'profile'}", "--window-size=1200,900", "--dump-dom"]
    done = subprocess.run(
        [*command, path.as_uri()], capture_output=True, text=True, check=True, timeout=120
    )
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", done.stdout)[1]))


def test_filters_shapes_and_witnesses(cli, here):
    page = cli("diff", "2025-11-25", "2026-07-28", "--format", "html").out
    assert not re.search(r"""(src|href)="(?!data:)|url\(|@import""", page)
    script = """
        const shown = () => [...document.querySelectorAll("details")].filter(e => e.offsetHeight);
        const paths = () => shown().map(e => e.querySelector("code").textContent);
        const controls = document.forms.filters.elements, all = paths().length;
        controls.breaking.click();
        controls.compatible.click();
        const review = paths().length;
        controls.breaking.click();
        controls.text.value = "FIELD-NOW-REQUIRED";
        controls.text.dispatchEvent(new Event("input", { bubbles: true }));
        const row = shown().at(-1);
        row.querySelector("summary").click();
        const [left, right] = [...row.querySelectorAll(".sides pre")].map(e => e.getBoundingClientRect());
        const text = selector => [...row.querySelectorAll(selector)].at(-1).textContent.trim();
        const beside = left.top === right.top && left.right <= right.left && left.height > 0;
        return [all > 100, review, paths(), beside, text(".witness"), text("del"), text("ins")];
    """
    assert in_browser(here, page, script) == [
        True,
        6,
        ["RequestParams._meta", "PaginatedRequest.params", "CancelledNotificationParams.requestId"],
        True,
        "{}",
        "requestId?: RequestId",
        "requestId: RequestId",
    ]


def test_schema_text_stays_text(cli, here):
    support.write("old.ts", support.HOSTILE[0])
    support.write("new.ts", support.HOSTILE[1])
    page = cli("diff", "old.ts", "new.ts", "--format", "html").out
    script = """return [document.images.length, document.scripts.length, window.hit ?? null,
        document.body.textContent.includes("<img src=x")]"""
    assert in_browser(here, page, script) == [0, 2, None, True]


def test_the_index_shows_the_life_of_each_method(here):
    page = (support.ROOT / "generated/reports/index.html").read_text("utf-8")
    script = """return Object.fromEntries([...document.querySelectorAll("tr")].map(row => {
        const [name, ...cells] = [...row.cells].map(cell => cell.innerText.trim());
        return [name, cells];
    }))"""
    rows = in_browser(here, page, script)
    assert rows["Method"] == support.REVISIONS
    assert rows["tasks/get"] == ["", "", "", "added", "removed", ""]
    assert rows["roots/list"] == ["•", "•", "•", "•", "broken deprecated", "deprecated"]
