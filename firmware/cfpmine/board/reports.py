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


def send_report(console: "Console", station: "Station", words: "list[str]") -> None:
    support, narrowing = _question(words)
    report = station.miner.report(
        support or station.values["support"],
        exact="exact" in words,
        approximate="approximate" in words,
        **narrowing,
    )
    header = report.header()
    for name, value in dict(narrowing, lost=station.count_lost()).items():
        if value:
            header[name] = value
    itemsets = report.write(_EXACT if report.exact else _BOUNDED)
    if not console.send(header) or not _copy(console, itemsets):
        return
    if "window" not in words or _copy(console, report.write_transactions(_TRANSACTION)):
        console.send({"type": "end", "itemsets": itemsets.count})


def _question(words: "list[str]") -> "tuple[str, dict[str, Any]]":
    supports = []
    narrowing: dict[str, Any] = {}
    for word in words:
        name, _, text = word.partition("=")
        if name == "containing" and text:
            narrowing[name] = narrowing.get(name, []) + [text]
        elif name in ("top", "min_size"):
            narrowing[name] = number(name, text)
        elif word not in ("exact", "approximate", "window"):
            supports.append(word)
    return " ".join(supports), narrowing  # Two supports make a bad one.


def _copy(console: "Console", writer: "Writer") -> bool:
    """Returns whether all that the writer had went out."""
    for size in writer:
        if size and not console.write(writer.text, size):
            return False
        if writer.is_finished:
            break
        if console.attend():
            console.refuse("overrun", _OVERRUN)
            return False
        if console.is_told_to_stop():
            console.refuse("stopped", "the report was stopped")
            return False
    return True
