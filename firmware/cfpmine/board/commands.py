"""What each `!` line on the console does. docs/protocol.md is the reference."""

from micropython import const

from .. import __version__
from .output import to_json
from .settings import changed, number, pairs

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .station import Station

_PUZZLED = const("no such command; try !help")
_HELP = const(
    "!report [SUPPORT] [exact] [window] [top=K] [min_size=N] [containing=NAME], "
    "!support NAME..., !status, !adjust, !reset, !set [KEY=VALUE...], !try KEY=VALUE..., "
    "!reload, !sync TOKEN"
)


def run(station: "Station", line: bytes) -> None:
    """Carry out `line`, which comes without its "!". Raises ValueError if that cannot be done."""
    name, *words = [word.decode() for word in line.split()] or [""]
    if name == "report":
        report(station, words)
    elif name == "support":
        found = station.miner.support(words)
        reply = {
            key: getattr(found, key) for key in ("count", "count_max", "exact", "first", "last")
        }
        station.output.send(dict(reply, type=name, items=words))
    elif name == "sync":
        station.output.send({"type": name, "token": " ".join(words)})
    elif name in ("set", "try"):
        _configure(station, words, name == "set")
    elif words:
        raise ValueError(_PUZZLED)
    elif name == "reload":
        station.fall_back(station.store.saved)
        _configure(station, words, False)
    elif name == "status":
        _send_with_fault(
            station, dict(station.miner.status(), lost=station.count_lost(), version=__version__)
        )
    elif name == "adjust":
        station.miner.adjust()
    elif name == "reset":
        station.reset()
        station.output.send({"type": "event", "event": name})
    elif name == "help":
        station.output.send({"type": name, "commands": _HELP.split(", ")})
    else:
        raise ValueError(_PUZZLED)


def report(station: "Station", words: "list[str]") -> None:
    """Nothing is mined until this returns, so the report is of one moment.

    It stops at the first line that does not go out: only a whole report has an end.
    """
    support = station.values["support"]
    narrowing: dict[str, Any] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if name == "containing" and text:
            narrowing[name] = narrowing.get(name, []) + [text]
        elif name in ("top", "min_size"):
            narrowing[name] = number(name, text)
        elif word not in ("exact", "window"):
            support = word
    output = station.output
    answer = station.miner.report(support, "exact" in words, **narrowing)
    header = answer.header()
    for name, value in dict(narrowing, lost=station.count_lost()).items():
        if value:
            header[name] = value
    if not output.send(header):
        return
    count = 0
    for itemset in answer:
        bound = "" if answer.exact else f',"count_max":{itemset.count_max}'
        items = to_json(itemset.items)
        line = f'{{"type":"itemset","items":{items},"count":{itemset.count}{bound}}}\n'
        if not output.write(line.encode()):
            return
        count += 1
    if "window" in words:
        for names in station.miner.transactions():
            if not output.send({"type": "transaction", "items": names}):
                return
    output.send({"type": "end", "itemsets": count})


def _configure(station: "Station", words: "list[str]", save: bool) -> None:
    if words:
        own = changed(station.store.saved if save else station.own, pairs(words))
        station.apply(own)
        if save:
            try:
                station.write_flash(lambda: station.store.save(own))
            except OSError as error:
                raise ValueError(f"in force, but not stored: {error}") from None
    _send_with_fault(station, dict(station.values, type="settings"))


def _send_with_fault(station: "Station", reply: "dict[str, Any]") -> None:
    """Nobody may have been listening at boot, so a fault in the settings is told again."""
    if station.store.fault:
        reply["warning"] = station.store.fault
    station.output.send(reply)
