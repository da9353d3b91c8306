"""With the broker frozen, killed and restarted, no sensor line and no alert is lost."""

import itertools

import pytest
from cfpmine_host.capture import read_capture
from cfpmine_host.protocol import Status
from mosquitto import boot, broker, wait_until, watch, witness  # noqa: F401
from test_watch import board  # noqa: F401

# ruff: noqa: F811
# A spell is under 4 KiB, so that a pipe never mixes it with a command.
HEALTHY = "a b\n" * 900
FAULTY = "a c\n" * 30
LEARNING = f"{HEALTHY}!baseline\n"


@pytest.fixture
def on_wifi(boot, broker):
    board = boot(f"mqtt={broker.url}/pump")
    board.type(LEARNING)
    return lambda lines, total: board.type(f"{lines}!status")["last"] == total


@pytest.fixture
def on_a_port(board, broker, watch, tmp_path):
    capture = tmp_path / "run.jsonl"
    board.boot(LEARNING)
    watch("--port", board.url, "--mqtt", f"{broker.url}/pump", "--record", capture)

    def has_mined(lines, total):
        board.sense(lines)
        return wait_until(
            lambda: any(
                isinstance(each, Status) and each.last == total for each in read_capture(capture)
            )
        )

    return has_mined


@pytest.mark.parametrize("publisher", ["on_wifi", "on_a_port"])
def test_no_line_and_no_alert_is_lost(publisher, request, boot, broker, witness):
    has_mined = request.getfixturevalue(publisher)
    witness.wait_for("cfpmine/pump/report")
    broker.save()
    lines, expected = "", []
    for step in broker.freeze, broker.thaw, broker.freeze, broker.kill, broker.start:
        step()
        spell = FAULTY if step == broker.start else FAULTY + HEALTHY
        lines += spell
        assert has_mined(spell, (HEALTHY + lines).count("\n"))
        before, expected = expected, undisturbed(boot, lines)
        assert len(expected) > len(before)
        if step in (broker.thaw, broker.start):
            drained(witness, expected)
    raised = [*itertools.takewhile(lambda alert: alert["state"] == "raised", expected[::-1])]
    assert raised
    witness.wait_for(
        "cfpmine/pump/problem", lambda now: in_order(now["standing"]) == in_order(raised)
    )


def in_order(alerts):
    return sorted(alerts, key=lambda alert: (alert["items"], alert["change"]))


def undisturbed(boot, lines):
    board = boot()
    board.type(LEARNING + lines)
    return board.said(type="alert")


def drained(witness, expected):
    """One that was under way when the connection broke may come twice."""
    witness.wait_for("cfpmine/pump/alert", expected[-1].__eq__)
    assert [alert for alert, _ in itertools.groupby(witness.all("cfpmine/pump/alert"))] == expected
