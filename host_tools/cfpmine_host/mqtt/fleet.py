"""What the boards on a broker say. Anyone may publish there, so whatever is amiss is ignored."""

import json
import time
from contextlib import closing
from dataclasses import dataclass, field

from cfpmine_host.errors import DeviceError
from cfpmine_host.following import RETRY_SECONDS, Polls
from cfpmine_host.mqtt import Broker, topics
from cfpmine_host.mqtt.connection import Connection
from cfpmine_host.protocol import Alert, Message, Report, Standing, Status, assemble, decode

_FIRST_SECONDS = 0.2  # for what the broker has retained


@dataclass
class Member:
    """A board, as it last described itself."""

    is_online: bool = False
    status: Status | None = None
    report: Report | None = None
    standing: list[Alert] = field(default_factory=list)

    @property
    def warning(self) -> str | None:
        return self.status.warning if self.status else None


class Fleet:
    def __init__(self, broker: Broker) -> None:
        self.broker = broker
        self.boards: dict[str, Member] = {}
        self.link_error = "calling the broker"
        """Why the broker cannot be heard just now, if it cannot."""
        self._said: list[Message] = []

    def follow(self, timeout: float, interval: float) -> Polls:
        """Keep up to date for ever, and give what was said in each interval.

        The reason for silence that comes with it is of the board that the URL names.
        Only a broker that has never answered is a failure, for the URL may be mistyped.
        """
        answered = False
        while True:
            try:
                with closing(Connection(self.broker, timeout)) as connection:
                    answered, self.link_error = True, ""
                    for board in self.boards.values():
                        board.is_online = False  # until the broker says so again
                    connection.subscribe(topics.topic(self.broker.name or "+", "+"), self.add)
                    connection.listen(_FIRST_SECONDS)
                    while True:
                        yield self._news()
                        connection.listen(interval)
            except DeviceError as error:
                if not answered:
                    raise
                self.link_error = str(error)
                yield self._news()
                time.sleep(RETRY_SECONDS)

    def add(self, topic: str, payload: bytes) -> None:
        _, name, kind = topic.split("/")
        if kind == topics.AVAILABILITY:
            if payload:
                self._board(name).is_online = payload == topics.ONLINE
            else:  # someone has deleted it
                self.boards.pop(name, None)
            return
        for message in _messages(payload):
            match kind, message:
                case topics.STATUS, Status():
                    self._board(name).status = message
                case topics.REPORT, Report() if message.is_plausible():
                    self._board(name).report = message
                case topics.PROBLEM, Standing():
                    self._board(name).standing = message.alerts
                case topics.ALERT, Alert():
                    pass
                case _:
                    continue
            self._said.append(message)

    def _board(self, name: str) -> Member:
        return self.boards.setdefault(name, Member())

    def _news(self) -> tuple[list[Message], str]:
        said, self._said = self._said, []
        board = self.boards.get(self.broker.name)
        silence = "offline" if board else "no board of this name is on the broker"
        return said, self.link_error or ("" if board and board.is_online else silence)


def _messages(payload: bytes) -> list[Message]:
    """A payload is turned back into the console's lines, and checked as those are."""
    try:
        fields = json.loads(payload)
        itemsets = [{"type": "itemset", **each} for each in fields.pop("itemsets", [])]
        lines = [fields, *itemsets, {"type": "end", "itemsets": len(itemsets)}]
        return list(assemble(decode([b"\n".join(map(topics.payload, lines))])))
    except (ValueError, TypeError, AttributeError, RecursionError):
        return []
