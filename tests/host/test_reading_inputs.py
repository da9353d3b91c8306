"""The forms that data comes in: other formats, several files, pipes, DataFrames and lists."""

import gzip
import json
import os
import subprocess
import sys
from datetime import datetime

import openpyxl
import pandas
import pytest
from cfpmine_host import reading
from cfpmine_host.errors import InputError
from cfpmine_host.reading.database import Database
from cfpmine_host.reading.files import Scratch
from reading_help import options, read, rows

NAMES = ["time", "temp", "door", "mode"]
SAMPLES = [
    [datetime(2024, 3, 14, 0, 0), 17.5, True, "eco"],
    [datetime(2024, 3, 14, 0, 1), 19, False, None],
    [datetime(2024, 3, 14, 0, 2), 21.25, True, "boost"],
]
ITEMS = rows("temp=low door mode=eco / temp=mid / temp=high door mode=boost")
FRAME = pandas.DataFrame(SAMPLES, columns=NAMES)
CSV = FRAME.to_csv(index=False)
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in SAMPLES]


@pytest.mark.parametrize("name", ["log.jsonl", "log.txt"])
def test_json_lines(tmp_path, name):
    text = "".join(json.dumps(record, default=str) + "\n" for record in RECORDS)
    assert read(tmp_path / name, text).rows == ITEMS


def test_json_may_nest_list_and_mix_its_values(tmp_path):
    text = '{"air":{"fan":true},"on":["a b","c,d"],"x":1}\n\n{"air":{"fan":false},"x":"up"}\n'
    found = read(tmp_path / "log.jsonl", text)
    assert found.rows == [{"air.fan", "a b", "c,d", "x=1"}, {"x=up"}]


def test_broken_json_names_the_file_and_no_other(tmp_path):
    with pytest.raises(InputError, match=r"^log.jsonl[^/]*JSON[^/]*$"):
        read(tmp_path / "log.jsonl", '{"a":1}\n{"a":\n{"a":0}\n')


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Hall sensors"], [], NAMES, *SAMPLES]:
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    found = read(tmp_path / "log.xlsx")
    assert found.rows == ITEMS
    assert found.source.time_of(1) == SAMPLES[0][0]
    with pytest.raises(InputError, match="workbook"):
        read(tmp_path / "log.xlsx", CSV)


def test_gzip(tmp_path):
    assert read(tmp_path / "log.csv.gz", gzip.compress(CSV.encode())).rows == ITEMS
    assert read(tmp_path / "lines.gz", gzip.compress(b"a b\nc\n")).rows == rows("a b / c")
    with pytest.raises(InputError, match="cannot read"):
        read(tmp_path / "log.csv.gz", gzip.compress(CSV.encode())[:-20])


def test_several_tables_are_one_log_in_order_of_time(cfpmine, tmp_path):
    late, early = tmp_path / "late.csv", tmp_path / "early.csv"
    FRAME[2:].to_csv(late, index=False, sep=";", columns=NAMES[::-1])
    FRAME[:2].to_csv(early, index=False)
    assert read([late, early]).rows == ITEMS
    assert rows(cfpmine("convert", late, early).stdout.strip().replace("\n", "/")) == ITEMS
    early.write_text(early.read_text().replace("17.5", "ERR"))
    with pytest.raises(InputError, match="early.csv: line 2"):
        read([late, early])


def test_several_files_of_lines_follow_each_other(tmp_path):
    (tmp_path / "a").write_text("a b")
    (tmp_path / "b").write_text("\ufeffc\n")
    (tmp_path / "c.csv").write_text(CSV)
    assert read([tmp_path / "a", tmp_path / "b"]).rows == rows("a b / c")
    with pytest.raises(InputError, match="one kind"):
        read([tmp_path / "a", tmp_path / "c.csv"])


def test_a_dataframe(tmp_path):
    assert read(FRAME).rows == ITEMS
    assert read(FRAME.set_index("time")).source.time_of(3) == SAMPLES[2][0]
    one_hot = pandas.DataFrame({"milk": [True, False], 7: [True, False], "tea": [False, False]})
    assert read(one_hot).rows == rows("milk 7 / -")
    assert read(pandas.DataFrame({"date": [1, 0, 1], "# a": [1, 1, 0]})).rows[0] == {"date", "# a"}
    assert read(pandas.DataFrame([["milk", "tea"], ["tea", None]])).rows == rows("milk tea / tea")


