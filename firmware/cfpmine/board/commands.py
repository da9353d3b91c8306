"""What each `!` line on the console does. docs/protocol.md is the reference."""

import json

from micropython import const

from .. import __version__
from .settings import changed, number, pairs

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .loop import Loop

_ITEMSET = const('{"type":"itemset","items":%s,"count":%d%s}\n')  # quicker than send()
_PUZZLED = const("not understood; try !help")
_HELP = const(
    "!report [SUPPORT exact window top=K min_size=N containing=NAME] !support NAME... "
    "!status !adjust !reset !set [KEY=VALUE...] !try KEY=VALUE... !reload !sync N"
)


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def run(loop: "Loop", line: bytes) -> None:
    """Carry out `line`, which comes without its "!". Raises ValueError if that cannot be done."""
    for character in line.decode():  # words are echoed, and MicroPython's decoder is lax
        code = ord(character)
        if 0x7F <= code < 0xA0 or 0xD800 <= code < 0xE000 or chr(code) != character:
            raise ValueError("not text")
    name, *words = [word.decode() for word in line.split()] or [""]
    if name == "report":
        report(loop, words)
    elif name == "support":
        loop.send(dict(loop.miner.support(words).__dict__, type=name))
    elif name == "sync":
        loop.send({"type": name, "token": " ".join(words)})
    elif name in ("set", "try"):
        _configure(loop, words, name == "set")
    elif words:
        raise ValueError(_PUZZLED)
    elif name == "reload":
        loop.fall_back(loop.store.saved)
        _configure(loop, words, False)
    elif name == "status":
        _reply(loop, dict(loop.miner.status(), lost=loop.count_lost(), version=__version__))
    elif name == "adjust":
        loop.miner.adjust()
    elif name == "reset":
        loop.reset()
        loop.send({"type": "event", "event": name})
    elif name == "help":
        loop.send({"type": name, "commands": _HELP})
    else:
        raise ValueError(_PUZZLED)


def report(loop: "Loop", words: "list[str]") -> None:
    """Nothing is mined until this returns, so the report is of one moment.

    It stops at the first line that does not go out: only a whole report has an end.
    """
    supports = []
    narrowing: dict[str, Any] = {}
    for word in words:
        name, _, text = word.partition("=")
        if name == "containing" and text:
            narrowing[name] = narrowing.get(name, []) + [text]
        elif name in ("top", "min_size"):
            narrowing[name] = number(name, text)
        elif word not in ("exact", "window"):
            supports.append(word)
    support = " ".join(supports) or loop.values["support"]  # two of them make a bad one
    answer = loop.miner.report(support, "exact" in words, **narrowing)
    header = answer.header()
    for name, value in dict(narrowing, lost=loop.count_lost()).items():
        if value:
            header[name] = value
    if not loop.send(header):
        return
    count = 0
    for itemset in answer:
        bound = "" if answer.exact else f',"count_max":{itemset.count_max}'
        line = _ITEMSET % (to_json(itemset.items), itemset.count, bound)
        if not loop.write(line.encode()):
            return
        count += 1
    if "window" in words:
        for names in loop.miner.transactions():
            if not loop.send({"type": "transaction", "items": names}):
                return
    loop.send({"type": "end", "itemsets": count})


def _configure(loop: "Loop", words: "list[str]", save: bool) -> None:
    if words:
        own = changed(loop.store.saved if save else loop.own, pairs(words))
        loop.apply(own)
        if save:
            try:
                loop.write_flash(lambda: loop.store.save(own))
            except OSError as error:
                raise ValueError(f"in force, but not stored: {error}") from None
    _reply(loop, dict(loop.values, type="settings"))


def _reply(loop: "Loop", reply: "dict[str, Any]") -> None:
    """Nobody may have been listening at boot, so a fault in the settings is told again."""
    if loop.store.fault:
        reply["warning"] = loop.store.fault
    loop.send(reply)
