"""Event logs, cut into time steps. The fixtures are simulated."""

import random
from datetime import UTC, datetime, timedelta, timezone

import pytest
from cfpmine_host.errors import InputError
from reading_help import read, rows

EVENTS = [(31, "door"), (4, "lamp"), (0, "door"), (10, "tv"), (14, "tv")]  # minutes after 23:40
STEPS = rows("door lamp / - / tv / - / - / - / door")
FIRST = datetime(2024, 3, 14, 23, 40, tzinfo=UTC)

TIMES = {
    "iso": lambda at: f"{at:%Y-%m-%dT%H:%M:%S}",
    "mixed offsets": lambda at: at.astimezone(timezone(timedelta(minutes=at.minute * -15))),
    "slashes and offset": lambda at: f"{at + timedelta(hours=5.5):%Y/%m/%d %H:%M:%S.%f} +0530",
    "day first": lambda at: f"{at:%d/%m/%Y %H:%M}",
    "month first": lambda at: f"{at.month}/{at:%d/%y %I:%M:%S %p}",
    "dots": lambda at: f"{at:%d.%m.%Y %H:%M:%S}",
    "month name": lambda at: f"{at:%d-%b-%y %H:%M}",
    "ctime": lambda at: at.ctime(),
    "mail": lambda at: f'"{at:%a, %d %b %Y %H:%M:%S} GMT"',
    "unix seconds": lambda at: int(at.timestamp()),
    "unix milliseconds": lambda at: int(at.timestamp() * 1000),
    "stopwatch": lambda at: (at - FIRST).total_seconds(),
}


def log(spell, header="time,name"):
    lines = (f"{spell(FIRST + timedelta(minutes=after))},{name}" for after, name in EVENTS)
    return "\n".join([header, *lines])


@pytest.mark.parametrize("spelling", TIMES)
def test_unsorted_events_become_steps_and_quiet_steps_count(tmp_path, spelling):
    assert read(tmp_path / "log.csv", log(TIMES[spelling]), "--step 5m").rows == STEPS


def test_date_and_clock_may_be_two_columns(tmp_path):
    text = log(lambda at: f"{at:%Y/%m/%d,%H:%M:%S}", "Date,Time,Sensor")
    assert read(tmp_path / "log.csv", text, "--step 300s").rows == STEPS


@pytest.mark.parametrize(
    ("spell", "answer"),
    [
        (lambda at: f"{at.day - 10:02}/03/2024 {at:%H:%M}", "dmy"),
        (lambda at: f"03/{at.day - 10:02}/2024 {at:%H:%M}", "mdy"),
        (lambda at: f"{at.timestamp() / 86400 + 25569:.10f}", "days"),
    ],
)
def test_an_ambiguous_time_is_never_guessed(tmp_path, spell, answer):
    path = tmp_path / "log.csv"
    with pytest.raises(InputError, match=f"--time-format {answer}"):
        read(path, log(spell), "--step 5m")
    assert read(path, typed=f"--step 5m --time-format {answer}").rows == STEPS


SPANS = """\
unit,code,time_off,time_on
2,7,2024-03-14 10:30,2024-03-14 10:00
1,93,2024-03-14 10:10,2024-03-14 10:02
1,007,2024-03-14 10:20,2024-03-14 10:20
1,93,2024-03-14 10:04,2024-03-14 10:03
1,5,2024-03-14 10:31,2024-03-14 10:24
"""


def test_an_event_is_in_each_step_that_it_overlaps(tmp_path):
    path = tmp_path / "log.csv"
    expected = rows("code=93 / code=93 / - / - / code=007 code=5 / code=5 / code=5")
    assert read(path, SPANS, "--step 5m --where unit=1").rows == expected
    assert read(path, typed="--step 5m --where unit=1 --trim").rows == expected[:5]


def test_an_event_with_no_end_lasts_to_the_final_step(tmp_path):
    text = "start,end,name\n2024-03-14 10:00,,a\n2024-03-14 10:10,2024-03-14 10:11,b\n"
    found = read(tmp_path / "log.csv", text, "--step 5m")
    assert found.rows == rows("a / a / a b")
    assert "no end (1)" in found.notes


def test_an_end_with_no_date_may_be_past_midnight(tmp_path):
    text = "date,start,end,name\n2024-03-14,23:55,00:07,a\n"
    assert read(tmp_path / "log.csv", text, "--step 5m").rows == rows("a / a / a")


def test_a_sensor_that_turns_off_is_not_counted_as_active(tmp_path):
    path = tmp_path / "log.csv"
    text = "time,entity,state\n10:00,lamp,ON\n10:06,lamp,OFF\n10:12,door,ON\n"
    assert read(path, text, "--step 5m").rows == rows("lamp / lamp / door")
    assert read(path, typed="--step 5m --where state=on").rows == rows("lamp / - / door")


def test_steps_match_a_plain_reckoning(tmp_path):
    draw = random.Random(5)
    starts = [draw.randrange(100_000) for _ in range(7000)]
    events = [(start, start + draw.choice([0, 7, 20, 150]), f"s{start % 11}") for start in starts]
    active = {}
    for start, end, name in events:
        for second in range(start, max(end, start + 1)):
            active.setdefault(second // 10, set()).add(name)
    text = "start,end,name\n" + "".join(f"{start},{end},{name}\n" for start, end, name in events)
    expected = [active.get(step, set()) for step in range(min(active), max(active) + 1)]
    assert read(tmp_path / "log.csv", text, "--step 10s").rows == expected


@pytest.mark.parametrize(
    ("text", "typed", "message"),
    [
        (SPANS, "", "--step 5m"),
        (log(TIMES["iso"]), "", "--step 5m"),
        (SPANS.replace("10:04", "10:01"), "--step 5m", "line 5: the row ends before it starts"),
        (SPANS.replace("2024-03-14 10:03", ""), "--step 5m", "line 5: no time in time_on"),
        (SPANS.replace("03-14 10:03", "02-31 10:03"), "--step 5m", "line 5: .* is not a time"),
        (SPANS.replace("2024-03-14 10:03", "1970-01-01 10:03"), "--step 1s", "stray date"),
        (SPANS.replace("time_off", "seen"), "--step 5m", "choose with --time and --end"),
        ("a,b\n1,0\n0,1\n", "--step 5m", "give --time"),
    ],
    ids=range(8),
)
def test_a_fault_is_named_with_its_line_and_cure(tmp_path, text, typed, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "log.csv", text, typed)


def test_the_turbine_log_mines_and_verifies(cfpmine, data):
    done = cfpmine(
        *("mine", data / "logs/turbine_events.csv", "--verify", "--step", "10m", "--trim"),
        *("--where", "turbine_num=21", "--columns", "code"),
    )
    assert done.returncode == 0, done.stderr
    assert "Verified" in done.stderr
    assert f"({61 * 24 * 6 - 1:,} transactions)" in done.stdout  # two months less ten minutes
