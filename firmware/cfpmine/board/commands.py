"""What each `!` line on the console does. docs/protocol.md is the reference."""

from micropython import const

from .. import Inexact, __version__
from .reports import send_report
from .settings import SERVICES, changed, pairs

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .console import Console
    from .station import Station

_UNKNOWN = const("not understood; try !help")
_HELP = const(
    "!report [SUPPORT exact approximate window top=K summary=K min_size=N containing=NAME] "
    "!stop !support NAME... !status !adjust !reset !set [KEY=VALUE...] !try KEY=VALUE... "
    "!reload !save !sync N !baseline [off show alerts] !mqtt"
)


def run_command(console: "Console", station: "Station", line: bytes) -> None:
    """Carry out `line`, which comes without its "!", or else say why not."""
    try:
        for character in line.decode():  # Words are echoed, and MicroPython's decoder is lax.
            code = ord(character)
            if 0x7F <= code < 0xA0 or 0xD800 <= code < 0xE000 or chr(code) != character:
                raise ValueError("not text")
        name, *words = [word.decode() for word in line.split()] or [""]
        reply = _reply_to(console, station, name, words)
        if reply:
            console.send(reply)
    except ValueError as error:
        console.refuse("command", str(error))
    except Inexact as error:
        console.refuse("inexact", str(error))


def _reply_to(
    console: "Console", station: "Station", name: str, words: "list[str]"
) -> "dict[str, Any] | None":
    if name == "report":
        send_report(console, station, words)
    elif name == "support":
        return dict(station.miner.support(words).__dict__, type=name)
    elif name == "sync":
        return {"type": name, "token": " ".join(words)}
    elif name in ("set", "try"):
        return _configure(station, words, name == "set")
    elif name in SERVICES:
        return station.service(name).command(words)
    elif words:
        raise ValueError(_UNKNOWN)
    elif name == "reload":
        _prepare(station, station.store.saved)
        station.fall_back(station.store.saved)
        return _configure(station, words, False)
    elif name == "status":
        status = station.miner.status()
        return _with_warning(station, dict(status, lost=station.count_lost(), version=__version__))
    elif name == "adjust":
        station.miner.adjust()
    elif name == "reset":
        station.reset()
    elif name == "help":
        return {"type": name, "commands": _HELP}
    elif name != "stop":  # If a report was in progress, it has seen this line already.
        raise ValueError(_UNKNOWN)
    return None


def _configure(station: "Station", words: "list[str]", save: bool) -> "dict[str, Any]":
    if words:
        own = changed(station.store.saved if save else station.own, pairs(words))
        if own.get("mqtt"):  # A slip in it must not cost the window.
            from ..network.settings import broker_of

            broker_of(own["mqtt"], own.get("wifi", ""))
        _prepare(station, own)
        old_fault = station.store.fault
        station.apply(own)
        if save:
            try:
                station.write_flash(lambda: station.store.save(own))
            except OSError as error:
                raise ValueError(f"in force, but not stored: {error}") from None
            if station.own == own and station.store.fault is old_fault:  # A new one stands.
                station.store.fault = ""
    reply = dict(station.values, type="settings")
    for name in ("mqtt", "wifi"):  # They hold passwords.
        reply[name] = reply[name] and "hidden"
    return _with_warning(station, reply)


def _prepare(station: "Station", own: "dict[str, Any]") -> None:
    for service in station.services:
        service.prepare(own)


def _with_warning(station: "Station", reply: "dict[str, Any]") -> "dict[str, Any]":
    """Nobody may have been listening at boot, so a fault in the settings is told again."""
    if station.store.fault:
        reply["warning"] = station.store.fault
    return reply
