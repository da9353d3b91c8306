"""What MQTT costs a board's loop, and how soon `watch` has read a fleet. It needs Mosquitto."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from shutil import which

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.errors import DeviceError
from cfpmine_host.mqtt import Broker, topics
from cfpmine_host.mqtt.connection import Connection
from cfpmine_host.mqtt.fleet import Fleet

from .bench import Bench
from .page import Region, Row, table
from .runs import ROOT, micropython, script

_TURNS = 3000
_TIMEOUT = 10
_ITEMSETS = 20


def measure(bench: Bench) -> Iterator[Region]:
    if not (program := which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin")):
        print("Skipping mqtt: Mosquitto is not installed.", file=sys.stderr)
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"mqtt://127.0.0.1:{port}"
    # With no configuration it listens on loopback only.
    with subprocess.Popen([program, "-p", str(port)], stderr=subprocess.DEVNULL) as process:
        try:
            yield "mqtt-fleet", table(_fleet(Broker(url), boards) for boards in (200, 2000))
            rows = [_turns(url, "Answering")]
            process.send_signal(signal.SIGSTOP)
            rows.append(_turns(url, "Frozen"))
        finally:
            process.kill()
    yield "mqtt-turns", table([*rows, _turns(url, "Dead")])


def _turns(url: str, state: str) -> Row:
    program = script("publishing.turns", url=f"{url}/bench?period=1", count=_TURNS)
    path = f"{ROOT}:{FIRMWARE}:{sys.prefix}/micropython-lib"
    printed = subprocess.check_output(
        [micropython(), "-c", program], env=os.environ | {"MICROPYPATH": path}
    )
    figures = json.loads(printed.splitlines()[-1])
    return {
        "Broker": state,
        "Median step, µs": figures["median"],
        "Longest step, µs": figures["longest"],
        "Alerts still waiting": figures["waiting_alerts"],
    }


def _fleet(broker: Broker, boards: int) -> Row:
    with closing(_once_listening(broker)) as connection:
        for number in range(boards):
            for letter in iter(_simulated(number).letters().__next__, None):
                connection.publish(*letter)
    fleet, start = Fleet(broker), time.process_time()
    deadline = time.monotonic() + _TIMEOUT
    for _ in fleet.follow(_TIMEOUT, 0.01):
        if sum(bool(each.report and each.is_online) for each in fleet.boards.values()) == boards:
            break
        assert time.monotonic() < deadline, "some boards never appeared"
    return {
        "Simulated boards": boards,
        "Processor time to read them, s": time.process_time() - start,
    }


def _once_listening(broker: Broker) -> Connection:
    for _ in range(100):
        with suppress(DeviceError):
            return Connection(broker, _TIMEOUT)
        time.sleep(0.1)
    raise SystemExit("Mosquitto did not start.")


def _simulated(number: int) -> topics.Outbox:
    outbox = topics.Outbox(f"pump-{number}", "", "", 1)
    figures = "nodes used memory free_heap lost refused first last min_count error".split()
    fields = dict.fromkeys(figures, 1) | {"algorithm": "window", "exact": True, "complete": True}
    outbox.add(fields | {"type": "status"})
    outbox.add(topics.problem([]))
    itemset = topics.payload({"items": ["flow=low", "pump", "valve"], "count": 1}) + b"\n"
    report = topics.report_payload(fields | {"type": "report"}, itemset * _ITEMSETS)
    outbox.put(topics.REPORT, report)
    return outbox
