"""State logs, durations, groups, and logs that were once misread. The fixtures are simulated."""

import random
import re
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from cfpmine_host.errors import InputError
from reading_help import read, rows


@pytest.fixture
def log(tmp_path):
    """Reads lines parted by ` / `. A clock time with no date before it is on 2024-03-14."""

    def read_log(text, typed="", name="log.csv"):
        dated = re.sub(
            r"(?<!\d )\b\d\d:\d\d(:\d\d)?", r"2024-03-14 \g<0>", text.replace(" / ", "\n")
        )
        return read(tmp_path / name, dated + "\n", typed)

    return read_log


HISTORY = "entity_id,state,last_changed / lamp,on,10:00 / lamp,off,10:30 / door,on,10:11"
HISTORY += " / door,unavailable,10:22"


def test_a_state_holds_until_the_next_row_of_its_name(log):
    expected = rows("lamp / lamp / door lamp / door lamp / door lamp / lamp / -")
    assert log(HISTORY, "--step 5m").rows == expected
    assert log(HISTORY, "--step 5m --where entity_id=door").rows == rows("door / door / door")


def test_a_name_in_two_spellings_is_pointed_out(log):
    assert "'Lamp' and 'lamp'" in log(HISTORY.replace("lamp,off", "Lamp,off"), "--step 5m").notes


def test_a_state_log_asks_for_a_step(log):
    with pytest.raises(InputError, match="--step 5m"):
        log(HISTORY)


def test_numeric_states_get_levels_for_each_name(log):
    found = log(
        "entity_id,state,last_changed / temp,18.5,10:00 / temp,20.5,10:05 / temp,22.5,10:10 / "
        "co2,900,10:00 / co2,unknown,10:05 / co2,400,10:10 / pir,1,10:00 / pir,0,10:05 / "
        "people,2,10:05 / mode,eco,10:10",
        "--step 5m",
    )
    assert found.rows == rows(
        "temp=low co2=high pir / temp=mid people=2 / temp=high co2=low people=2 mode=eco"
    )
    assert found.source.meanings["temp=high"] == "above 20.5"


def test_a_held_reading_counts_for_as_long_as_it_held(log):
    text = "time,sensor,value / 10:00,temp,10 / 10:04:30,temp,30 / 10:05,temp,20.5"
    assert log(text, "--step 5m --level temp=15,25").rows == rows("temp=low / temp=mid")


