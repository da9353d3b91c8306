"""Publish for a board that has no network of its own."""

import re
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version

from cfpmine_host.errors import CommandError, DeviceError
from cfpmine_host.following import RETRY_SECONDS, Polls, for_people
from cfpmine_host.mqtt import Broker, topics
from cfpmine_host.mqtt.connection import Connection
from cfpmine_host.output.formats import as_json_lines
from cfpmine_host.output.table import best_first
from cfpmine_host.output.words import counted
from cfpmine_host.protocol import Message, Notice, Report, Status
from cfpmine_host.protocol.notices import notice

_MOST_ALERTS = 100_000
_PARTING_SECONDS = 3


def bridged(polls: Polls, broker: Broker, port: str, timeout: float) -> Polls:
    """The same polls, published as they pass, and with the news of the connection among them."""
    with closing(polls), closing(_Bridge(broker, port, timeout)) as bridge:
        for messages, link_error in polls:
            news = bridge.pass_on(for_people(messages), is_online=not link_error)
            yield [*messages, *news], link_error


class _Bridge:
    """A thread talks to the broker, so that a slow one never keeps us from hearing the board.

    Only a broker that has never answered is a failure, for the URL may be mistyped.
    """

    def __init__(self, broker: Broker, port: str, timeout: float) -> None:
        name = broker.name or _default_name(port)
        self._broker, self._timeout = broker, timeout
        self._outbox = topics.Outbox(name, broker.discovery, version("cfpmine"), _MOST_ALERTS)
        self._outbox.put(topics.AVAILABILITY, topics.OFFLINE)
        self._lock = threading.Lock()  # of the outbox and the news
        self._news: list[Notice] = []
        self._held: dict[type, Report | Status] = {}  # until the period is over
        self._due_at = 0.0
        self._is_closing = False
        self._thread = threading.Thread(target=self._run, args=[self._connect()], daemon=True)
        self._thread.start()

    def pass_on(self, messages: Iterable[Message], is_online: bool) -> list[Notice]:
        """Take what the board has said, and return what has happened to the connection."""
        with self._lock:
            for message in messages:
                if isinstance(message, Report | Status):
                    self._held[type(message)] = message
                else:
                    self._outbox.add(message.fields)
            if self._held and time.monotonic() >= self._due_at:
                self._release()
            self._outbox.put(topics.AVAILABILITY, topics.ONLINE if is_online else topics.OFFLINE)
            news, self._news = self._news, []
        return news

    def close(self) -> None:
        with self._lock:
            self._release()
            self._is_closing = True
        self._thread.join(_PARTING_SECONDS)
        if left := len(self._outbox.alerts) + self._outbox.dropped:
            raise DeviceError(f"{counted(left, 'alert')} may not have reached {self._broker}")

    def _release(self) -> None:
        self._due_at = time.monotonic() + self._broker.period
        while self._held:
            _, message = self._held.popitem()
            if isinstance(message, Report):
                self._outbox.put(topics.REPORT, _report_payload(message))
            else:
                self._outbox.add(message.fields)

    def _connect(self) -> Connection:
        outbox = self._outbox
        connection = Connection(self._broker, self._timeout, outbox.will, outbox.client)
        self._note(topics.connected(self._broker, outbox.name))
        return connection

    def _run(self, connection: Connection | None) -> None:
        told = ""
        while True:
            try:
                with closing(connection or self._connect()) as connection:
                    told = ""
                    return self._publish(connection)
            except CommandError as error:
                if str(error) != told:  # A fault that persists is told once.
                    told = str(error)
                    self._note({"type": "error", "error": "mqtt", "message": told})
                if self._is_closing:
                    return
            connection = None
            time.sleep(RETRY_SECONDS)

    def _publish(self, connection: Connection) -> None:
        """Returns when we are closing and all has been sent."""
        letters = self._outbox.letters()
        while True:
            with self._lock:
                letter, is_closing = next(letters), self._is_closing
            if letter:
                connection.publish(*letter)
            elif is_closing:
                return
            else:
                connection.listen()

    def _note(self, fields: dict[str, str]) -> None:
        with self._lock:
            self._news.append(notice(fields))


def _default_name(port: str) -> str:
    """Such as attic-ttyACM0, since other computers have a ttyACM0 too."""
    place = f"{socket.gethostname().partition('.')[0]}-{port.rpartition('/')[2]}"
    return re.sub(r"[^A-Za-z0-9_]+", "-", place)


def _report_payload(report: Report) -> bytes:
    lines = as_json_lines(replace(report, itemsets=best_first(report)))
    _, *itemsets, _ = lines.splitlines(keepends=True)
    return topics.report_payload(report.header(), b"".join(itemsets))
