"""Tables with a row a sample. The fixture is simulated."""

import re

import pytest
from cfpmine_host.errors import InputError
from cfpmine_host.reading.levels import Levels
from reading_help import read, rows

LOG = """\
id,time,temp,door,heater,people,room
1,2024-03-14 10:00:00,-2.5,1,On,0,hall
2,2024-03-14 10:01:00,18.25,0,off,2,hall
3,2024-03-14 10:02:00,1021.5,0,ON,1,den
4,2024-03-14 10:03:00,,1,,3,
"""
ITEMS = rows(
    "temp=low door heater people=0 room=hall / temp=mid people=2 room=hall / "
    "temp=high heater people=1 room=den / door people=3"
)


def decimal_comma(text):
    return re.sub(r"(?<=\d)\.(?=\d)", ",", text.replace(",", ";"))


def below_header(text, line):
    return text.replace("\n", f"\n{line}\n", 1)


SPELLINGS = {
    "as it is": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "decimal comma": decimal_comma,
    "byte-order mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title": lambda text: "Hall sensors, March\n\n" + text,
    "padded title": lambda text: "Exported,2024-03-15" + "," * 4 + "\n# logger 2\n" + text,
    "separator hint": lambda text: "sep=|\n" + text.replace(",", "|"),
    "empty rows": lambda text: below_header(text, "\n,,,\n  ") + "\n\n",
    "day first": lambda text: re.sub(r"(\d{4})[-/](\d\d)[-/](\d\d)", r"\3.\2.\1", text),
    "month name": lambda text: re.sub(r"(\d{4})[-/]\d\d[-/](\d\d)", r"\2 Mar \1", text),
    "spaces": lambda text: text.replace(",", " , "),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "header again": lambda text: text + text.splitlines()[0],
}
SMALL_SPELLINGS = {
    "quotes": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "units row": lambda text: below_header(text, ",UTC,°C,-,-,heads,-"),
    "units in cells": lambda text: re.sub(r"(\.\d+)", r"\1 °C", text),
    "thousands": lambda text: text.replace("1021.5", '"1,021.5"'),
    "thousands and decimal comma": lambda text: decimal_comma(text).replace("1021", "1.021"),
    "minus sign and exponent": lambda text: text.replace("-2.5", "\N{MINUS SIGN}25E-1"),
    "true and false": lambda text: text.replace("On", "TRUE").replace("off", "False"),
    "whole numbers with a point": lambda text: re.sub(r",(\d)(?=,)", r",\1.0", text),
    "words for no value": lambda text: text.replace(",,1,,3,", ",NaN,1,#N/A,3,null"),
    "short row": lambda text: text.replace(",3,\n", ",3\n"),
    "unnamed index": lambda text: text.removeprefix("id"),
    "unix time": lambda text: re.sub(r"2024-03-14 10:0(\d):00", r"171041\g<1>000", text),
    "spreadsheet days": lambda text: re.sub(r"2024-03-14 10:0(\d):00", r"45365.4\1", text),
}


@pytest.mark.parametrize("spelling", SPELLINGS | SMALL_SPELLINGS)
def test_a_table_needs_no_options_however_it_was_saved(tmp_path, spelling):
    found = read(tmp_path / "log.csv", (SPELLINGS | SMALL_SPELLINGS)[spelling](LOG))
    assert found.rows == ITEMS
    assert found.source.levels["temp"].edges == ("-2.5", "18.25")


@pytest.mark.parametrize(("name", "length"), [("room.csv", 10_129), ("pump.csv", 1147)])
def test_real_logs_mine_and_verify_with_no_options(cfpmine, data, name, length):
    done = cfpmine("mine", data / "logs" / name, "--verify")
    assert done.returncode == 0, done.stderr
    assert "Verified" in done.stderr
    assert f"({length:,} transactions)" in done.stdout


@pytest.mark.parametrize("name", ["room.csv", "pump.csv"])
def test_real_logs_give_the_same_lines_however_they_were_saved(data, tmp_path, name):
    lines = (data / "logs" / name).read_text().splitlines(keepends=True)
    text = "".join(lines[:: len(lines) // 150])
    expected = read(tmp_path / name, text).wire
    for spelling, respell in SPELLINGS.items():
        assert read(tmp_path / name, respell(text.replace(";", ","))).wire == expected, spelling


def test_every_decision_is_told(tmp_path):
    assert read(tmp_path / "log.csv", LOG).notes.splitlines() == [
        "id: row number, no item",
        "time: time, no item",
        "temp: low <= -2.5 < mid <= 18.25 < high",
        "door, heater: switch, an item when on",
        "people: count or code, column=value",
        "room: text, column=value",
    ]


def test_a_dated_table_is_known_on_standard_input(cfpmine):
    done = cfpmine("convert", "-", stdin=LOG)
    assert [set(line.split()) for line in done.stdout.splitlines()] == ITEMS


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("--columns DOOR,heater", "door heater / - / heater / door"),
        ("--ignore temp,people,room --ignore heater", "door / - / - / door"),
        ("--columns people --where room=Hall", "people=0 / people=2"),
        ("--columns people --where room=den --where room= ", "people=1 / people=3"),
        ("--columns people --where room!=den --where door=1.0", "people=0 / people=3"),
        ("--ignore temp,people,heater --where room=hall", "door / -"),
        ("--columns door --text door", "door=1 / door=0 / door=0 / door=1"),
        ("--columns temp --level temp=-3,-2.5", "temp=mid / temp=high / temp=high / -"),
        ("--columns people --level people", "people=low / people=mid / people=low / people=high"),
        ("--columns temp --missing 1021.5", "temp=low / temp=high / - / -"),
    ],
)
def test_columns_are_chosen_and_rows_filtered(tmp_path, typed, expected):
    assert read(tmp_path / "log.csv", LOG, typed).rows == rows(expected)


