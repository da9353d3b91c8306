"""A question for the miner, and the report that answers it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple, Self

from cfpmine_host.protocol.fields import Fields, moment, names, typed
from cfpmine_host.protocol.itemsets import Itemset

_REQUIRED: dict[str, type] = {
    "algorithm": str,
    **dict.fromkeys(["exact", "complete", "window"], bool),
    **dict.fromkeys(["first", "last", "min_count", "error"], int),
}
_OPTIONAL: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(["kind", "sort"], lambda value: typed(value, str)),
    "levels": lambda value: {name: typed(text, str) for name, text in typed(value, dict).items()},
    "gaps": lambda value: tuple(typed(at, int) for at in typed(value, list)),
    **dict.fromkeys(
        ["lost", "top", "summary", "min_size", "max_size"], lambda value: typed(value, int)
    ),
    **dict.fromkeys(["min_confidence", "min_lift"], float),
    **dict.fromkeys(["containing", "consequent", "absent"], names),
    **dict.fromkeys(["first_time", "last_time"], moment),
}


class Question(NamedTuple):
    """What to ask of a report. The support is as typed: "20", "10%" or "0.1"."""

    support: str
    exact: bool = False
    approximate: bool = False
    top: int = 0
    min_size: int = 1
    containing: tuple[str, ...] = ()
    summary: int = 0

    def command(self, wire_name: Callable[[str], str] = str) -> str:
        words = ["!report", self.support, f"top={self.top}", f"min_size={self.min_size}"]
        words += [f"containing={wire_name(name)}" for name in self.containing]
        words += [f"summary={self.summary}"] * bool(self.summary)
        words += ["exact"] * self.exact + ["approximate"] * self.approximate
        return " ".join(words)


@dataclass(frozen=True, kw_only=True)
class Report:
    """One answer, of the transactions `first` to `last`. docs/protocol.md defines its header."""

    algorithm: str
    exact: bool
    complete: bool
    window: bool  # whether the miner still held its window
    first: int
    last: int
    min_count: int
    error: int
    lost: int = 0
    gaps: tuple[int, ...] = ()  # the transactions after which the board was off for a while
    top: int = 0
    summary: int = 0
    min_size: int = 1
    containing: tuple[str, ...] = ()
    kind: str = ""  # "summary", or what the host derived from the closed itemsets

    # The host adds these.
    min_confidence: float = 0
    min_lift: float = 0
    max_size: int = 0
    sort: str = ""
    consequent: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()  # names that were asked for, and are nowhere in the data
    first_time: datetime | None = None
    last_time: datetime | None = None
    levels: Mapping[str, str] = field(default_factory=dict)  # such as "above 22" for temp=high

    other_keys: Fields = field(default_factory=dict)  # of a later firmware's header
    itemsets: Sequence[Itemset] = ()
    transactions: list[tuple[str, ...]] = field(default_factory=list)  # if they were asked for

    @classmethod
    def from_header(cls, header: Fields) -> Self:
        """A report with no itemsets yet. Raises TypeError or ValueError if the header is spoilt."""
        rest = {"window": header.get("exact"), **header}
        del rest["type"]
        known: dict[str, Any] = {
            name: typed(rest.pop(name, None), kind) for name, kind in _REQUIRED.items()
        }
        known |= {name: read(rest.pop(name)) for name, read in _OPTIONAL.items() if name in rest}
        return cls(**known, other_keys=rest)

    def header(self) -> Fields:
        """The report's first line, without the optional keys that say nothing."""
        header = {"type": "report"} | {name: getattr(self, name) for name in _REQUIRED}
        for name in _OPTIONAL:
            if (value := getattr(self, name)) and (name, value) != ("min_size", 1):
                header[name] = value.isoformat() if isinstance(value, datetime) else value
        return header | dict(self.other_keys)

    @property
    def span(self) -> int:
        """How many transactions the report covers."""
        return self.last - self.first + 1

    def is_plausible(self) -> bool:
        """Whether each itemset has items, and a count that the span could hold."""
        return all(
            each.items and 0 < each.count <= min(each.count_max, self.span)
            for each in self.itemsets
        )

    def renamed(self, rename: Callable[[str], str]) -> Self:
        """The same report, with every name passed through `rename`."""
        return replace(
            self,
            containing=tuple(map(rename, self.containing)),
            itemsets=[
                Itemset(
                    tuple(sorted(map(rename, each.items))),
                    each.count,
                    each.count_max,
                    each.expected,
                )
                for each in self.itemsets
            ],
            transactions=[tuple(map(rename, items)) for items in self.transactions],
        )
