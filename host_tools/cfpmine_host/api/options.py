"""The typed options of a run. Each field is the command's option, and the keyword, of its name."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from cfpmine_host.api import values
from cfpmine_host.bundle import defaults
from cfpmine_host.device import TIMEOUT
from cfpmine_host.errors import InputError
from cfpmine_host.reading import Data
from cfpmine_host.reading.options import flag

ALGORITHMS = defaults.ALGORITHMS
SUPPORT = "5%"
SUMMARY, TOP = 10, 20
LIMIT = 200_000
RULE_ORDERS = ("lift", "confidence", "count", "leverage")

_CHOOSING_ITEMSETS = "summary support top min_size containing maximal all approximate".split()

Given = Mapping[str, object]
"""Options by name, as a user gave them. One that is absent or None takes its default."""


class Mining(NamedTuple):
    """How the miner runs, and what it is asked whatever is then made of its answer."""

    support: str | None = None
    window: int | timedelta | None = None
    every: int | timedelta = 0
    memory: int | None = None
    algorithm: str = "auto"
    epsilon: str = "0"
    exact: bool = False
    approximate: bool = False
    verify: bool = False
    port: str | None = None
    timeout: float = TIMEOUT
    limit: int = LIMIT
    baseline: Data | None = None
    recent: int | timedelta | None = None

    @staticmethod
    def of(given: Given) -> "Mining":
        mining = Mining(**parsed(given, *Mining._fields))
        if mining.algorithm not in ALGORITHMS:
            raise InputError(f"--algorithm is one of {', '.join(ALGORITHMS)}")
        if mining.exact and mining.approximate:
            raise InputError("--exact and --approximate exclude each other")
        if mining.recent is not None and mining.baseline is None:
            raise InputError("--recent needs a --baseline to be held against")
        return mining


class ItemsetQuery(NamedTuple):
    """Which itemsets are wanted."""

    top: int = 0
    min_size: int = 1
    containing: tuple[str, ...] = ()
    maximal: bool = False
    all: bool = False
    summary: int = 0
    or_top: bool = False  # whether the most frequent will do, where no summary can be had

    @staticmethod
    def for_people(given: Given) -> "ItemsetQuery":
        """A summary, unless an option says which itemsets are wanted."""
        if any(given.get(name) not in (None, False) for name in _CHOOSING_ITEMSETS):
            return ItemsetQuery.of(given)
        rows = parsed(given, "rows").get("rows", SUMMARY)
        return ItemsetQuery(summary=min(rows, LIMIT), or_top=True)

    @staticmethod
    def of(given: Given) -> "ItemsetQuery":
        query = ItemsetQuery(**parsed(given, *ItemsetQuery._fields))
        for name in ("top", "maximal", "all", "approximate") if query.summary else ():
            if parsed(given, name).get(name):
                raise InputError(f"--summary and {flag(name)} exclude each other")
        if query.maximal and query.all:
            raise InputError("--maximal and --all exclude each other")
        if query.maximal and query.top:
            raise InputError(
                "--maximal needs every frequent itemset, and --top leaves some out; "
                "choose a --support, and shorten the table with --rows"
            )
        return query


class RuleQuery(NamedTuple):
    """Which rules are wanted."""

    confidence: str = "80%"
    lift: str = "0"
    containing: tuple[str, ...] = ()
    consequent: tuple[str, ...] = ()
    top: int = 0
    all: bool = False
    informative: bool = False
    max_size: int = 0
    sort: str = ""

    @staticmethod
    def of(given: Given) -> "RuleQuery":
        query = RuleQuery(**parsed(given, *RuleQuery._fields))
        if query.sort and query.sort not in RULE_ORDERS:
            raise InputError(f"--sort is one of {', '.join(RULE_ORDERS)}")
        if 0 < query.max_size <= (len(query.consequent) or 1):
            raise InputError("--max-size counts both sides of a rule, so it has to be larger")
        if query.informative and query.all:
            raise InputError("--informative and --all exclude each other")
        return query


_PARSERS: dict[str, Callable[[Any], object]] = {
    "support": values.support,
    "confidence": values.share,
    "baseline": lambda data: data,
    "memory": values.byte_size,
    **dict.fromkeys(["top", "summary", "max_size"], values.whole_number),
    **dict.fromkeys(["window", "every", "recent"], values.length),
    **dict.fromkeys(["timeout", "interval"], values.seconds),
    **dict.fromkeys(["epsilon", "lift"], values.decimal),
    **dict.fromkeys(["min_size", "limit", "rows"], values.positive),
    **dict.fromkeys(["containing", "consequent"], values.item_names),
    **dict.fromkeys(["algorithm", "port", "sort"], str),
    **dict.fromkeys(["exact", "approximate", "verify", "maximal", "all", "informative"], bool),
}


def parsed(given: Given, *names: str) -> dict[str, Any]:
    """The typed values of those of the named options that were given."""
    found = {}
    for name in names:
        if (value := given.get(name)) is not None:
            try:
                found[name] = _PARSERS[name](value)
            except InputError as error:
                raise InputError(f"{flag(name)}: {error}") from None
    return found
