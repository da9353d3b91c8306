"""`cfpmine watch --mqtt`, as a bridge and as a view of many boards, on a real Mosquitto."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
from cfpmine_host.mqtt import Broker, topics
from cfpmine_host.mqtt.connection import Connection
from cfpmine_host.mqtt.fleet import Fleet
from mosquitto import PASSWORD, broker, free_ports, watch, witness  # noqa: F401
from test_watch import board, terminal  # noqa: F401

# ruff: noqa: F811
HEADER = {"type": "report", "algorithm": "window", "exact": True, "complete": True, "error": 0}
STATUS = dict.fromkeys(["nodes", "used", "memory", "free_heap", "lost", "refused"], 0)
RAISED = {
    "type": "alert",
    "state": "raised",
    "change": "more",
    "at": 9,
    "share": 1,
    "usual": [0, 0],
}


def simulated_board(broker, number, standing=()):
    """Connects as a board would, publishes all that one has, and stays connected."""
    outbox = topics.Outbox(f"pump-{number}", "homeassistant", "1.0", 1)
    outbox.add(STATUS | {"type": "status", "algorithm": "window", "last": 1000 + number})
    outbox.add({"type": "alerts", "standing": list(standing)})
    header = HEADER | {"first": 1, "last": 1000, "min_count": 1}
    line = topics.payload({"items": [f"[red]valve{number}\x1b"], "count": 500}) + b"\n"
    outbox.put(topics.REPORT, topics.report_payload(header, line))
    connection = Connection(Broker(broker.url), 60, outbox.will, outbox.client)
    for letter in iter(outbox.letters().__next__, None):
        connection.publish(*letter)
    return connection


def test_a_board_on_a_port_is_published_over_tls(board, broker, witness, watch, tmp_path):
    capture, page = tmp_path / "run.jsonl", tmp_path / "run.html"
    board.boot("door 温度\n" * 3 + "door\n")
    url = f"mqtts://board:{PASSWORD}@localhost:{broker.secure_port}/hall?ca={broker.ca}"
    options = ["--top", 5, "--record", capture, "--html", page]
    process = watch("--port", board.url, "--mqtt", url, *options)
    report = witness.wait_for("cfpmine/hall/report")
    found = [(sorted(each["items"]), each["count"]) for each in report["itemsets"]]
    assert found == [(["door"], 4), (["door", "温度"], 3)]
    assert witness.wait_for("cfpmine/hall/status")["last"] == 4
    assert witness.wait_for("cfpmine/hall/problem")["standing"] == []
    witness.wait_for("homeassistant/device/cfpmine_hall/config")
    witness.wait_for("cfpmine/hall/availability", "online".__eq__)

    board.unplug()
    witness.wait_for("cfpmine/hall/availability", "offline".__eq__)
    board.boot("tap\n")
    witness.wait_for("cfpmine/hall/availability", "online".__eq__)
    process.send_signal(signal.SIGINT)
    output, _ = process.communicate(timeout=60)
    assert process.returncode == 0, output
    witness.wait_for("cfpmine/hall/availability", "offline".__eq__)
    written = output + capture.read_text("utf-8") + page.read_text("utf-8")
    assert "publishing to localhost" in written and "s3:c" not in written


def test_one_view_follows_200_boards(broker, terminal, command):
    with ExitStack() as stack:
        boards = [stack.enter_context(closing(simulated_board(broker, n))) for n in range(199)]
        terminal.run(command, "watch", "--mqtt", broker.url, "--interval", 0.1)
        terminal.wait_for("199 boards: 0 with alerts, 0 offline", "1,010", "50.0%")
        standing = [RAISED | {"items": ["leak"]}]
        stack.enter_context(closing(simulated_board(broker, 199, standing)))
        boards[150].close()
        screen = terminal.wait_for("200 boards: 1 with alerts, 1 offline", "Ctrl-C")
        rows = [line.split() for line in screen.splitlines() if line.startswith("pump-")]
        assert [row[:3] for row in rows[:3]] == [
            ["pump-199", "online", "1,199"],
            ["pump-150", "offline", "1,150"],
            ["pump-0", "online", "1,000"],
        ]
        assert "leak" in " ".join(rows[0]) and rows[2][-1] == '"[red]valve0\\u001b"'
        assert screen.startswith("cfpmine") and f"{200 - len(rows)} more do not fit" in screen

        broker.kill()
        terminal.wait_for("not connected")
        broker.start()
        stack.enter_context(closing(simulated_board(broker, 7)))
        terminal.wait_for("200 boards: 1 with alerts, 199 offline")


def test_a_named_board_is_shown_in_full(broker, terminal, command):
    terminal.run(command, "watch", "--mqtt", f"{broker.url}/pump-3", "--interval", 0.1)
    terminal.wait_for("no board of this name")
    with closing(simulated_board(broker, 3, [RAISED | {"items": ["leak"]}])):
        assert "not connected" not in terminal.wait_for("1,003", "valve3", "leak")
    terminal.wait_for("not connected", "offline")


def test_what_is_not_a_boards_message_is_ignored():
    fleet = Fleet(Broker("mqtt://127.0.0.1"))
    report = HEADER | {"first": 1, "last": 0, "min_count": 1}
    itemsets = [[{"items": ["a"], "count": 1}], [{"items": [1], "count": 0}], 5, [5], "a"]
    payloads = [b"", b"\xff", b"!reset", b"[]", b"1", b"{}", b"[" * 100_000, b'{"type":"status"}']
    payloads += [json.dumps(report | {"itemsets": each}).encode() for each in itemsets]
    payloads += [b'{"type":"alerts","standing":[1]}']
    for kind in "status", "report", "problem", "alert", "other":
        for payload in payloads:
            fleet.add(f"cfpmine/a/{kind}", payload)
    assert fleet.boards == {}
    fleet.add("cfpmine/a/availability", b"online")
    assert fleet.boards["a"].is_online
    fleet.add("cfpmine/a/availability", b"")
    assert fleet.boards == {}


def test_a_broker_that_cannot_be_used_is_an_error_with_its_cause(cfpmine, broker):
    secure = f"{broker.secure_port}?ca={broker.ca}"
    causes = {
        f"mqtt://board:hunter2@127.0.0.1:{free_ports(1)[0]}": "Connection refused",
        f"mqtts://board:hunter2@localhost:{secure}": "check the user and the password",
        f"mqtts://board@127.0.0.1:{secure}": "mismatch",
        f"mqtts://board@localhost:{broker.secure_port}": "certificate verify failed",
    }
    for url, cause in causes.items():
        done = cfpmine("watch", "--mqtt", url, env=os.environ | {"CFPMINE_MQTT_PASSWORD": PASSWORD})
        assert done.returncode == 3 and cause in done.stderr
        assert "hunter2" not in done.stdout + done.stderr


def test_a_summary_is_published_with_a_password_from_the_environment(
    board, broker, witness, watch, monkeypatch, tmp_path
):
    monkeypatch.setenv("CFPMINE_MQTT_PASSWORD", PASSWORD)
    board.boot("door lamp\n" * 40 + "tap\n" * 60)
    url = f"mqtts://board@localhost:{broker.secure_port}/hall?ca={broker.ca}"
    watch("--port", board.url, "--mqtt", url, "--record", tmp_path / "run.jsonl")
    assert witness.wait_for("cfpmine/hall/report")["itemsets"][0]["expected"] == 16


@pytest.mark.parametrize(
    "words",
    [
        "watch mqtt://me:hunter2@127.0.0.1",
        "watch --port mqtt://me:hunter2@127.0.0.1",
        "watch --mqt=mqtt://me:hunter2@127.0.0.1:x",
        "watch --mqtt mqtt://me:my hunter2@127.0.0.1",
        "watch --mqtt mqtt://me:hunter2@127.0.0.1 --top 3",
        "watch --mqtt mqtt://me:hunter2@127.0.0.1 --html page.html",
        "wach wifi=home:hunter2",
        "mqtt://me:hunter2\\@127.0.0.1",
        "mine mqtt://me:hunter2@127.0.0.1",
        "flash --board pico wifi=home:hunter2",
        "flash --board pico --set wifi=home:my hunter2",
        "flash --board pico --set mqtt://me:hunter2@127.0.0.1",
    ],
)
def test_a_mistyped_command_does_not_show_the_password(cfpmine, words):
    done = cfpmine(*words.split())
    assert done.returncode == 2 and "hunter2" not in done.stdout + done.stderr


def test_watching_a_port_does_not_load_paho():
    check = "import sys, cfpmine_host.commands.watch; sys.exit('paho' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
