"""The table, the formats and the notes, as `cfpmine show` and `cfpmine mine` print them."""

import io
import json
import re

import pandas
import pytest
from cfpmine_host.cli import main
from cfpmine_host.output import bar
from cfpmine_host.output.history import History, Samples
from cfpmine_host.output.notes import Terminal
from cfpmine_host.protocol import Event
from reports import HOSTILE, approximate_report, report_of, save


@pytest.fixture
def show(tmp_path, capsys):
    def run(messages, *options, status=0):
        assert main(["show", str(save(tmp_path / "run.jsonl", *messages)), *options]) == status
        return capsys.readouterr()

    return run


def test_the_table_is_ranked_and_says_what_it_left_out(show):
    rows = [([f"item{count}"], count) for count in range(1, 31)]
    lines = show([report_of(rows)]).out.splitlines()
    assert lines[0] == "30 closed itemsets in transactions 1 to 100, count at least 1. Exact."
    assert [line.split() for line in lines[2:4]] == [
        ["30", "30.0%", "item30"],
        ["29", "29.0%", "item29"],
    ]
    assert lines[22:] == ["10 more left out; --rows 30 or --format csv lists them all."]
    assert "left out" not in show([report_of(rows)], "--rows", "30").out
    assert "left out" not in show([report_of(rows, top=30)]).out


def test_a_top_that_stands_in_for_a_summary_is_not_said_to_be_what_csv_lists(cfpmine):
    lines = "".join(f"a{n % 5} b{n % 4}\n" for n in range(100))
    done = cfpmine("mine", "-", "--algorithm=lc-clostream", "--rows=2", stdin=lines)
    assert done.stdout.splitlines()[-1] == "18 more left out; --rows 20 lists them all."


@pytest.mark.parametrize("form", ["table", "jsonl", "csv", "spmf"])
def test_an_approximate_answer_says_so_and_gives_its_range(show, form):
    out, err = show([approximate_report([("ab", 40, 45)], error=7)], "--format", form)
    assert (out + err).count("Approximate") == 1
    assert re.search("40.*45", out)


def test_an_incomplete_answer_is_explained_once(show):
    report = approximate_report([("a", 40, 45)], error=12, min_count=5)
    out, err = show([report, report], "--each")
    assert out.count("Incomplete") == 2
    assert err.count("Raise --support to 13 or more") == 1


def test_lost_lines_are_told(show):
    assert "3 lines lost" in show([report_of([("a", 1)], lost=3)]).out


def test_a_flood_of_events_is_summed_up(show):
    switch = {"type": "event", "event": "switch", "at": 9, "algorithm": "lc-clostream"}
    notes = show([*[switch | {"reason": "heap"}] * 30, report_of([])]).err.splitlines()
    assert notes[0] == "note: at transaction 9: switched to LC-CloStream (heap short)"
    assert notes[5:] == ["note: 25 more events not shown; --format jsonl has them all"]


@pytest.mark.parametrize("form", ["table", "jsonl", "csv", "spmf"])
def test_no_name_reaches_a_terminal_as_a_control_code(show, form):
    error = {"type": "error", "error": "bad-line", "message": "".join(HOSTILE)}
    report = report_of([([name], 5) for name in HOSTILE], containing=HOSTILE)
    out, err = show([error, report], "--format", form)
    assert (out + err).replace("\n", "").isprintable()
    assert all(name in out for name in ["[bold red]markup[/]", ":smile:", "=1+1"])


def test_csv_gives_pandas_every_name_and_a_spreadsheet_no_formula(show):
    rows = [([name, "x"], count) for count, name in enumerate(HOSTILE, 1)]
    out = show([report_of(rows), report_of([(["01"], 1)], last=200)], "--format=csv", "--each").out
    frame = pandas.read_csv(io.StringIO(out))
    names = [set(json.loads(cell)) for cell in frame["items"]]
    assert names == [{name, "x"} for name in reversed(HOSTILE)] + [{"01"}]
    assert list(frame["count"]) == [*range(len(HOSTILE), 0, -1), 1]
    assert list(frame["last"])[-2:] == [100, 200] and frame["exact"].dtype == bool
    assert all(cell.startswith("[") for cell in frame["items"]) and ";" not in out


def test_jsonl_is_the_protocol(show):
    out = show([report_of([(HOSTILE, 3)])], "--format", "jsonl").out
    assert list(map(json.loads, out.splitlines()))[1:] == [
        {"type": "itemset", "items": HOSTILE, "count": 3},
        {"type": "end", "itemsets": 1},
    ]


def test_spmf_orders_numbers_and_quotes_what_it_would_misread(show):
    report = report_of([(["10", "9"], 100), (["whole milk"], 20), (["#SUP:"], 3)])
    assert show([report], "--format", "spmf").out.splitlines() == [
        '"#SUP:" #SUP: 3',
        '"whole milk" #SUP: 20',
        "9 10 #SUP: 100",
    ]


