"""Ask a board on a port for its news, again and again."""

import time
from collections.abc import Generator, Iterator
from typing import NamedTuple

from cfpmine_host.device import Device, open_port
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.mqtt import topics
from cfpmine_host.output.words import too_few
from cfpmine_host.protocol import (
    Alert,
    Event,
    Failure,
    InForce,
    Message,
    Notice,
    Question,
    Report,
    Standing,
    Status,
)

Polls = Generator[tuple[list[Message], str], None, None]
"""Again and again: what a board has said, and why it cannot be heard, if it cannot."""

RETRY_SECONDS = 0.5


class Questions(NamedTuple):
    first: Question
    top: Question | None = None  # for when the first brings no summary
    always_top: bool = False  # for a capture, from whose last report `rules` works


def for_people(messages: list[Message]) -> list[Message]:
    """Where there is a summary, no other report takes its place."""
    if not _has_summary(messages):
        return messages
    return [each for each in messages if not isinstance(each, Report) or each.summary]


def follow(port: str, timeout: float, questions: Questions, interval: float) -> Polls:
    """What the board says, or why it says nothing, for ever.

    Only a board that has never answered is a failure, for the port may be mistyped.
    """
    answered = False
    while True:
        try:
            with open_port(port, timeout) as board:
                answered = True
                for messages in _poll(board, questions, interval):
                    yield messages, ""
        except DeviceError as error:
            if not answered:
                raise
            yield [], str(error)
            time.sleep(RETRY_SECONDS)


def _poll(board: Device, questions: Questions, interval: float) -> Iterator[list[Message]]:
    """A report costs the board time, so it is asked for only when something has happened."""
    reported_at, knows_alerts = None, False
    while True:
        messages = board.command("!status")
        at = [message.last for message in messages if isinstance(message, Status)]
        if at != reported_at or sum(isinstance(message, Notice) for message in messages) > 1:
            messages += _answers(board, questions)
            reported_at = at
        if not knows_alerts or any(isinstance(message, Alert | Event) for message in messages):
            messages += _standing(board)
            knows_alerts = isinstance(messages[-1], Standing)
        yield messages
        time.sleep(interval)


def _answers(board: Device, questions: Questions) -> list[Message]:
    try:
        said = board.command(questions.first.command())
    except InputError:  # Older firmware has no summaries.
        if not questions.top:
            raise
        said = []
    if questions.top and (questions.always_top or not _has_summary(said)):
        said = [each for each in said if not (isinstance(each, Failure) and each.kind == "inexact")]
        said += board.command(questions.top.command())
    return said


def _standing(board: Device) -> list[Message]:
    """Asking loads code on the board, so one that has no baseline is not asked."""
    said = board.command("!set")
    others = [message for message in said if not isinstance(message, InForce)]
    if any(isinstance(each, InForce) and each.fields.get("baseline") for each in said):
        return others + board.command("!baseline alerts")
    return [*others, Standing(topics.problem([]))]


def _has_summary(messages: list[Message]) -> bool:
    return any(isinstance(each, Report) and each.summary and not too_few(each) for each in messages)
