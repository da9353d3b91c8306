"""The console's language as values: questions to ask, and reports and notices in answer."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cfpmine_host.errors import InputError

Notice = dict[str, Any]
"""An event, status, error or reply, just as the firmware sent it."""


@dataclass(frozen=True)
class Question:
    """What to ask of a report. The support is as typed: "20", "10%" or "0.1"."""

    support: str
    exact: bool = False
    top: int = 0
    min_size: int = 1
    containing: tuple[str, ...] = ()

    def command(self, wire_name: Callable[[str], str] = str) -> str:
        words = ["!report", self.support, f"top={self.top}", f"min_size={self.min_size}"]
        words += [f"containing={wire_name(name)}" for name in self.containing]
        return " ".join([*words, "exact"] if self.exact else words)


@dataclass(frozen=True, slots=True)
class Itemset:
    """The true support lies in count..count_max; the two are equal in an exact report."""

    items: tuple[str, ...]
    count: int
    count_max: int


@dataclass(frozen=True)
class Report:
    """One answer. `transactions` is the held window, oldest first, if that was asked for."""

    header: Notice
    itemsets: list[Itemset]
    transactions: list[tuple[str, ...]] = field(default_factory=list)

    @property
    def algorithm(self) -> str:
        return str(self.header["algorithm"])

    @property
    def exact(self) -> bool:
        return bool(self.header["exact"])

    @property
    def complete(self) -> bool:
        return bool(self.header["complete"])

    @property
    def first(self) -> int:
        return int(self.header["first"])

    @property
    def last(self) -> int:
        return int(self.header["last"])

    @property
    def span(self) -> int:
        """How many transactions the report covers."""
        return self.last - self.first + 1

    @property
    def min_count(self) -> int:
        return int(self.header["min_count"])

    @property
    def error(self) -> int:
        return int(self.header["error"])

    @property
    def window(self) -> bool:
        """Whether the miner still held its window."""
        return bool(self.header.get("window", self.exact))

    @property
    def lost(self) -> int:
        return int(self.header.get("lost", 0))

    @property
    def top(self) -> int:
        return int(self.header.get("top", 0))

    @property
    def min_size(self) -> int:
        return int(self.header.get("min_size", 1))

    @property
    def containing(self) -> tuple[str, ...]:
        return tuple(map(str, self.header.get("containing", ())))

    def renamed(self, rename: Callable[[str], str]) -> "Report":
        """The same report, with every name passed through `rename`."""
        header = dict(self.header)
        if self.containing:
            header["containing"] = list(map(rename, self.containing))
        return Report(
            header,
            [Itemset(tuple(map(rename, i.items)), i.count, i.count_max) for i in self.itemsets],
            [tuple(map(rename, names)) for names in self.transactions],
        )


Message = Report | Notice

BROKEN_REPORT = "broken-report"
"""The `error` of the notice that stands in for a report of which some lines never arrived."""

_OPTIONAL_FIELDS: Notice = {"lost": 0, "top": 0, "min_size": 1, "containing": []}
_FIELD_TYPES: dict[str, type] = {
    "algorithm": str,
    "containing": list,
    **dict.fromkeys(["exact", "complete"], bool),
    **dict.fromkeys(["first", "last", "min_count", "error", "lost", "top", "min_size"], int),
}


def decode(lines: Iterable[bytes]) -> Iterator[Notice]:
    """The protocol's objects among `lines`; a console also carries boot messages and noise."""
    for line in lines:
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(value, dict) and isinstance(value.get("type"), str):
            yield value


def assemble(objects: Iterable[Notice]) -> Iterator[Message]:
    """Gather each report's lines into a Report, and pass everything else on.

    A report that arrives in part becomes a BROKEN_REPORT error, never a shorter answer.
    The tail of a report that began before we listened is dropped.
    """
    report: Report | None = None
    for line in objects:
        match line["type"]:
            case "report":
                if report:
                    yield _broken(report)
                report = Report(line, [])
            case "itemset":
                if report and (itemset := _itemset(line)):
                    report.itemsets.append(itemset)
            case "transaction":
                if report and (items := _names(line)) is not None:
                    report.transactions.append(items)
            case "end":
                if report:
                    yield report if _is_whole(report, line) else _broken(report)
                report = None
            case _:
                yield line
    if report:
        yield _broken(report)


def read_capture(path: str | Path) -> Iterator[Message]:
    """The messages in a saved copy of the firmware's output."""
    try:
        with open(path, "rb") as capture:
            yield from assemble(decode(capture))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _names(line: Notice) -> tuple[str, ...] | None:
    items = line.get("items")
    if isinstance(items, list) and all(isinstance(name, str) for name in items):
        return tuple(map(sys.intern, items))
    return None


def _itemset(line: Notice) -> Itemset | None:
    items, count = _names(line), line.get("count")
    count_max = line.get("count_max", count)
    if items is not None and isinstance(count, int) and isinstance(count_max, int):
        return Itemset(items, count, count_max)
    return None


def _is_whole(report: Report, end: Notice) -> bool:
    header = _OPTIONAL_FIELDS | report.header
    return end.get("itemsets") == len(report.itemsets) and all(
        isinstance(header.get(name), kind) for name, kind in _FIELD_TYPES.items()
    )


def _broken(report: Report) -> Notice:
    at = report.header.get("last")
    message = f"part of the report at transaction {at} was lost or damaged on its way here"
    return {"type": "error", "error": BROKEN_REPORT, "at": at, "message": message}