def test_pandas_own_missing_value_is_no_item():
    padded = pandas.DataFrame([["a", "b"], ["a", None]]).convert_dtypes()
    assert read(padded.values).rows == [{"a", "b"}, {"a"}]
    assert read([{"door": 1, "fan": pandas.NA}]).rows == [{"door"}]


def test_lists_of_names():
    states = {"door": 1, "pir": 0, "fan": float("nan"), "mode": "eco"}
    lists = [["whole milk", 7, "whole_milk"], (), {"-", None}, states]
    found = read(iter(lists))
    assert found.rows == [{"whole milk", "7", "whole_milk"}, set(), {"-"}, {"door", "mode=eco"}]
    assert found.source.respelled and not read([["a"]]).source.respelled
    with pytest.raises(InputError, match="transaction 2"):
        read([["a"], "b c"])


def test_options_take_python_values():
    given = reading.Options(where={"door": True}, level={"temp": (18, 20)}, columns="temp")
    with reading.open_source(FRAME, given) as source:
        assert list(source.transactions()) == [("temp=low",), ("temp=high",)]
        assert source.names() == {"temp=low", "temp=high"}


@pytest.mark.parametrize("wrong", [{"step": "5"}, {"step": "0s"}, {"kind": "x"}, {"encoding": "x"}])
def test_a_wrong_option_is_named(wrong):
    with pytest.raises(InputError, match=f"--{min(wrong)}"):
        reading.Options(**wrong)


def test_a_path_is_no_pattern(tmp_path, monkeypatch):
    folder = tmp_path / "temporary [1] 'files'"
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    (tmp_path / "log1.csv").write_text("a,b\n1,0\n")
    assert read(tmp_path / "log[1].csv", CSV).rows == ITEMS
    assert not list(folder.iterdir())
    with pytest.raises(InputError, match="cannot read"):
        read(tmp_path / "*.csv")


def test_the_database_loads_no_extension_and_reads_no_other_file():
    with Scratch() as scratch:
        database = Database(scratch)
        for setting in ("autoinstall_known_extensions", "autoload_known_extensions"):
            assert database.run(f"SELECT current_setting('{setting}')") == [(False,)]
        with pytest.raises(Exception, match="Permission"):
            database.run(f"FROM read_text({database.bind(__file__)})")


def test_the_database_moves_what_outgrows_its_memory_to_the_temporary_folder(monkeypatch):
    monkeypatch.setattr("cfpmine_host.reading.database._MEGABYTES", 20)
    with Scratch() as scratch:
        database = Database(scratch)
        database.run("CREATE TABLE big AS SELECT hash(range) FROM range(5_000_000)")
        assert database.run("SELECT count(*) FROM big") == [(5_000_000,)]
        assert any((scratch.folder / "spill").iterdir())


def test_plain_lines_need_no_slow_import_and_no_copy(tmp_path):
    (tmp_path / "lines.txt").write_text("a,b\r\n# note\nc\n")
    program = (
        "import sys; from cfpmine_host import reading\n"
        "with reading.open_source('lines.txt', reading.Options()) as source:\n"
        "    print(source.length, {'duckdb', 'pandas', 'tempfile'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path) == b"2 set()\n"


def test_a_growing_file_is_read_as_it_was_opened(tmp_path):
    path = tmp_path / "lines.txt"
    path.write_text("a\nb")
    with reading.open_source(path, options()) as source:
        path.write_text("a\nbc\nd\n")
        assert b"".join(source.blocks()) == b"a\nb\n"


@pytest.fixture
def pipe():
    reader, writer = os.pipe()
    with open(reader, "rb"), open(writer, "wb", 0) as file:
        yield f"/dev/fd/{reader}", file


def test_a_pipe_of_lines_is_passed_on_as_it_comes(pipe):
    path, writer = pipe
    writer.write(b"a t=1.5\r\n# note\nb t=")
    with reading.open_source(path, options("--level t=1,2"), live=True) as source:
        blocks = source.blocks()
        assert source.live and next(blocks) == b"a t=mid\n"
        writer.write(b"3\n")
        assert (next(blocks), source.length) == (b"b t=high\n", 2)
        writer.write(b"!reset\n")
        with pytest.raises(InputError, match="line 4"):
            next(blocks)


def test_a_piped_table_is_read_whole(pipe):
    path, writer = pipe
    writer.write(CSV.encode())
    writer.close()
    assert read(path, live=True).rows == ITEMS


def test_a_closed_input_and_a_missing_temporary_folder_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    with pytest.raises(InputError, match="standard input is closed"):
        read("-")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(InputError, match="temporary folder"):
        read(tmp_path / "log.csv", CSV)
