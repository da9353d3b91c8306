"""A board that does not use its baseline raises no alerts, so every view of it has to say so."""

import json
from contextlib import closing

import pytest
from board_on_a_socket import BoardOnASocket
from cfpmine_host.cli import main
from cfpmine_host.commands import flash
from cfpmine_host.device import open_port
from cfpmine_host.mqtt import Broker
from cfpmine_host.mqtt.fleet import Fleet
from cfpmine_host.output.live import LiveView
from cfpmine_host.output.overview import Overview
from cfpmine_host.protocol import Status
from reports import report_of, save
from rich.console import Console

ADVICE = "no alerts until `cfpmine flash` is given --baseline again"
SOUND = {"type": "status", "algorithm": "window", "last": 100}
SOUND |= dict.fromkeys(["nodes", "used", "memory", "free_heap", "lost", "refused"], 1)
WARNED = SOUND | {"warning": "baseline not used: [red]<b>\x1b[2J"}
SHOWN = "baseline not used: [red]<b>\\u001b[2J"


@pytest.fixture
def board(micropython):
    with closing(BoardOnASocket(micropython)) as board:
        yield board


@pytest.fixture
def store(board, monkeypatch, capsys):
    """Run `flash` on a board that has the firmware already, and return its standard error."""
    monkeypatch.setattr(flash, "_flash", lambda *_: None)

    def run(*words):
        assert main(["flash", "--board=pico", "--port", board.url, *map(str, words)]) == 0
        return capsys.readouterr().err

    return run


@pytest.fixture
def with_baseline(board):
    with open_port(board.url, 10) as device:
        device.command("!set input=readings level.flow=10,20")
        device.command("flow=15\n" * 200 + "!baseline")


def screen(view):
    console = Console(width=200, height=30)
    with console.capture() as capture:
        console.print(view)
    return capture.get()


def test_flash_says_that_other_levels_have_cost_the_baseline(with_baseline, store, tmp_path):
    (log := tmp_path / "log.txt").write_text("".join(f"flow={n}\n" for n in range(100)))
    said = store("--levels-from", log)
    assert said.count("Warning: baseline not used") == 1 and ADVICE in said


def test_flash_is_silent_about_a_baseline_that_its_last_line_restores(
    with_baseline, store, tmp_path
):
    (log := tmp_path / "log.txt").write_text("".join(f"flow={n}\n" for n in range(100)))
    assert "Warning" not in store("--levels-from", log, "--set", "level.flow=10,20")


def test_flash_and_a_replay_pass_on_the_warning_of_a_reply(board, store, cfpmine):
    board.tamper = lambda line: line.replace(
        b'"type":"settings"', b'"type":"settings","warning":"baseline not used: damaged"'
    )
    assert ADVICE in store()
    assert ADVICE in cfpmine("mine", "-", "--port", board.url, stdin="a\n").stderr


def test_the_live_view_shows_a_warning_as_text_until_it_ends():
    view = LiveView("board")
    view.add(Status(WARNED))
    assert SHOWN in screen(view) and ADVICE in screen(view)
    view.add(Status(SOUND))
    assert "Warning" not in screen(view)


def test_the_fleet_counts_warnings_and_puts_them_before_sound_boards():
    fleet = Fleet(Broker("mqtt://127.0.0.1"))
    for name, status in ("attic", SOUND), ("cellar", WARNED):
        fleet.add(f"cfpmine/{name}/status", json.dumps(status).encode())
    shown = screen(Overview(fleet))
    assert "1 with a warning" in shown and shown.index(SHOWN) < shown.index("attic")


def test_a_captures_warning_is_noted_once_and_is_text_on_the_page(cfpmine, tmp_path):
    capture = save(tmp_path / "capture", WARNED, report_of([(["a"], 5)]), WARNED)
    done = cfpmine("show", capture, "--html", tmp_path / "page.html")
    assert done.stderr.count(SHOWN) == 1
    health = (tmp_path / "page.html").read_text("utf-8").partition('id="health"')[2]
    assert SHOWN.replace("<b>", "&lt;b&gt;") in health
