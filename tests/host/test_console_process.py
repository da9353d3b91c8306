"""firmware/main.py as a process, on the Unix port and on CPython."""

import json
import os
import subprocess
import sys
from contextlib import nullcontext

import pytest
from cfpmine_host.bundle import FIRMWARE, STANDIN


@pytest.fixture(params=["micropython", "cpython"])
def start(request):
    python = (
        sys.executable if request.param == "cpython" else request.getfixturevalue("micropython")
    )
    started = []

    def start(*settings):
        started.append(
            subprocess.Popen(
                [python, FIRMWARE / "main.py", *settings],
                env={**os.environ, "PYTHONPATH": str(STANDIN)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        )
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def finish(process, data=b""):
    output, errors = process.communicate(data, timeout=60)
    assert errors == b""
    return [json.loads(line) for line in output.splitlines()]


def test_it_mines_to_the_end_of_input_with_the_settings_given(start):
    process = start("window=3", "every=5000", "support=3")
    said = finish(process, b"door hall\r\n" * 10_000 + b"door\n!report")
    assert [m["last"] for m in said if m["type"] == "report"] == [5000, 10_000, 10_001]
    assert said[-2] == {"type": "itemset", "items": ["door"], "count": 3}
    assert process.returncode == 0


def test_it_answers_while_its_input_stays_open(start):
    process = start()
    assert json.loads(process.stdout.readline())["event"] == "start"
    for token in "12":
        process.stdin.write(f"!sync {token}\n".encode())
        process.stdin.flush()
        assert json.loads(process.stdout.readline()) == {"type": "sync", "token": token}


def test_timers_run_while_no_input_comes(start):
    process = start("step=0.01", "every=2")
    process.stdout.readline()
    assert json.loads(process.stdout.readline())["last"] == 2


def test_set_stores_nothing_here(start):
    assert finish(start(), b"!set top=3\n")[-1]["top"] == 3
    assert finish(start(), b"!set\n")[-1]["top"] == 20


def test_a_megabyte_with_no_line_end_is_one_error(start):
    said = finish(start(), b"x" * (1 << 20) + b"\na\n!status\n")
    assert [m["type"] for m in said] == ["event", "error", "status"]
    assert (said[-1]["refused"], said[-1]["last"]) == (1, 1)


@pytest.mark.parametrize("setting", ["window=0", "colour=red", "uart=1"])
def test_impossible_settings_end_it_before_it_mines(start, setting):
    process = start(setting)
    assert finish(process, b"!status\n")[-1]["error"] == "settings"
    assert process.returncode == 2


def test_it_mines_on_without_a_baseline_that_is_damaged(start, tmp_path):
    (tmp_path / "cfpmine_baseline.json").write_text("x")
    status = finish(start(f"state={tmp_path}", "baseline=1"), b"door\n!status\n")[-1]
    assert status["last"] == 1 and status["warning"].startswith("baseline not used")


def test_raw_readings_bring_their_notice_though_a_command_follows(start):
    _, notice, sync = finish(start(), b"Temp:23\n!sync 1\n")
    assert (notice["event"], notice["at"], sync["type"]) == ("raw-readings", 1, "sync")


def test_a_closed_pipe_ends_it_quietly(start):
    process = start("period=0.01")
    process.stdout.close()
    assert (process.wait(timeout=60), process.stderr.read()) == (3, b"")


def test_a_budget_larger_than_the_heap_is_refused_with_one_that_works(micropython):
    command = [micropython, "-X", "heapsize=1m", FIRMWARE / "main.py"]
    run = subprocess.run(command, input=b"!try memory=2000k\n!status\n", capture_output=True)
    _, refusal, status = map(json.loads, run.stdout.splitlines())
    assert status["memory"] == 32768
    advice = f"memory={refusal['message'].split()[-1]}"
    assert subprocess.run([*command, advice], input=b"", capture_output=True).returncode == 0


def test_a_miner_makes_way_for_the_next_in_a_heap_that_holds_only_one(micropython):
    command = [micropython, "-X", "heapsize=1m", FIRMWARE / "main.py", "memory=500k"]
    changes = b"".join(b"a\n!report\n!try window=%d\n" % window for window in range(1, 6))
    output = subprocess.run(command, input=changes, capture_output=True).stdout
    said = [json.loads(line) for line in output.splitlines()]
    assert [m["window"] for m in said if m["type"] == "settings"] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(("setting", "status"), [("top=1", None), ("top=x", 2)])
def test_the_cpython_console_reads_a_file_to_its_end(capfd, monkeypatch, tmp_path, setting, status):
    from cfpmine.board import unix

    (tmp_path / "input").write_bytes(b"a\n!sync 1")
    monkeypatch.setattr(sys, "argv", ["main.py", setting])
    with open(tmp_path / "input") as lines, open(os.dup(0)) as saved:
        os.dup2(lines.fileno(), 0)
        try:
            with pytest.raises(SystemExit, match=str(status)) if status else nullcontext():
                unix.main()
        finally:
            os.dup2(saved.fileno(), 0)
    last = json.loads(capfd.readouterr().out.splitlines()[-1])
    assert last["type"] == ("error" if status else "sync")


@pytest.mark.parametrize("heap", ["190k", "200k", "240k"])
def test_the_source_runs_in_a_small_heap_and_says_if_its_budget_gave_way(micropython, heap):
    command = [micropython, "-X", f"heapsize={heap}", FIRMWARE / "main.py"]
    said = subprocess.check_output(command, input=b"a\n!report 1\n!status\n")
    assert b'{"type":"end","itemsets":1}' in said
    assert (b'"memory":32768' in said) != (b"lowered" in said)
    assert heap != "240k" or b"lowered" not in said
    assert subprocess.run([*command, "memory=200k"], input=b"", capture_output=True).returncode == 2
