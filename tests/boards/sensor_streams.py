"""Simulated sensor lines, and the steps of sending them to a board and checking its reports."""

import random

from cfpmine_host.protocol import Notice, Report
from cfpmine_host.verifier import Verifier


def simulated(length, sensors=12, active=0.3):
    """Transactions in which each sensor is active by chance. The same on every call."""
    chance = random.Random(7).random
    return [
        tuple(f"s{sensor}" for sensor in range(sensors) if chance() < active) or ("idle",)
        for _ in range(length)
    ]


def on_wire(transactions):
    return "".join(" ".join(names) + "\n" for names in transactions).encode()


def settle(board, device):
    """All that the board says until its miner stands still, and its status then."""
    said, last = [], None
    while True:
        board.wait(0.3)
        said += device.command("!status")
        status = of_type(said, "status")[-1]
        if status["last"] == last:
            return said, status
        last = status["last"]


def of_type(messages, kind):
    return [m.fields for m in messages if isinstance(m, Notice) and m.fields["type"] == kind]


def verified_reports(messages, transactions):
    """The reports among `messages`. Raises if the host's verifier finds one wrong."""
    verifier = Verifier(lambda: iter(transactions))
    reports = [message for message in messages if isinstance(message, Report)]
    for report in reports:
        verifier.check(report)
    return reports
