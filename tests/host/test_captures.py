"""A capture of a sketch's prints gives the transactions that a board would. All are simulated."""

import random
import shlex

import pytest
from cfpmine import Miner
from cfpmine.board.settings import DEFAULTS, changed, mining
from cfpmine_host import reading
from cfpmine_host.device import open_unix_port, unix_port
from cfpmine_host.errors import InputError
from reading_help import options, read, rows

STYLES = {
    "pairs": "temp={t} door={d} people={p} millis={ms}",
    "plotter": "temp:{t},door:{d},people:{p},millis:{ms}",
    "prose": "temp: {t} °C  door: {d}  people: {p}  millis: {ms}",
    "spaced": "temp = {t}C door = {d} people = {p} millis = {ms}",
    "json": '{{"temp":{t},"door":{d},"people":{p},"millis":{ms}}}',
    "columns": "{t},{d},{p},{ms}",
}
NAMES = "--names temp,door,people,millis"
NOISE = b"\xff\x00rst 0x1\r\n!boot\r\nDHT test!\r\n"


def capture(style, length=60):
    draw = random.Random(5)
    lines = [
        STYLES[style].format(
            t="nan" if number == 7 else f"{draw.uniform(-5, 30):.2f}",
            d=draw.randrange(2),
            p=draw.randrange(4),
            ms=400 * number + 3000 * (number > 40),
        )
        for number in range(length)
    ]
    return [line.encode() + b"\r\n" for line in lines]


def on_a_board(settings, data):
    with open_unix_port({"memory": 1 << 20}) as device:
        device.try_settings(settings)
        device.send(data)
        return [set(names) for names in device.command("!report 1 window")[-1].transactions]


@pytest.mark.parametrize("style", STYLES)
def test_every_style_is_recognised_and_read_as_a_board_reads_it(tmp_path, style):
    path, typed = tmp_path / "capture.txt", NAMES if style == "columns" else ""
    data = NOISE.replace(b"!boot", b"boot") + b"".join(capture(style))
    found = read(path, data, typed)
    assert found.rows == read(tmp_path / "pairs.txt", b"".join(capture("pairs"))).rows
    assert {"temp=low", "door", "people=0"} < set().union(*found.rows)
    assert len(found.rows) == 60 and len(set().union(*found.rows)) == 8
    assert "left out: 4" in found.notes
    settings = reading.sensor_settings(path, options(typed))
    assert (settings["input"], settings["level.millis"]) == ("readings", "ignore")
    assert on_a_board(settings, data) == found.rows


