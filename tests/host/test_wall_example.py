"""examples/on_a_wall.py on the Unix port, with simulated switches and a real Mosquitto."""

import json
from pathlib import Path

from mosquitto import UMQTT, boot, broker, wait_until, witness  # noqa: F401

# ruff: noqa: F811
ROOT = Path(__file__).resolve().parents[2]

# While `minutes` has entries, each of the loop's turns takes a minute, with those pins closed.
PROGRAM = """
import wifi_board
from cfpmine.board import loop, settings, unix

minutes = wifi_board.minutes = []

class Pin:
    IN = PULL_UP = 0
    def __init__(self, number, *modes): self.number = number
    def value(self): return not (minutes and self.number in minutes[0])

class Watchdog:
    def __init__(self, timeout): pass
    def feed(self): pass

class Terminal(unix.Pipe):
    def read(self, chunk, timeout):
        if not minutes:
            return super().read(chunk, timeout)
        if timeout:
            minutes.pop(0)
            wifi_board.clock.sleep_ms(60_000)
        return 0

wifi_board.machine.Pin, wifi_board.machine.WDT, loop.Terminal = Pin, Watchdog, Terminal
import on_a_wall
on_a_wall.Store = lambda: settings.Store(".")
on_a_wall.main()
"""
USUAL = [(10, 11), (), ()]  # The pump runs every third minute, and water flows.
LEAKING = [(10, 12)] * 3


def live(board, three_minutes, hours):
    """Returns the minutes that have been mined."""
    board.type(f"!do minutes += {three_minutes} * {20 * hours}")
    return board.type("!status")["last"]


def once_connected(board, condition):
    """Hours at such a pace time the connection out. `!reload` ends the pause before a retry."""
    board.type("!reload")
    wait_until(lambda: board.type("!do clock.sleep_ms(5)") and condition(), lambda: board.lines)


def test_it_learns_a_day_alerts_and_outlives_a_power_cut(boot, broker, witness, tmp_path):
    settings = {"wifi": "my%20home:p=ss%20word", "mqtt": f"{broker.url}/cellar"}
    (tmp_path / "cfpmine.json").write_text(json.dumps({"version": 1, "settings": settings}))
    (program := tmp_path / "main.py").write_text(PROGRAM)
    folders = UMQTT, ROOT / "tests/firmware", ROOT / "tests/host", ROOT / "examples"

    def power_up():
        return boot("0", "0", program=program, path=":".join(map(str, folders)), cwd=tmp_path)

    def latest(kind):
        return (witness.all(f"cfpmine/cellar/{kind}") or [{}])[-1]

    board = power_up()
    assert live(board, USUAL, 25) == 1500 and not board.said(type="alert")
    assert live(board, LEAKING, 1) == 1560
    once_connected(board, lambda: latest("problem").get("standing"))
    assert any("leak" in alert["items"] for alert in witness.all("cfpmine/cellar/alert"))
    standing = board.type("!baseline alerts")["standing"]
    board.kill()
    witness.wait_for("cfpmine/cellar/availability", "offline".__eq__)

    witness.heard.clear()
    board = power_up()
    assert board.wait_for(event="restored")["at"] == 1560
    once_connected(board, lambda: latest("report"))
    report = latest("report")
    assert (report["first"], report["last"], report["exact"]) == (121, 1560, True)
    counts = {" ".join(sorted(each["items"])): each["count"] for each in report["itemsets"]}
    assert counts == {"flow pump": 460, "leak pump": 60}
    assert latest("problem")["standing"] == standing
    live(board, USUAL, 4)
    once_connected(board, lambda: latest("problem")["standing"] == [])
