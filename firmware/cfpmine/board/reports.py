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


def send_periodic(console: "Console", station: "Station", top: int = 0) -> None:
    """A summary if that is set, and the window is held. Otherwise the most frequent itemsets.

    `top` stands in for that setting where it is 0.
    """
    name = "summary" if station.values["summary"] and station.miner.report().window else "top"
    send_report(console, station, [f"{name}={station.values[name] or top}"])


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
    try:
        if is_summary:
            count = report.send(console.write, lambda: _pause(console))
        else:
            count = _copy(console, report.write(_EXACT if report.exact else _BOUNDED))
        if "window" in words:
            _copy(console, report.write_transactions(_TRANSACTION))
    except EOFError:  # It has had to end early.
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
    """Returns how many itemsets went out."""
    for size in writer:
        if size and not console.write(writer.text, size):
            raise EOFError
        if not writer.is_finished:
            _pause(console)
    return writer.count


def _pause(console: "Console") -> None:
    """Do what cannot wait. If the report must end, say why, and raise EOFError."""
    if console.attend():
        console.refuse("overrun", _OVERRUN)
    elif console.is_told_to_stop():
        console.refuse("stopped", "the report was stopped")
    else:
        return
    raise EOFError