def test_spmf_output_is_spmfs(cfpmine, data):
    done = cfpmine("mine", data / "answers/pasquier.txt", "--support", 2, "--format", "spmf")
    assert done.stdout == (data / "answers/pasquier.closed.min2.txt").read_text()


def test_maximal_and_all_from_a_run(cfpmine):
    def answer(option):
        words = ["mine", "-", "--support", 2, "--format", "spmf", option]
        return cfpmine(*words, stdin="a b\na b c\na\n").stdout.splitlines()

    assert answer("--maximal") == ["a b #SUP: 2"]
    assert answer("--all") == ["a #SUP: 3", "b #SUP: 2", "a b #SUP: 2"]


def test_too_many_itemsets_are_refused_before_any_is_printed(show):
    out, err = show([report_of([([f"i{n}" for n in range(60)], 1)])], "--all", status=2)
    assert not out and "raise --support" in err


def test_a_file_without_a_report_is_no_capture(show):
    assert "no whole report" in show([{"type": "help"}], status=2).err


def test_the_bar_is_for_long_runs_in_a_terminal(monkeypatch, capsys):
    def shown():
        with Terminal() as terminal:
            terminal.progress(200, 800)
        return capsys.readouterr().err

    monkeypatch.setattr(bar, "_QUIET_SECONDS", 0)
    assert shown() == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "200/800" in shown()
    monkeypatch.setattr(bar, "_QUIET_SECONDS", 1e6)
    assert shown() == ""


def test_samples_stay_few_and_even_and_keep_the_newest():
    samples = Samples(8)
    for at in range(1000):
        samples.add(at, None)
        times = [sample.at for sample in samples.kept]
        assert len(times) <= 8 and (times[0], times[-1]) == (0, at)
    assert times == [0, 256, 512, 768, 999]


def test_history_runs_on_over_a_restart():
    history = History()
    for message in report_of([], 70), report_of([], 30), Event({"event": "start"}):
        history.add(message)
    history.add(report_of([], 50))
    assert [sample.at for sample in history.reports.kept] == [70, 100, 150]
    assert [event.at for event in history.events] == [70, 100]


def test_nearly_always_is_not_shown_as_always(show):
    assert "99.9%" in show([report_of([("a", 9999)], last=10_000)]).out


@pytest.mark.parametrize("row", [("", 1), ("a", 0), ("a", 101), ("a", 5, 4)])
def test_a_capture_with_an_impossible_itemset_is_refused(show, row):
    assert "damaged" in show([report_of([row])], status=2).err


def test_spoilt_notices_do_not_cost_the_page(show, tmp_path):
    spoilt = [{"type": kind, "at": "x"} for kind in ("status", "event", "error")]
    spoilt.append({"type": "event", "event": "switch"})
    show([*spoilt, report_of([(["door"], 5)])], "--html", str(tmp_path / "page.html"))
    assert "<span>door</span>" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("count", "share"), [(12, "0.03%"), (1, "0.002%"), (44, "0.10%"), (45, "0.1%"), (4460, "10.0%")]
)
def test_seldom_is_not_shown_as_never(show, count, share):
    assert f" {share} " in show([report_of([("a", count)], last=44_605)]).out


def test_an_approximate_heading_says_what_may_be_missing_or_extra(show):
    heading = show([approximate_report([("ab", 40, 45)], error=7, min_count=20)]).out
    assert "missing if a larger one comes within 7" in heading
    assert "extra if its range starts below 20" in heading


@pytest.mark.parametrize(
    ("header", "advice"),
    [
        ({"min_count": 5}, ["A lower --support may find some."]),
        ({"min_size": 4}, ["A lower --min-size may find some."]),
        ({}, []),
    ],
)
def test_an_empty_answer_names_only_what_can_be_lowered(show, header, advice):
    assert show([report_of([], **header)]).out.splitlines()[1:] == advice


def test_a_terminal_gets_the_same_table_in_colour(show, monkeypatch):
    report = report_of([(["door", "[red]"], 40), (["tap"], 7)], levels={"t=low": "up to 3"})
    plain = show([report]).out
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    styled = show([report]).out
    assert styled != plain
    assert [
        line.rstrip() for line in re.sub("\x1b.*?m", "", styled).splitlines()
    ] == plain.splitlines()


def test_a_capture_keeps_the_keys_that_a_later_firmware_adds(show):
    event = {"type": "event", "event": "novel", "colour": "red"}
    out = show([event, {"type": "novel"}, report_of([], novel=1)], "--format", "jsonl").out
    first, second, header, _ = map(json.loads, out.splitlines())
    assert (first, second, header["novel"]) == (event, {"type": "novel"}, 1)
