"""The HTML pages, in a real browser."""

import html
import itertools
import json
import os
import re
import subprocess

from tests import support

REPORTS = support.ROOT / "generated" / "reports"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def in_browser(here, page, script):
    """Load a page, run a script on it, and return the script's value."""
    probe = f"<script>document.title = JSON.stringify((() => {{ {script} }})())</script>"
    path = support.write(here / "page.html", page + probe)
    command = [support.program("chromium"), "--headless", "--disable-gpu", "--no-first-run", *QUIET]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    command += [f"--user-data-dir={here / 'profile'}", "--window-size=1200,900", "--dump-dom"]
    done = subprocess.run(
        [*command, path.as_uri()], capture_output=True, text=True, check=True, timeout=120
    )
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", done.stdout)[1]))


def changes(cli, *flags):
    report = cli("diff", "2025-11-25", "2026-07-28", "--format", "json", *flags).out
    return [change for change in json.loads(report)["changes"] if not change["under"]]


def test_filters_shapes_and_witnesses(cli, here):
    page = cli("diff", "2025-11-25", "2026-07-28", "--format", "html").out
    reviews = len([c for c in changes(cli) if c["severity"] == "review"])
    assert not re.search(r"""(src|(?<!<a )href)="(?!data:)|url\(|@import""", page)
    script = """
        const shown = () => [...document.querySelectorAll(".change:not([hidden])")];
        const paths = () => shown().map(e => e.querySelector("code").textContent);
        const controls = document.forms.filters.elements, all = paths().length;
        controls.breaking.click();
        controls.compatible.click();
        const review = paths().length;
        controls.breaking.click();
        controls.text.value = "FIELD-NOW-REQUIRED";
        controls.text.dispatchEvent(new Event("input", { bubbles: true }));
        const row = shown().find(e => e.textContent.includes("Params.requestId"));
        row.querySelector("summary").click();
        const [left, right] = [...row.querySelectorAll(".sides pre")].map(e => e.getBoundingClientRect());
        const text = selector => [...row.querySelectorAll(selector)].at(-1).textContent.trim();
        const beside = left.top === right.top && left.right <= right.left && left.height > 0;
        return [all > 100, review, paths().sort(), beside, text(".witness"), text("del"), text("ins")];
    """
    assert in_browser(here, page, script) == [
        True,
        reviews,
        ["CancelledNotificationParams.requestId", "PaginatedRequest.params", "RequestParams._meta"],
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
    page = (REPORTS / "index.html").read_text("utf-8")
    script = """return Object.fromEntries([...document.querySelectorAll("tr")].map(row => {
        const [name, ...cells] = [...row.cells].map(cell => cell.innerText.trim());
        return [name, cells];
    }))"""
    rows = in_browser(here, page, script)
    assert rows["Method"] == support.REVISIONS
    assert rows["tasks/get"] == ["", "", "", "added", "removed", ""]
    assert rows["roots/list"] == ["•", "•", "•", "•", "broken deprecated", "deprecated"]


def test_the_role_filter_keeps_what_the_flag_keeps(cli, here):
    page = (REPORTS / "2025-11-25_to_2026-07-28.html").read_text("utf-8")
    script = """
        const role = document.forms.filters.elements.role;
        role.value = "server";
        role.dispatchEvent(new Event("input", { bubbles: true }));
        const shown = selector => [...document.querySelectorAll(selector)].filter(e => !e.closest("[hidden]"));
        return [shown(".work strong"), shown(".change > summary > code")].map(all => all.map(e => e.textContent));
    """
    titles, paths = in_browser(here, page, script)
    assert set(titles) == {"Servers:"}
    assert sorted(paths) == sorted(change["path"] for change in changes(cli, "--role", "server"))


def test_the_pages_figures_agree_with_its_headline(here):
    page = (REPORTS / "2025-11-25_to_2026-07-28.html").read_text("utf-8")
    assert "(none)" not in page
    script = """
        const controls = document.forms.filters.elements, first = controls.shown.value;
        const ofFeatures = [...document.querySelectorAll(".feature output")].map(e => parseInt(e.value));
        for (const name of ["review", "compatible", "wire"]) controls[name].click();
        return [document.querySelector("header strong").textContent, first, ofFeatures, controls.shown.value];
    """
    headline, first, of_features, in_python = in_browser(here, page, script)
    total = sum(map(int, re.findall(r"\d+", headline)))
    assert (first, sum(of_features)) == (f"{total} of {total} changes", total)
    assert f"{in_python.split()[0]} in Python" in headline


def test_a_phone_shows_what_happened_in_the_newest_release(here):
    literal = json.dumps((REPORTS / "index.html").read_text("utf-8")).replace("<", "\\u003c")
    script = f"""
        const frame = document.body.appendChild(document.createElement("iframe"));
        frame.width = 360;
        frame.contentDocument.write({literal});
        frame.contentDocument.close();
        const row = [...frame.contentDocument.querySelectorAll("tr")].find(e => e.textContent.includes("tasks/get"));
        const seen = [...row.querySelectorAll("td")].filter(e => e.offsetWidth && e.getBoundingClientRect().right <= 360);
        return seen.map(cell => [cell.dataset.revision, cell.innerText.trim()]);
    """
    assert in_browser(here, "<!DOCTYPE html><title></title><body>", script) == [
        ["2025-11-25", "added"],
        ["2026-07-28", "removed"],
    ]


def test_no_page_is_wider_than_a_phone(here):
    names = ["index.html", "deprecations.html", "2025-11-25_to_2026-07-28.html"]
    pages = [
        (REPORTS / name).read_text("utf-8").replace("<details", "<details open") for name in names
    ]
    literal = json.dumps(pages).replace("<", "\\u003c")
    script = f"""return {literal}.map(page => {{
        const frame = document.body.appendChild(document.createElement("iframe"));
        frame.width = 360;
        frame.contentDocument.write(page);
        frame.contentDocument.close();
        const root = frame.contentDocument.documentElement;
        return [root.scrollWidth - root.clientWidth, root.scrollHeight > 1000];
    }})"""
    assert in_browser(here, "<!DOCTYPE html><title></title><body>", script) == [[0, True]] * 3


def test_the_index_links_each_pairs_page():
    links = set(re.findall(r'<a href="([^"]+)"', (REPORTS / "index.html").read_text("utf-8")))
    pages = {f"{old}_to_{new}.html" for old, new in itertools.pairwise(support.REVISIONS)}
    assert pages | {"deprecations.html"} <= links
    assert [link for link in links if not (REPORTS / link).is_file()] == []