def test_steps_are_a_boards_too(tmp_path):
    lines = capture("prose")
    spoilt = b"temp: 999 d\xffor: 1 millis: 0\n"
    found = read(tmp_path / "capture.txt", NOISE + spoilt + b"".join(lines), "--step 2s")
    miner = Miner(**mining(changed(DEFAULTS, found.source.sensors.settings | {"step": 2})))
    miner.feed(NOISE + spoilt)
    for step in range(14):
        miner.feed(b"".join(line for line in lines if int(line.split()[-1]) // 2000 == step))
        miner.end_step()
    assert found.rows == [set(names) for names in miner.transactions()]
    assert all(sum(name.startswith("temp=") for name in row) <= 1 for row in found.rows)


@pytest.mark.parametrize("stamp", ["{}.250 -> ", "{}.250 > ", "[{}] "])
def test_a_serial_monitors_stamps_give_the_steps_across_midnight(tmp_path, stamp):
    readings = {"23:59:01": 10.5, "23:59:20": 20.5, "23:59:59": 30.5, "00:01:00": 26}
    text = "".join(f"{stamp.format(time)}Temp: {value}\n" for time, value in readings.items())
    path, typed = tmp_path / "capture.txt", "--level Temp=15,25"
    assert read(path, text, typed).rows == rows("Temp=low / Temp=mid / Temp=high / Temp=high")
    assert read(path, text, typed + " --step 1m").rows == rows("Temp=mid / - / Temp=high")


def test_stamps_with_dates_give_clock_time(tmp_path):
    text = "[2024-03-14 10:00:30] door: on\n[2024-03-14 10:01:30] door: off\n"
    found = read(tmp_path / "capture.log", text, "--step 1m")
    assert (found.rows, str(found.source.time_of(2))) == (rows("door / -"), "2024-03-14 10:01:00")


@pytest.mark.parametrize(
    ("name", "first", "apart", "second_step"),
    [
        ("time", 1_710_410_400, 60, "2024-03-14 10:01:00+00:00"),
        ("timestamp", 1_710_410_400_000, 60_000, "2024-03-14 10:01:00+00:00"),
        ("time_ms", 1_710_410_400_000, 60_000, "2024-03-14 10:01:00+00:00"),
        ("millis", 1_710_410_400, 60_000, "None"),
        ("uptime", 120, 60, "None"),
    ],
)
def test_a_printed_time_has_the_unit_of_its_name_or_its_size(
    tmp_path, name, first, apart, second_step
):
    text = f"{name}: {first} door: 1\n{name}: {first + apart} door: 0\n"
    found = read(tmp_path / "capture.txt", text, "--step 1m")
    assert (found.rows, str(found.source.time_of(2))) == (rows("door / -"), second_step)


def test_names_with_spaces_and_fields_that_touch(tmp_path):
    text = (
        "Up for: 0:1Air: 96%  Soil level: 122Tank: 15\nUp for: 0:2Soil level:90Pump turned on\n"
        "Up for: 0:3Air: 50%  Soil level: 100Tank: 15\n"
    )
    assert read(tmp_path / "LOG.TXT", text, "--level Air=60,70").rows == rows(
        "Air=high Soil_level=high Tank=15 / Soil_level=low Pump_turned_on"
        " / Air=low Soil_level=mid Tank=15"
    )


def test_readings_among_chatter(tmp_path):
    text = "".join(f"Asking the probe...\nDONE\nProbe 1 is: {value}\n" for value in (1.5, 2, 9))
    expected = rows("Probe_1_is=low / Probe_1_is=mid / Probe_1_is=high")
    assert read(tmp_path / "capture.txt", text).rows == expected


@pytest.mark.parametrize(
    ("text", "typed", "advice"),
    [
        ("t: 1.5\nt: 2\n", "--step 1m", "--time"),
        ("time: 1.5\ntime: 2\n", "--step 1d --time-format days", "one of s, ms"),
        ("time: 1.5\ntime: 2\n", "--step 99999999w", "at most"),
        ("t: 1.5\nt: 2\n", "--level x", "readings of t"),
        ("1.5,1\n", "--kind readings", "--names"),
    ],
)
def test_refusals_say_what_to_give(tmp_path, text, typed, advice):
    with pytest.raises(InputError, match=advice):
        read(tmp_path / "capture.txt", text, typed)


def test_lines_of_items_are_not_taken_for_readings(tmp_path):
    for text in ("a=1 b=0\na=2 b=1\n", "t=low v=1.5\nt=mid v=2.5\n", "light.hall 3:1\n"):
        assert read(tmp_path / "lines.txt", text).wire == text.encode()
    assert read(tmp_path / "lines.txt", "zone:1\n", "--kind lines").rows == rows("zone:1")


def test_many_decimals_among_items_get_levels(tmp_path):
    text = "".join(f"t={number}.5 door\n" for number in range(30))
    assert read(tmp_path / "lines.txt", text).rows[::10] == rows(
        "door t=low / door t=mid / door t=high"
    )


def test_cpython_reads_a_capture_alike(tmp_path, monkeypatch):
    path, data = tmp_path / "capture.txt", b"".join(capture("json", 12))
    expected = read(path, data, "--kind readings --step 1s").wire
    monkeypatch.setattr(unix_port, "find_micropython", lambda: None)
    assert read(path, data, "--kind readings --step 1s").wire == expected


def test_plan_gives_the_description_that_mine_used(cfpmine, tmp_path):
    path, data = tmp_path / "capture.txt", b"".join(capture("columns"))
    found = read(path, data, NAMES)
    command = cfpmine("plan", path, "--board", "pico", *NAMES.split()).stdout.splitlines()[-1]
    settings = dict(word.split("=") for word in shlex.split(command.partition("--set")[2]))
    assert on_a_board(settings, data) == found.rows


def test_a_name_that_ends_in_a_brace_is_not_taken_for_an_echo(cfpmine, tmp_path):
    (tmp_path / "lines.txt").write_text('a b}\na "x"}\n')
    assert "a, b}" in cfpmine("mine", tmp_path / "lines.txt", "--support", 1, "--verify").stdout
