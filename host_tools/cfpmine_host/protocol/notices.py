"""All that the firmware says besides reports: alerts, events, failures and replies to commands."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Self, TypeVar

from cfpmine_host.protocol.fields import Fields, amount, moment, names, typed

_LEVEL = "level."
T = TypeVar("T")


class Notice:
    """One line. It is a plain Notice if its type is unknown to us, or its keys are spoilt."""

    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        """As they were sent, so that a capture keeps what we do not understand."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.fields})"

    def timed(self, time: datetime | None) -> Self:
        return type(self)({**self.fields, "time": time.isoformat()}) if time else self

    def _get(self, name: str, kind: type[T]) -> T:
        return typed(self.fields.get(name), kind)

    def _optional(self, name: str, kind: type[T]) -> T | None:
        return self._get(name, kind) if name in self.fields else None


class Event(Notice):
    """Something that the miner did after transaction `at`. Each kind has its own figures."""

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self.kind = self._get("event", str)
        self.at = self._optional("at", int)
        self.time = moment(fields.get("time"))
        self.reason = self._optional("reason", str)
        self.algorithm = self._optional("algorithm", str)
        self.held = bool(fields.get("held"))
        self.transactions = self._optional("transactions", int)
        self.lines = self._optional("lines", int)
        unit = "bytes" if self.kind == "resize" else "nodes"
        self.before = self._optional(f"{unit}_before", int)
        self.after = self._optional(f"{unit}_after", int)


class Alert(Notice):
    """At transaction `at`, `items` became `more` or `less` common than usual, or ceased to be."""

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self.state, self.change = self._get("state", str), self._get("change", str)
        if self.state not in ("raised", "cleared") or self.change not in ("more", "less"):
            raise ValueError("no such state or change")
        self.raised = self.state == "raised"
        self.items = names(fields.get("items"))
        self.subject = frozenset(self.items), self.change  # the same when it is cleared
        self.at = self._get("at", int)
        self.time = moment(fields.get("time"))
        self.recent = self._optional("recent", int)
        if self.recent is not None and self.recent < 1:
            raise ValueError("no recent transactions")
        self.share: float | None = None
        self.usual: tuple[float, float] | None = None
        if self.raised:
            least, most = map(amount, self._get("usual", list))
            self.share, self.usual = amount(fields.get("share")), (least, most)

    def renamed(self, rename: Callable[[str], str]) -> "Alert":
        return Alert({**self.fields, "items": sorted(map(rename, self.items))})


class Standing(Notice):
    """All the alerts that have been raised and not cleared."""

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self.alerts = [Alert(typed(each, dict)) for each in self._get("standing", list)]


class Failure(Notice):
    """A line of the type `error`."""

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self.kind = self._get("error", str)
        self.message = self._get("message", str)
        self.at = self._optional("at", int)


class Status(Notice):
    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self.algorithm = self._get("algorithm", str)
        self.last = self._get("last", int)
        self.nodes = self._get("nodes", int)
        self.used = self._get("used", int)
        self.memory = self._get("memory", int)
        self.free_heap = self._get("free_heap", int)
        self.lost = self._get("lost", int)
        self.refused = self._get("refused", int)
        self.warning = self._optional("warning", str)


class InForce(Notice):
    """The settings in force."""

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self.algorithm = self._get("algorithm", str)
        self.window = self._get("window", int)
        self.memory = self._get("memory", int)
        self.support = self._get("support", str)
        self.step = float(fields.get("step", 0))
        self.uart = self._get("uart", int)
        self.rx = self._get("rx", int)
        self.baud = self._get("baud", int)
        self.warning = self._optional("warning", str)
        self.levels: Mapping[str, str] = {
            key.removeprefix(_LEVEL): self._get(key, str)
            for key in fields
            if key.startswith(_LEVEL)
        }


class Sync(Notice):
    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self.token = self._get("token", str)


class Ack(Notice):
    """The firmware has read an ENQ."""


_TYPES = {
    "alert": Alert,
    "alerts": Standing,
    "event": Event,
    "error": Failure,
    "status": Status,
    "settings": InForce,
    "sync": Sync,
    "ack": Ack,
}


def notice(fields: Fields) -> Notice:
    try:
        return _TYPES.get(fields["type"], Notice)(fields)
    except (TypeError, ValueError):
        return Notice(fields)
