"""A report on the console.

Nothing is mined until it is over, so it is of one moment. It ends early if it is told to, if it
would cost sensor lines, or if nobody reads it. Only a whole report has an `end` line.
"""

from micropython import const

from .settings import number

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..query.writer import Writer
    from .console import Console
    from .station import Station

_EXACT = const(b'{"type":"itemset","items":[\1],"count":\2}\n')
_BOUNDED = const(b'{"type":"itemset","items":[\1],"count":\2,"count_max":\3}\n')
_TRANSACTION = const(b'{"type":"transaction","items":[\1]}\n')
_OVERRUN = const("the report was ended to save sensor lines: ask for less, or raise rxbuf")


def send_periodic(console: "Console", station: "Station") -> None:
    """A summary if that is set, and the window is held. Otherwise the most frequent itemsets."""
    name = "summary" if station.values["summary"] and station.miner.report().window else "top"
    send_report(console, station, [f"{name}={station.values[name]}"])


def send_report(console: "Console", station: "Station", words: "list[str]") -> None:
    support, narrowing = _question(words)
    is_summary = narrowing.get("summary")
    report: "Any" = station.miner.report(
        support or (1 if is_summary else station.values["support"]),
        exact="exact" in words,
        approximate="approximate" in words,
        **narrowing,
    )
    header = report.header()
    for name, value in dict(narrowing, lost=station.count_lost()).items():
        if value:
            header[name] = value
    for service in station.services:
        service.hear(header)
    if not console.send(header):
        return
    if is_summary:
        count = report.send(console.write, lambda: _must_end(console))
    else:
        count = _copy(console, report.write(_EXACT if report.exact else _BOUNDED))
    if (
        count < 0
        or "window" in words
        and _copy(console, report.write_transactions(_TRANSACTION)) < 0
    ):
        return
    console.send({"type": "end", "itemsets": count})


def _question(words: "list[str]") -> "tuple[str, dict[str, Any]]":
    supports = []
    narrowing: dict[str, Any] = {}
    for word in words:
        name, _, text = word.partition("=")
        if name == "containing" and text:
            narrowing[name] = narrowing.get(name, []) + [text]
        elif name in ("top", "min_size", "summary"):
            narrowing[name] = number(name, text)
        elif word not in ("exact", "approximate", "window"):
            supports.append(word)
    return " ".join(supports), narrowing  # Two supports make a bad one.


def _copy(console: "Console", writer: "Writer") -> int:
    """Returns how many itemsets went out, or -1 if not all did."""
    for size in writer:
        if size and not console.write(writer.text, size):
            break
        if writer.is_finished:
            return writer.count
        if _must_end(console):
            break
    return -1


def _must_end(console: "Console") -> bool:
    """If the report must, this says why."""
    if console.attend():
        console.refuse("overrun", _OVERRUN)
    elif console.is_told_to_stop():
        console.refuse("stopped", "the report was stopped")
    else:
        return False
    return True
