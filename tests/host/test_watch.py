"""The live view in tmux, on the firmware in a process that a loopback socket makes a board of."""

import shlex
import shutil
import socket
import subprocess
import threading
import time
from contextlib import suppress

import pytest
from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.capture import read_capture
from cfpmine_host.protocol import Report


class Board:
    def __init__(self, micropython):
        self._command = [micropython, FIRMWARE / "main.py", "support=1"]
        self._server = socket.create_server(("127.0.0.1", 0))
        self._process = self._cable = None
        self.url = f"socket://127.0.0.1:{self._server.getsockname()[1]}"
        threading.Thread(target=self._serve, daemon=True).start()

    def boot(self, lines):
        """Start afresh, leaving the cable as it is, and mine `lines`."""
        process = subprocess.Popen(
            self._command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        process.stdin.write(lines.encode())
        self._stop(self._process)
        self._process = process
        threading.Thread(target=self._speak, args=[process], daemon=True).start()

    def sense(self, lines):
        self._process.stdin.write(lines.encode())

    def unplug(self):
        process, self._process = self._process, None
        self._stop(process)
        with suppress(OSError, AttributeError):
            self._cable.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.unplug()
        self._server.close()

    def _stop(self, process):
        if process:
            process.kill()
            process.wait()

    def _serve(self):
        with suppress(OSError):
            while True:
                self._cable, _ = self._server.accept()
                with self._cable, suppress(OSError, AttributeError):
                    while self._process and (data := self._cable.recv(4096)):
                        self._process.stdin.write(data)

    def _speak(self, process):
        while data := process.stdout.read(4096):
            with suppress(OSError, AttributeError):
                self._cable.sendall(data)


class Terminal:
    def __init__(self, folder):
        self._tmux = ["tmux", "-u", "-f", "/dev/null", "-S", folder / "tmux"]

    def tmux(self, *words):
        return subprocess.run([*self._tmux, *words], capture_output=True, encoding="utf-8").stdout

    def run(self, *words):
        script = f"trap : INT; {shlex.join(map(str, words))}; echo status $?; read end"
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", script)

    def wait_for(self, *texts):
        deadline = time.monotonic() + 60
        while True:
            screen = self.tmux("capture-pane", "-p")
            if all(text in screen for text in texts):
                return screen
            assert time.monotonic() < deadline, screen
            time.sleep(0.05)


@pytest.fixture
def board(micropython):
    board = Board(micropython)
    yield board
    board.close()


@pytest.fixture
def terminal(tmp_path_factory):
    if not shutil.which("tmux"):
        pytest.skip("tmux is not on PATH")
    terminal = Terminal(tmp_path_factory.mktemp("tty"))
    yield terminal
    terminal.tmux("kill-server")


def test_the_view_outlives_a_restart_and_an_unplugging(board, terminal, command, tmp_path):
    capture, page = tmp_path / "run.jsonl", tmp_path / "run.html"
    capture.write_text('{"type":"event","event":"earlier"}\n')
    board.boot("door lamp\n" * 3 + "door\n")
    options = ["--interval", 0.1, "--timeout", 3, "--record", capture, "--html", page]
    terminal.run(command, "watch", "--port", board.url, *options)
    terminal.wait_for("75.0%  door, lamp", "CFP-Mine", "nodes", "free heap", "lost")

    board.boot("kettle\n" * 4)
    assert "door" not in terminal.wait_for("100.0%  kettle", "started afresh")
    board.unplug()
    terminal.wait_for("not connected", "kettle")
    board.boot("tap\n")
    assert "not connected" not in terminal.wait_for("100.0%  tap")

    terminal.tmux("send-keys", "C-c")
    assert "Traceback" not in terminal.wait_for("status 0")
    earlier, *messages = read_capture(capture)
    firsts = [
        each.itemsets[0].items[0] for each in messages if isinstance(each, Report) and each.top
    ]
    assert earlier.kind == "earlier" and list(dict.fromkeys(firsts))[1:] == ["kettle", "tap"]
    assert "<span>tap</span>" in page.read_text(encoding="utf-8")


def test_the_view_and_its_page_are_a_summary_and_the_capture_still_gives_rules(
    board, terminal, command, cfpmine, tmp_path
):
    capture, page = tmp_path / "run.jsonl", tmp_path / "run.html"
    board.boot("door lamp\n" * 40 + "tap\n" * 60)
    terminal.run(command, "watch", "--port", board.url, "--record", capture, "--html", page)
    terminal.wait_for("Summary: 1 pattern", "2.5 times  door, lamp")
    terminal.tmux("send-keys", "C-c")
    terminal.wait_for("status 0")
    assert "2.5 times" in page.read_text(encoding="utf-8")
    assert "door => lamp" in cfpmine("rules", capture).stdout


def test_names_stay_text_and_the_view_fits_the_terminal(board, terminal, command):
    many = "".join(f"sensor{n}\n" for n in range(40))
    board.boot("[red]x[/] :smile: <b> \u202eback\n" * 5 + "bad\x1b[2J\n" + many)
    terminal.run(command, "watch", "--port", board.url, "--top", 20)
    screen = terminal.wait_for("more do not fit", "Ctrl-C to leave")
    assert ':smile:, <b>, [red]x[/], "\\u202eback"' in screen
    assert screen.startswith("cfpmine")


def test_a_port_that_never_answers_is_an_error(cfpmine, tmp_path):
    done = cfpmine("watch", "--port", tmp_path / "absent")
    assert done.returncode == 3 and "cannot open" in done.stderr
