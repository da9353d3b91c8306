"""The web page, in headless Chromium."""

import os
import shutil
from datetime import datetime, timedelta

import pytest
from cfpmine_host.cli import main
from cfpmine_host.output.words import printable
from playwright.sync_api import sync_playwright
from reports import HOSTILE, approximate_report, cleared, raised, report_of, save, summary_of

OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("CFPMINE_CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH, and CFPMINE_CHROMIUM is not set")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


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


def patterns(page):
    return [set(row.locator(".item").all_text_contents()) for row in page.locator(".pattern").all()]


def heights(path, *places):
    """How high, of 100, the browser fills a chart at each of these places across it."""
    script = """(path, places) => places.map(x =>
        [...Array(100).keys()].filter(y => path.isPointInFill({x, y: y + 0.5})).length)"""
    return path.evaluate(script, places)


def share_across(element, plot):
    box, frame = element.bounding_box(), plot.bounding_box()
    return (box["x"] - frame["x"]) / frame["width"]


def test_a_run_becomes_a_page_and_prints_as_it_would_without(cfpmine, visit, tmp_path):
    lines = "door lamp\n" * 120 + "tap kettle\n" * 80
    done = cfpmine("mine", "-", "--format=jsonl", "--html", tmp_path / "page.html", stdin=lines)
    assert done.stdout == cfpmine("mine", "-", "--format=jsonl", stdin=lines).stdout
    page = visit()
    sections = [section.get_attribute("id") for section in page.locator("section").all()]
    assert sections == ["patterns", "timeline", "rules", "health"]
    assert patterns(page) == [{"kettle", "tap"}, {"door", "lamp"}]
    assert page.locator(".pattern .share").all_text_contents() == ["40.0%", "60.0%"]
    assert page.locator(".pattern .chance").first.inner_text() == "2.5 times chance"
    assert heights(page.locator(".at-least").first, 1, 59, 61, 99) == [0, 0, 100, 100]
    rules = [" ".join(rule.split()) for rule in page.locator(".rule").all_inner_texts()]
    assert "When kettle then tap 100.0% count 80 against 40.0% overall" in rules
    assert len(rules) == 2


def test_a_log_is_drawn_in_clock_time_with_its_levels(cfpmine, visit, tmp_path):
    """The heater runs in the second of two hours, and again for an hour ten days later."""
    minutes = [*range(120), *range(14400, 14460)]
    times = (datetime(2024, 3, 14, 8) + timedelta(minutes=minute) for minute in minutes)
    rows = (f"{time},{'15.5,0' if n < 60 else '25.5,1'}\n" for n, time in enumerate(times))
    (log := tmp_path / "log.csv").write_text("time,temp,heater\n" + "".join(rows))
    cfpmine("mine", log, "--level=temp=18,22", "--html", tmp_path / "page.html", check=True)
    page = visit()
    assert patterns(page) == [{"heater", "temp=high"}]
    assert heights(page.locator(".at-least"), 31, 34, 65, 66.4, 68) == [0, 100, 100, 0, 100]
    labels = page.locator("#timeline .wide span").all_inner_texts()
    assert labels[0] == "08:00\nThu 14 Mar" and "08:00\nSun 24 Mar" in labels
    gap = "no data from 2024-03-14 Thu 10:00 to 2024-03-24 Sun 08:00"
    assert page.locator(".gap").get_attribute("title") == gap
    assert page.locator("#levels dd").inner_text().split() == ["low", "18", "mid", "22", "high"]


def test_support_over_time_follows_from_each_report_of_a_capture(visit):
    page = visit(
        report_of([("ab", 40)], first=1, last=100),
        summary_of([("ac", 80, 10)], first=101, last=200),  # which tells nothing of `a` alone
        approximate_report([("a", 60, 80)], error=20, first=201, last=300),
    )
    assert heights(page.locator(".at-least"), 20, 50, 80) == [50, 0, 75]
    assert heights(page.locator(".at-most"), 20, 50, 80) == [50, 0, 100]
    assert "Approximate" in page.locator("header").inner_text()


def test_a_watched_boards_capture_leads_with_its_summary(visit):
    page = visit(summary_of([("ab", 40, 16)]), report_of([("c", 60), ("ab", 40)], top=20))
    assert patterns(page) == [{"a", "b"}] and page.locator(".rule").count() == 1
    assert heights(page.locator(".at-least"), 50) == [100]


def test_alerts_are_told_and_drawn_for_as_long_as_they_stood(visit):
    alerts = raised(["pump"], 20), cleared(["pump"], 50), raised(["fan", "pump"], 80, "less")
    page = visit(*alerts, summary_of([]))
    assert "2 alerts, of which 1 still stands" in page.locator("header").inner_text()
    first, second = page.locator(".alert").all_inner_texts()
    assert "From transaction 20 to transaction 50" in first and "usually 0% to 20%" in first
    assert "occur together less often" in second and "still stands" in second
    lanes = page.locator(".track.alarm path").all()
    assert [heights(lane, 10, 30, 60, 99) for lane in lanes] == [[0, 100, 0, 0], [0, 0, 0, 100]]
    assert "Nothing stands out from chance" in page.locator("#patterns").inner_text()


def test_a_flood_of_alerts_and_events_leaves_the_page_small(visit, tmp_path):
    adjust = {"type": "event", "event": "adjust"}
    flood = (
        message
        for at in range(1, 30_000, 10)
        for message in (
            raised([f"s{at % 99}"], at),
            cleared([f"s{at % 99}"], at + 5),
            adjust | {"at": at},
        )
    )
    page = visit(status(0, 0), *flood, summary_of([], last=30_000), status(30_000, 5))
    assert "3,000 alerts" in page.locator("header").inner_text()
    assert (tmp_path / "page.html").stat().st_size < 100_000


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
    assert heights(plot.locator(".approximate"), 49, 51, 79, 81) == [0, 100, 100, 0]
    assert plot.locator(".line").get_attribute("d") == "M0.0 100.00L60.0 0.00L100.0 50.00h0"


def test_hostile_names_stay_text(visit):
    event = {"type": "event", "event": HOSTILE[3], "at": 5, "reason": HOSTILE[2]}
    levels = {f"{name}={name}": name for name in HOSTILE}
    report = report_of([(HOSTILE, 7)], levels=levels)
    page = visit(event, raised(HOSTILE[2:4], 6), status(9, 9), report, name="<img src=x>.jsonl")
    assert patterns(page) == [set(map(printable, HOSTILE))]
    assert page.locator("script, img").count() == 0
    assert page.title() == "<img src=x>.jsonl · cfpmine"
    assert HOSTILE[2] in page.locator("#events").text_content()


def test_long_names_do_not_widen_the_page_on_a_phone(visit):
    names = [f"{'long_' * 12}{n}" for n in range(60)]
    page = visit(raised(names[:2], 5), status(9, 9), report_of([(names, 7)]))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_empty_run_has_a_page_too(visit):
    assert "no itemsets" in visit(report_of([], last=0)).inner_text("body")


def test_the_page_never_takes_the_place_of_its_source(tmp_path, capsys):
    capture = save(tmp_path / "run.jsonl", report_of([]))
    for page in capture, tmp_path / "absent" / "page.html":
        assert main(["show", str(capture), "--html", str(page)]) == 2
    assert capture.read_text().startswith("{") and not capsys.readouterr().out
