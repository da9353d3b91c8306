"""`mine --port` and `verify --port`, against the firmware behind a small, unforgiving console."""

import json
import random
import socket
from contextlib import closing

import pytest
from board_on_a_socket import RING, BoardOnASocket
from cfpmine_host.device import open_port
from cfpmine_host.protocol import InForce


@pytest.fixture
def board(micropython):
    with closing(BoardOnASocket(micropython)) as board:
        yield board


@pytest.fixture
def long_lines(tmp_path):
    """Most lines are longer than the console's whole buffer."""
    chance = random.Random(1)
    names = [f"a_sensor_with_a_long_and_descriptive_name_{n}" for n in range(12)]
    lines = [" ".join(chance.sample(names, chance.randrange(5, 12))) for _ in range(40)]
    assert max(map(len, lines)) > RING
    path = tmp_path / "lines.txt"
    path.write_text("\n".join(lines))
    return path


def test_the_console_drops_what_is_sent_unpaced(board):
    with open_port(board.url) as device:
        device._write(b"# comment\n" * 100)
        list(device.messages(0.2))
    assert board.dropped == 1000 - RING


def test_a_replay_loses_nothing(cfpmine, board, long_lines):
    options = [long_lines, "--window", 10, "--memory", "32k", "--every", 15, "--support", 6]
    on_board = cfpmine("mine", *options, "--verify", "--port", board.url)
    assert on_board.returncode == 0, on_board.stderr
    assert on_board.stdout == cfpmine("mine", *options).stdout
    assert board.dropped == 0


def test_a_replay_neither_uses_nor_changes_the_boards_own_state(cfpmine, board):
    with open_port(board.url) as device:
        stored = device.ask("!set window=7 every=1 level.temp=18,22 support=3", InForce)
        device.send(b"earlier line\n")
        device.command("!status")
    lines = "temp=21.5 a\n" * 9
    run = cfpmine("mine", "-", "--port", board.url, "--format", "jsonl", "--verify", stdin=lines)
    header, itemset, _ = map(json.loads, run.stdout.splitlines())
    assert (header["first"], header["last"]) == (3, 9)
    assert sorted(itemset["items"]) == ["a", "temp=21.5"]
    with open_port(board.url) as device:
        assert device.settings().fields == stored.fields
        assert device.status().last == 0


def test_a_board_that_cannot_go_back_to_its_settings_is_pointed_out(cfpmine, board):
    assert "restart it" not in cfpmine("mine", "-", "--port", board.url, stdin="a").stderr
    board.tamper = lambda line: line.replace(b'"settings",', b'"settings","warning":"no room",')
    assert "restart it" in cfpmine("mine", "-", "--port", board.url, stdin="a").stderr


def test_refused_settings_leave_the_board_mining(cfpmine, board):
    with open_port(board.url) as device:
        device.command("a b")
    assert cfpmine("mine", "-", "--port", board.url, "--window", 0, stdin="a").returncode == 2
    with open_port(board.url) as device:
        assert device.status().last == 1


@pytest.mark.parametrize(
    "fault, after, message",
    [
        ("silence", 0, "does not answer"),
        ("silence", 2000, "has been silent for 2 s"),
        ("unplug", 2000, "was unplugged"),
        ("restart", 2000, "restarted"),
    ],
)
def test_a_failing_board_ends_the_command_clearly(
    cfpmine, board, long_lines, fault, after, message
):
    board.fault = lambda received: fault if received > after else None
    run = cfpmine("mine", long_lines, "--port", board.url, "--timeout", 2)
    assert (run.returncode, run.stdout) == (3, "")
    assert message in run.stderr and "Traceback" not in run.stderr


def test_a_port_that_cannot_be_opened_is_named(cfpmine, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for port in (tmp_path / "tty", "nope://", f"socket://127.0.0.1:{unheard.getsockname()[1]}"):
            run = cfpmine("verify", "--port", port)
            assert run.returncode == 3 and f"cannot open {port}" in run.stderr


def test_a_live_board_is_checked_against_its_own_window(cfpmine, board):
    assert "holds no transactions" in cfpmine("verify", "--port", board.url).stderr
    with open_port(board.url) as device:
        device.command("!set window=4\nx\na b\n-\na b c\na")
    run = cfpmine("verify", "--port", board.url)
    assert run.returncode == 0 and "3 itemsets in transactions 2 to 5" in run.stdout
    with open_port(board.url) as device:
        assert device.status().last == 5


def test_a_live_board_that_miscounts_fails(cfpmine, board):
    with open_port(board.url) as device:
        device.command("a b\na b")
    board.tamper = lambda output: output.replace(b'"count":2', b'"count":1')
    run = cfpmine("verify", "--port", board.url)
    assert run.returncode == 1 and "has count 2, not 1" in run.stderr


def test_rts_drops_before_dtr_so_that_closing_does_not_reset_an_esp32(board, monkeypatch):
    """Windows drops DTR first if it is left to close the port with both raised."""
    steps = []
    with open_port(board.url) as device:
        port = device._port
        close = port.close
        monkeypatch.setattr(port, "_update_rts_state", lambda: steps.append(("rts", port.rts)))
        monkeypatch.setattr(port, "_update_dtr_state", lambda: steps.append(("dtr", port.dtr)))
        monkeypatch.setattr(port, "close", lambda: (steps.append("close"), close()))
    assert steps == [("rts", False), ("dtr", False), "close"]


def test_a_report_that_is_abandoned_is_stopped_on_the_board(cfpmine, board):
    """Thirty lines, each of all but one of thirty names, have a billion closed itemsets."""
    lines = "".join(" ".join(f"i{n}" for n in range(30) if n != out) + "\n" for out in range(30))
    options = ["--algorithm", "window", "--support", 1, "--limit", 100]
    run = cfpmine("mine", "-", "--port", board.url, *options, stdin=lines, timeout=60)
    assert run.returncode == 2 and "more than 100 itemsets" in run.stderr
    assert "restart it" not in run.stderr
    with open_port(board.url) as device:
        assert device.status().last == 0


def test_a_board_that_had_to_shorten_its_window_is_not_called_wrong(cfpmine, board):
    lines = "".join(f"a name{n} other{n}\n" for n in range(500))
    with open_port(board.url) as device:
        device.command(f"!set algorithm=window window=500 memory=8k\n{lines}")
        assert device.command("!report")[-1].span < 500
    run = cfpmine("verify", "--port", board.url)
    assert run.returncode == 0, run.stderr
