"""The command among pipes, full disks and other people's files."""

import json
import os
import resource
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest
from cfpmine_host.capture import read_capture
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.output.files import recording
from reports import report_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs sh, /proc and /dev/full")

LINES = "door lamp\ndoor\n"


def files_of_at_most(size):
    """As on a disk with so many bytes free, a longer write is cut short and then fails."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.fixture
def shell(command, tmp_path):
    """Run a command line in a folder that holds the file `lines`."""
    (tmp_path / "lines").write_text(LINES)
    path = f"{command.parent}{os.pathsep}{os.environ['PATH']}"

    def run(line, **options):
        options |= {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "timeout": 60}
        return subprocess.run(line, shell=True, capture_output=True, encoding="utf-8", **options)

    return run


def test_a_page_that_does_not_fit_on_the_disk_leaves_the_old_one(shell, tmp_path):
    assert shell("cfpmine mine lines --html page.html").returncode == 0
    old = (tmp_path / "page.html").read_bytes()
    done = shell("cfpmine mine lines --top 1 --html page.html", preexec_fn=files_of_at_most(2000))
    assert done.returncode == 3 and "cannot write page.html" in done.stderr
    assert (tmp_path / "page.html").read_bytes() == old
    assert sorted(os.listdir(tmp_path)) == ["lines", "page.html"]


def test_a_page_replaces_an_earlier_one_and_keeps_its_mode_and_its_links(shell, tmp_path):
    (page := tmp_path / "page.html").touch(mode=0o600)
    (tmp_path / "link.html").symlink_to(page)
    for top in (1, 2):
        assert shell(f"cfpmine mine lines --top {top} --html link.html").returncode == 0
        assert f"top {top}" in page.read_text() and page.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "line",
    [
        "cfpmine mine lines --html data.csv",
        "cfpmine mine lines --html index.html",
        "cfpmine mine lines --html ./lines",
        "cfpmine mine - --html lines < lines",
        "cfpmine watch --port loop:// --html data.csv",
        "cfpmine watch --port loop:// --record data.csv",
        "cfpmine flash --board pico --mip .",
    ],
)
def test_a_file_that_is_not_ours_is_untouched(shell, tmp_path, line):
    theirs = {"lines": LINES, "data.csv": "a,b\n1,2\n", "package.json": '{"name": "site"}'}
    theirs["index.html"] = "<!doctype html><title>cfpmine</title>"
    for name, text in theirs.items():
        (tmp_path / name).write_text(text)
    done = shell(line)
    assert (done.returncode, done.stdout) == (2, "") and " would " in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == theirs


def test_a_recording_takes_each_report_whole_or_not_at_all(tmp_path):
    capture = tmp_path / "capture"
    capture.write_text('{"type":"event","event":"start"}\n{"type":"item')
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with recording(capture) as record, pytest.raises(DeviceError, match="cannot write"):
        record(report_of([("a", 1)]))
        size = capture.stat().st_size
        files_of_at_most(size + 50)()
        try:
            record(report_of([("b", 2)]))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert capture.stat().st_size == size
    assert list(read_capture(capture))[1:] == [report_of([("a", 1)])]
    with pytest.raises(InputError, match="cannot write"), recording(tmp_path / "no" / "capture"):
        pass


@pytest.mark.parametrize("form", ["table", "csv", "spmf"])
def test_output_is_utf_8_whatever_the_platform_prefers(shell, tmp_path, form):
    (tmp_path / "lines").write_text("温度 é\n", encoding="utf-8")
    done = shell(f"PYTHONIOENCODING=cp1252 cfpmine mine lines --top 1 --format {form}")
    assert done.returncode == 0 and "温度" in done.stdout and "é" in done.stdout
    assert "温度" in shell("PYTHONIOENCODING=cp1252 cfpmine mine lines --containing 温").stderr


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_notes_that_have_nowhere_to_go_stay_out_of_the_data(shell, redirection):
    line = "cfpmine mine lines --format jsonl --verify --containing dor"
    usual, done = shell(line), shell(f"{line} {redirection}")
    assert "note:" in usual.stderr and (done.returncode, done.stdout) == (0, usual.stdout)


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("cfpmine mine lines >&-", 3, "standard output is closed"),
        ("cfpmine convert lines >/dev/full", 3, "cannot write to standard output"),
        ("cfpmine mine - <&-", 2, "standard input"),
    ],
)
def test_a_stream_that_fails_is_named(shell, line, status, cause):
    done = shell(line)
    assert done.returncode == status and cause in done.stderr and "Traceback" not in done.stderr


def test_a_full_temporary_folder_is_not_blamed_on_the_input(shell):
    done = shell("yes a b | head -99999 | cfpmine mine -", preexec_fn=files_of_at_most(2000))
    assert done.returncode and "temporary" in done.stderr and "cannot read" not in done.stderr


def test_a_pipe_is_mined_as_its_lines_come_with_nothing_on_disk(command):
    words = [command, "mine", "-", "--window=200", "--every=10", "--format=jsonl"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(words, **pipes, preexec_fn=files_of_at_most(0)) as run:
        for last in (10, 20, 30):
            run.stdin.write(b"door lamp\n" * 10)
            assert select.select([run.stdout], [], [], 30)[0], "no report came"
            header, itemset, _ = (json.loads(run.stdout.readline()) for _ in range(3))
            assert header["last"] == itemset["count"] == last
        run.stdin.close()
        assert (run.stdout.read(), run.wait()) == (b"", 0)


def process_state(pid):
    """Its letter, such as R for running, and the clock ticks that it has used."""
    try:
        figures = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return "X", 0
    return figures[0], int(figures[11])


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not (outcome := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return outcome


def test_a_silent_search_ends_when_the_command_is_killed_outright(command, tmp_path):
    """Each line lacks one of 40 names, so the top ten of 20 names have countless ties."""
    names = [f"i{n}" for n in range(40)]
    (tmp_path / "lines").write_text("\n".join(" ".join(set(names) - {out}) for out in names))
    words = [command, "mine", tmp_path / "lines", "--exact", "--top=10", "--min-size=20"]
    with subprocess.Popen([*words, "--memory=32k"], stdout=subprocess.DEVNULL) as run:
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children")
        searching = wait_until(
            lambda: [pid for pid in children.read_text().split() if process_state(pid)[1] > 20]
        )
        run.kill()
    (firmware,) = searching
    if not wait_until(lambda: process_state(firmware)[0] in "XZ"):
        os.kill(int(firmware), 9)
        pytest.fail("the firmware lived on")
