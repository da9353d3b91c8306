"""The web page, in headless Chromium."""

import os
import re
import shutil

import pytest
from cfpmine_host.cli import main
from cfpmine_host.output.words import printable
from playwright.sync_api import sync_playwright
from reports import HOSTILE, approximate_report, report_of, save


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("CFPMINE_CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH, and CFPMINE_CHROMIUM is not set")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Open the page, and afterwards see that it fetched nothing and caused no complaint."""
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def draw(*messages, name="run.jsonl"):
        path = tmp_path / "page.html"
        if messages:
            assert main(["show", str(save(tmp_path / name, *messages)), "--html", str(path)]) == 0
        page.goto(path.as_uri())
        return page

    yield draw
    page.close()
    assert len(set(requests)) == 1 and not complaints


def status(last, nodes, algorithm="cfp-mine"):
    figures = {"last": last, "nodes": nodes, "free_heap": 40960, "used": 1024, "memory": 2048}
    return {"type": "status", "algorithm": algorithm, "lost": 0, "refused": 0, **figures}


def matrix(page):
    """Each row's items, read off the dots under the column heads."""
    items = page.locator("th.item").all_text_contents()
    dots = (row.locator(".cell").all_text_contents() for row in page.locator("tbody tr").all())
    return [{item for item, dot in zip(items, row, strict=True) if dot} for row in dots]


def share_across(element, plot):
    box, frame = element.bounding_box(), plot.bounding_box()
    return (box["x"] - frame["x"]) / frame["width"]


def test_a_run_becomes_a_page_and_prints_as_it_would_without(cfpmine, visit, tmp_path):
    lines = "door lamp\n" * 120 + "tap\n" * 80
    done = cfpmine("mine", "-", "--format=jsonl", "--html", tmp_path / "page.html", stdin=lines)
    assert done.stdout == cfpmine("mine", "-", "--format=jsonl", stdin=lines).stdout
    page = visit()
    assert matrix(page) == [{"door", "lamp"}, {"tap"}]
    assert page.locator("td.share").all_text_contents() == ["60.0%", "40.0%"]
    assert re.match(
        "Memory used.* Free heap", " ".join(page.locator("figcaption").all_text_contents())
    )


def test_support_over_time_follows_from_each_report(visit):
    page = visit(
        report_of([("ab", 40)], first=1, last=100),
        report_of([("c", 80)], first=101, last=200),
        approximate_report([("a", 60, 80)], error=20, first=201, last=300),
    )

    def heights(bound):
        return re.findall(r"M([\d.]+) 100v-([\d.]+)", page.locator(bound).get_attribute("d"))

    assert heights(".at-least") == [("0.0", "50.0"), ("66.67", "75.0")]
    assert heights(".at-most")[-1] == ("66.67", "100.0")
    assert "Approximate" in page.locator("header").inner_text()


def test_adjustments_and_switches_are_marked_where_they_happened(visit):
    switch = {"type": "event", "event": "switch", "reason": "heap"}
    page = visit(
        status(0, 0),
        {"type": "event", "event": "adjust", "at": 25, "nodes_before": 16, "nodes_after": 13},
        switch | {"at": 50, "algorithm": "lc-clostream"},
        status(60, 400, "lc-clostream"),
        switch | {"at": 80, "algorithm": "cfp-mine"},
        report_of([("a", 5)]),
        status(100, 200),
    )
    plot = page.locator(".plot").first
    places = [share_across(mark, plot) for mark in plot.locator(".mark").all()]
    assert places == pytest.approx([0.25, 0.5, 0.8], abs=0.005)
    assert "from 16 to 13 nodes" in plot.locator(".adjust").get_attribute("title")
    shade = plot.locator(".approximate").bounding_box()
    assert shade["width"] / plot.bounding_box()["width"] == pytest.approx(0.3, abs=0.005)
    assert plot.locator("path").get_attribute("d") == "M0.0 100.00L60.0 0.00L100.0 50.00h0"


def test_hostile_names_stay_text(visit):
    event = {"type": "event", "event": HOSTILE[3], "at": 5, "reason": HOSTILE[2]}
    page = visit(event, status(9, 9), report_of([(HOSTILE, 7)]), name="<img src=x>.jsonl")
    assert matrix(page) == [set(map(printable, HOSTILE))]
    assert page.locator("script, img").count() == 0
    assert page.title() == "<img src=x>.jsonl · cfpmine"
    assert HOSTILE[2] in page.locator("details").text_content()


def test_a_wide_matrix_scrolls_by_itself_on_a_phone(visit):
    page = visit(status(9, 9), report_of([([f"{'long_' * 12}{n}" for n in range(60)], 7)]))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_empty_run_has_a_page_too(visit):
    assert "no itemsets" in visit(report_of([], last=0)).inner_text("body")


def test_the_page_never_takes_the_place_of_its_source(tmp_path, capsys):
    capture = save(tmp_path / "run.jsonl", report_of([]))
    for page in capture, tmp_path / "absent" / "page.html":
        assert main(["show", str(capture), "--html", str(page)]) == 2
    assert capture.read_text().startswith("{") and not capsys.readouterr().out