@pytest.mark.parametrize(
    ("text", "typed", "message"),
    [
        (LOG.replace("18.25", "ERR"), "", "line 3: 'ERR' in column temp .* --missing 'ERR'"),
        (LOG + "Total,,1037.25,2,,6,\n", "", "line 6: 'Total' in column id"),
        (LOG.replace("den", "den,upstairs"), "", "line 4: 8 cells"),
        (LOG.replace("den", '"den'), "", "line 4: a quote"),
        (LOG.replace("den", "café").encode("cp1252"), "", "--encoding"),
        (LOG.encode("utf-16"), "", "--encoding"),
        ("a;b\n1,234;1\n999;0\n", "", "line 2: '1,234' .* --decimal"),
        (LOG, "--columns tmp", "no column is named 'tmp'; there are id, time, temp"),
        (LOG, "--where room=attic", "no row passes --where.*den, hall"),
        (LOG, "--level room", "room holds no numbers"),
        (LOG, "--group ''", "no column is named ''"),
        (LOG, "--trim", "--trim needs --step"),
    ],
    ids=range(12),
)
def test_a_fault_is_named_with_its_line_and_cure(tmp_path, text, typed, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "log.csv", text, typed)


def test_another_encoding_is_read_when_named(tmp_path):
    assert read(tmp_path / "log.csv", LOG.encode("utf-16"), "--encoding utf-16").rows == ITEMS


def test_a_table_of_words_and_a_header_alone(tmp_path):
    text = "colour,size\nred,big\nred,small\nblue,big\n"
    assert read(tmp_path / "x.csv", text).rows[2] == {"colour=blue", "size=big"}
    assert read(tmp_path / "x.csv", LOG.splitlines()[0]).rows == []


def test_a_reading_with_time_in_its_name_is_a_reading(tmp_path):
    text = "t,cycle time\n0.5,3.5\n1.0,1.5\n1.5,2.5\n"
    assert (
        read(tmp_path / "x.csv", text).wire == b"cycle_time=high\ncycle_time=low\ncycle_time=mid\n"
    )


def test_one_column_of_decimal_commas(tmp_path):
    found = read(tmp_path / "x.csv", "temp\n21,5\n-3\n22,25\n")
    assert found.rows == rows("temp=mid / temp=low / temp=high")


def test_a_date_in_parts_is_no_item(tmp_path):
    text = "Year,Month,Day,door\n2024,1,1,1\n2024,1,2,0\n"
    assert read(tmp_path / "x.csv", text).rows == rows("door / -")


def test_a_late_row_counts_in_deciding_a_column(tmp_path):
    found = read(tmp_path / "x.csv", "a,b\n" + "0,1\n1,1\n" * 25_000 + "2,0\n")
    assert (found.rows[0], found.rows[-1]) == ({"a=0", "b"}, {"a=2"})


@pytest.mark.parametrize(
    ("readings", "edges"),
    [
        ("1 2 3 4 5 6 7 8 9", ("3", "6")),
        ("0 0 0 0 0 0 0 5 9", ("0", "0")),
        ("1 5 5 5 5 5 5 5 9", ("1", "5")),
        ("1 2 9 9 9 9 9 9 9", ("2", "2")),
        ("-0.123456789 0.123456781 7", ("-0.12345678", "0.12345679")),
        ("-0 1500 3e12", ("0", "1500")),
        ("4.5", ("4.5", "4.5")),
    ],
)
def test_fitted_edges_are_thirds_that_a_board_can_hold(readings, edges):
    assert Levels.fit(map(float, readings.split())).edges == edges


@pytest.mark.parametrize("edges", ["1", "2,1", "1,5,2,5", "1,nan", "1.23456789,2"])
def test_impossible_edges_are_refused(edges):
    with pytest.raises(InputError, match="edge"):
        Levels.parse(edges)


@pytest.mark.parametrize("negative", ["({})", "{}-"])
def test_a_spreadsheets_ways_to_write_a_negative(tmp_path, negative):
    cells = [negative.format(20.5), negative.format(10.5), "0.5"]
    found = read(tmp_path / "log.csv", "slope,door\n" + "".join(f"{cell},0\n" for cell in cells))
    assert found.rows == [{"slope=low"}, {"slope=mid"}, {"slope=high"}]
