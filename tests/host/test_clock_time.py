"""Where a file has times, questions and answers are in clock time; and levels are explained."""

import json

import pytest
from cfpmine_host.commands.flash import _without_units
from cfpmine_host.errors import InputError


@pytest.fixture
def log(tmp_path):
    """Simulated: a row an hour, from Monday 09:00 to Wednesday 08:00."""
    rows = [
        f"2024-03-{11 + hour // 24} {hour % 24:02}:00,{17.5 + hour % 3 * 3},{hour % 2}\n"
        for hour in range(9, 57)
    ]
    (tmp_path / "log.csv").write_text("time,temp,door\n" + "".join(rows))
    return tmp_path / "log.csv"


def headers(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines() if '"type":"report"' in line]


@pytest.mark.parametrize("step", [[], ["--step", "1h"]])
def test_a_window_may_be_a_length_of_time(cfpmine, log, step):
    (header,) = headers(cfpmine("mine", log, "--window", "24h", "--format", "jsonl", *step))
    assert (header["first"], header["last"]) == (25, 48)
    assert header["first_time"] == "2024-03-12T09:00:00"
    assert header["last_time"] == "2024-03-13T08:00:00"


def test_reports_may_come_every_so_long(cfpmine, log):
    done = cfpmine("mine", log, "--step=1h", "--every=1d", "--window=2h", "--format=jsonl")
    assert [header["last_time"][8:13] for header in headers(done)] == ["12T08", "13T08"]


@pytest.mark.parametrize("verb", ["mine", "rules"])
def test_the_table_gives_the_clock_and_the_meaning_of_its_levels(cfpmine, log, verb):
    asked = ["--window", "9h", "--level", "temp=18,22", "--containing", "temp=high", "--step=1h"]
    asked += ["--confidence", "10%"] if verb == "rules" else []
    heading, *_, legend = cfpmine(verb, log, *asked).stdout.splitlines()
    assert " from 2024-03-13 Wed 00:00 to 08:00 (9 transactions), count " in heading
    assert legend == "temp: high is above 22"


def test_csv_the_page_and_a_capture_keep_the_times(cfpmine, log, tmp_path):
    columns, row, *_ = cfpmine("mine", log, "--step=1h", "--format=csv").stdout.splitlines()
    assert columns.endswith(",first,last,exact,first_time,last_time")
    assert row.endswith(",1,48,True,2024-03-11T09:00:00,2024-03-13T08:00:00")

    capture, page = tmp_path / "capture", tmp_path / "page.html"
    capture.write_text(cfpmine("mine", log, "--step=1h", "--format=jsonl").stdout)
    shown = cfpmine("show", capture, "--html", page).stdout
    assert shown == cfpmine("mine", log, "--step=1h", "--support=5%").stdout
    assert ">08:00<br><b>Wed 13 Mar<" in page.read_text() and "low is up to" in page.read_text()


def test_a_file_without_times_has_none_in_its_reports(cfpmine):
    (header,) = headers(cfpmine("mine", "-", "--format", "jsonl", "--timeout", "1m", stdin="a\n"))
    assert not {"first_time", "last_time", "levels"} & header.keys()


def test_flash_takes_durations_for_seconds_and_for_a_window_of_steps():
    given = {"window": "24h", "step": "5m", "period": "1h", "memory": "48k", "every": "2k"}
    assert _without_units(given) == given | {"window": "288", "step": "300", "period": "3600"}
    with pytest.raises(InputError, match="needs the step"):
        _without_units({"window": "24h"})