def test_held_states_match_a_plain_reckoning(tmp_path):
    draw = random.Random(8)
    changes = [(t, f"s{draw.randrange(9)}", draw.choice(["on", "off"])) for t in range(0, 9000, 7)]
    at, states, expected = {t: (n, s) for t, n, s in changes}, {}, [set() for _ in range(150)]
    for second in range(9000):
        states.update([at[second]] if second in at else [])
        expected[second // 60].update(name for name, state in states.items() if state == "on")
    draw.shuffle(changes)
    text = "time,name,state\n" + "".join(f"{t},{name},{state}\n" for t, name, state in changes)
    assert read(tmp_path / "log.csv", text, "--step 1m").rows == expected


def test_a_condition_belongs_to_its_tag_until_it_recovers(log):
    text = "time,tag,condition / 10:00,F1,HIGH / 10:01,T1,LOW"
    assert log(text, "--step 5m").rows == rows("F1=HIGH T1=LOW")
    text += " / 10:05,F1,RTN / 10:10,T1,Normal"
    assert log(text, "--step 5m").rows == rows("F1=HIGH T1=LOW / T1=LOW / -")


@pytest.mark.parametrize("lengths", [("1800", "600"), ("30m", "10 min"), ("00:30:00", "0:10:00")])
def test_an_event_lasts_its_duration(tmp_path, lengths):
    text = "time,duration,sensor\n2024-03-14 10:00,{},pump\n2024-03-14 10:10,{},fan\n"
    found = read(tmp_path / "log.csv", text.format(*lengths), "--step 5m --duration duration")
    assert found.rows == rows("pump / pump / fan pump / fan pump / pump / pump")


@pytest.mark.parametrize("length", ["soon", "-5"])
def test_a_bad_duration_is_named(log, length):
    with pytest.raises(InputError, match="line 3: "):
        log(f"time,took,name / 10:00,5,a / 10:10,{length},b", "--step 5m --duration took")


def test_rows_of_one_order_are_one_basket(log):
    text = "order,product / 1,milk / 2,milk / 1,bread"
    assert log(text, "--group order").rows == rows("bread milk / milk")
    assert log("order,product / 1,240 / 2,7 / 1,58", "--group order").rows == rows("240 58 / 7")
    with pytest.raises(InputError, match="--group '?order"):
        log(text)


def test_a_group_may_take_two_columns_and_keeps_spaces(log):
    text = "member,day,item / 7,mon,whole milk / 7,tue,tea / 8,mon,jam / 7,mon,tea"
    assert log(text, "--group member,day").rows == [{"whole milk", "tea"}, {"tea"}, {"jam"}]


def test_a_gap_between_samples_is_not_idle_time(log):
    samples = (f"{hour}:0{minute},on" for hour in (10, 12) for minute in range(3))
    found = log(" / ".join(["time,heater", *samples]), "--step 1m")
    assert found.rows == [{"heater"}] * 6
    assert re.search("gap.* 117 steps", found.notes)
    assert found.source.time_of(4) == datetime(2024, 3, 14, 12)
    assert found.source.window_of(timedelta(hours=1)) == 3


def test_readings_in_one_step_give_the_level_of_their_mean(log):
    text = "time,temp / 10:00,10.5 / 10:01,20.5 / 10:02,30.5"
    assert log(text, "--step 5m").rows == rows("temp=mid")
    on_the_edge = "time,temp / 10:00,0.1 / 10:01,0.1 / 10:02,0.1"
    assert log(on_the_edge, "--step 5m --level temp=0.1,2").rows == rows("temp=low")


@pytest.mark.parametrize("typed", ["--step 5m --ignore lot", "--group lot"])
@pytest.mark.parametrize("nothing", ["", "NaN"])
def test_merged_rows_with_no_reading_have_no_level(log, typed, nothing):
    text = "time,lot,temp,door / 10:00,a,30.5,1 / 10:01,a,{0},0 / 10:05,b,{0},1 / 10:10,c,{0},0"
    found = log(text.format(nothing), f"{typed} --level temp=15,25")
    assert found.rows == rows("door temp=high / door / -")


def test_the_window_is_the_newest_rows_though_they_come_first(cfpmine, tmp_path):
    path = tmp_path / "log.csv"
    lines = (f"2024-03-14 10:0{n},{int(n > 1)},{int(n < 2)}\n" for n in (3, 2, 1, 0))
    path.write_text("time,new,old\n" + "".join(lines))
    done = cfpmine("mine", path, "--window", 2, "--format", "jsonl")
    assert '["new"]' in done.stdout and "old" not in done.stdout


def test_a_clock_that_passes_midnight_keeps_its_order(tmp_path):
    found = read(tmp_path / "log.csv", "time,a,b\n23:58,1,0\n23:59,1,1\n00:00,0,1\n")
    assert found.rows == rows("a / a b / b")
    with pytest.raises(InputError, match="no times"):
        found.source.window_of(timedelta(hours=1))


def test_each_transaction_has_its_time(tmp_path):
    text = "time,a\n2024-03-14T10:00+01:00,1\n2024-03-14T09:00:30Z,0\n2024-03-14T09:01Z,1\n"
    source = read(tmp_path / "log.csv", text).source
    assert source.time_of(2) == datetime(2024, 3, 14, 9, 0, 30, tzinfo=UTC)
    assert source.window_of(timedelta(minutes=1)) == 2


@pytest.mark.parametrize("name", ["log.csv", "log.txt"])
def test_rs_row_names_are_no_column(log, name):
    text = '"date","temp","door" / "1","10:00",20.5,1 / "2","10:01",21.5,0 / "3","10:02",22.5,1'
    assert log(text, name=name).rows == rows("temp=low door / temp=mid / temp=high door")
    text = '"temp","door" / "a",20.5,1 / "b",21.5,0 / "c",22.5,1'
    assert log(text, name=name).rows == rows("temp=low door / temp=mid / temp=high door")


def test_numbers_with_no_header_ask_for_names(log):
    text = "24.72,972.06,43.34 / 24.75,972.01,43.30"
    with pytest.raises(InputError, match="no header.*--names"):
        log(text, name="LOG.TXT")
    assert log(text, "--names t,p,rh", "LOG.TXT").rows == rows(
        "t=low p=high rh=high / t=high p=low rh=low"
    )


def test_a_state_log_parted_by_spaces_asks_for_names(log):
    text = "10:00:00 M003 ON Sleeping begin / 10:06:00 M003 OFF / 10:11:00\tD001 OPEN"
    with pytest.raises(InputError, match="no header.*--names"):
        log(text, name="DATA.TXT")
    found = log(text, "--names date,clock,name,state --step 5m", "DATA.TXT")
    assert found.rows == rows("M003 / M003 / D001")


@pytest.mark.parametrize("name", ["log.txt", "log.csv"])
def test_a_table_may_be_parted_by_spaces(log, name):
    found = log("temp  door /  20.5   1 /  21.5   0 / 122.5   1", name=name)
    assert found.rows == rows("temp=low door / temp=mid / temp=high door")


def test_a_row_that_starts_like_a_comment_is_a_row(log):
    found = log("# notes / room,door / # 1,1 / # the logger restarted / # 2,0")
    assert found.rows == [{"room=# 1", "door"}, {"room=# 2"}]


@pytest.mark.parametrize("closing", ['den"', '"den'])
def test_stray_quotes_swallow_no_rows(log, closing):
    with pytest.raises(InputError, match="line 3: a quote"):
        log(f'door,room / 1,hall / 0,"hall / 1,den / 0,hall / 1,{closing} / 0,den')


def test_a_cell_may_hold_a_line_break(log):
    assert log('door,room / 1,"hall / way" / 0,den').rows[0] == {"door", "room=hall\nway"}


@pytest.mark.parametrize(
    ("name", "text"), [("log.csv", "a,b\n1,0\n1,1\n"), ("log.txt", "a\na b\n")]
)
def test_padding_from_a_power_cut_is_no_row(tmp_path, name, text):
    assert read(tmp_path / name, text + "\0" * 3_000_000).rows == rows("a / a b")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_names_its_encoding(tmp_path, encoding):
    with pytest.raises(InputError, match=f"--encoding {encoding}"):
        read(tmp_path / "log.csv", "a,b\n1,0\n1,1\n".encode(encoding))
    assert read(tmp_path / "log.csv", typed=f"--encoding {encoding}").rows == rows("a / a b")


def test_a_two_digit_year_first_is_never_guessed(log):
    text = "time,name / 24/03/14 10:00,a / 24/03/16 10:00,b"
    with pytest.raises(InputError, match="--time-format ymd"):
        log(text, "--step 1d")
    assert log(text, "--step 1d --time-format ymd").rows == rows("a / - / b")


def test_two_named_zones_are_not_taken_as_one(log):
    with pytest.raises(InputError, match="EST, PST"):
        log("time,name / 10:00 PST,a / 13:00 EST,b", "--step 5m")


@pytest.mark.parametrize(
    "text", ["t,door / 20.5,1 / 21,0 / 21.5,0", "time,t,door / 10:00,0.5,1 / 10:01,1,0 / 10:02,2,0"]
)
def test_a_rising_temperature_named_t_is_a_reading(log, text):
    assert log(text).rows == rows("t=low door / t=mid / t=high")


def test_warning_codes_are_codes_or_say_how_to_be(log):
    text = "time,{},door / 10:00,240,0 / 10:01,25,0 / 10:02,58,0"
    assert log(text.format("warning")).rows == rows("warning=240 / warning=25 / warning=58")
    assert re.search("--text '?w", log(text.format("w")).notes)


@pytest.mark.parametrize(
    "cells",
    [
        ["whole milk;tea", "tea", "tea|jam"],
        ['"whole milk, tea"', "tea", '"tea,jam"'],
        ["\"['whole milk', 'tea']\"", "['tea']", '"[""tea"",""jam""]"'],
    ],
)
def test_a_cell_may_hold_a_list_of_items(log, cells):
    found = log(" / ".join(["id,items", *(f"{n},{cell}" for n, cell in enumerate(cells))]))
    assert found.rows == [{"whole milk", "tea"}, {"tea"}, {"tea", "jam"}]


def test_one_endless_line_is_refused_by_the_limit(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("1," * 2_000_000)
    with path.open("ab") as file:
        file.truncate(90_000_000)
    with pytest.raises(InputError, match="line 1: longer than 2,097,152"):
        read(path)


def test_names_and_values_are_never_sql(log):
    name, value = "x'); DROP TABLE cells; --", "$p0 ' || c0 {}"
    text = f"time,{name},$1 / 10:00,{value},2.5 / 10:01,b,3.5"
    assert log(text, '--where "$1=2.5" --kind table').rows == [{f"{name}={value}"}]
    assert Counter(map(len, log(text, "--step 1m").rows)) == {2: 2}


@pytest.mark.parametrize(
    ("text", "typed", "expected"),
    [
        ("time,name,state / 10:00,hub.0,on / 10:05,hub,off", "--step 5m", "hub.0 / hub.0"),
        ("order,item / 12,a / 7,b / 12.0 ,c", "--group order", "a c / b"),
        ("qty;a;b / 1,000;1;0 / 1.0;0;1", "--where qty=1", "b"),
        ("code,a / 1234567890123456.0,0 / -0.0,1", "", "code=1234567890123456 / code=0 a"),
        ("date,name / 20240331,a / 20240402,b", "--step 1d", "a / - / b"),
        ("time,name / 20240314105900,a / 20240314110100,b", "--step 1m", "a / - / b"),
        ("time,a,b / 03/04/2024 10:05,0,1 / 03/04/2024 10:00,1,0", "", "a / b"),
        ("time,days,name / 00:00,2,a", "--step 1d --duration days", "a / a"),
    ],
)
def test_cells_that_look_like_numbers_keep_their_meaning(log, text, typed, expected):
    assert log(text, typed).rows == rows(expected)


@pytest.mark.parametrize(
    ("text", "typed", "message"),
    [
        ("time,name\n23:58,a\n23:59,b\n00:00,c\n", "--step 1m", "starts again; add a column"),
        ("millis,a\n1000,1\n2000,1\n3000,1\n1000,0\n", "--step 1s", "starts again"),
        ("time,name\n24.03.14 10:00,a\n24.03.16 10:00,b\n", "--step 1d", "--time-format ymd"),
        ("time,took,name\n10:00,10:30,a\n", "--step 1m --duration took", "'10:30'.* 00:20:00"),
        ("2024-03-14 10:00\tM003\tON\n", "--names date,time,name,state", "4 names.* 3 cells"),
        ("temp,a\n1_0,1\n2.5,0\n3.5,0\n", "", "line 2: '1_0'"),
        ("order,item\n-9,a\n1,b\n", "--group order --missing=-9", "line 2: .* nothing to --group"),
    ],
)
def test_what_could_mean_two_things_is_not_guessed(tmp_path, text, typed, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "log.csv", text, typed)


def test_a_rare_reading_makes_a_meter_of_a_name_that_is_mostly_zero(log, monkeypatch):
    monkeypatch.setattr("cfpmine_host.reading.states.sample_size", lambda sensors: 3)
    changes = (f"{second},power,{1500 * (second == 77)}" for second in range(120))
    found = log(" / ".join(["time,name,state", *changes]), "--step 1m")
    assert found.rows == rows("power=low / power=high")


def test_rows_that_span_several_slices_are_in_each(log, monkeypatch):
    monkeypatch.setattr("cfpmine_host.reading.merging._PLACES_AT_ONCE", 2)
    expected = rows("lamp / lamp / door lamp / door lamp / door lamp / lamp / -")
    assert log(HISTORY, "--step 5m").rows == expected
    text = "order,product / 3,milk / 2,tea / 1,jam / 3,bread"
    assert log(text, "--group order").rows == rows("bread milk / tea / jam")


def test_millis_after_a_week_of_uptime_are_not_unix_seconds(log):
    found = log("millis,a / 900000000,1 / 900000500,0 / 900001000,0 / 900001500,0", "--step 1s")
    assert found.rows == rows("a / -") and found.source.epoch is None


def test_a_stray_separator_after_a_word_makes_no_list(log):
    found = log("door,mode / 1,eco / 0,boost / 1,eco; / 0,eco")
    assert found.rows[:2] == rows("door mode=eco / mode=boost")
