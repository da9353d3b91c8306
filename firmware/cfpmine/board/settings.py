"""Settings: their defaults, their limits and their files.

What is in force is DEFAULTS, under the board's own defaults, under the user's changes.
"""

import json
import os

from micropython import const

from ..defaults import MOST_MEMORY, SETTINGS
from ..spelling import as_typed
from ..support import LARGEST_SMALL

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    Values = dict[str, Any]

LOWERED = const("memory was lowered to fit the heap")

_VERSION = const(1)
_LEVEL = const("level.")
_LONGEST_SECONDS = const(432_000)  # Five days, as ticks_diff spans a little over six.

# A garbage collection makes the loop deaf for about 30 ms, so by default rxbuf holds 90 ms.
_BAUD_A_BYTE = const(110)
_FAST_RXBUF = const(8192)

# The module of each service, by the name of the setting that turns it on and of its command.
SERVICES = {"save": "saving", "baseline": "alerting", "mqtt": "mqtt"}

WIRING: "Values" = {
    "uart": -1,
    "baud": 115200,
    "tx": -1,
    "rx": -1,
    "rts": -1,
    "cts": -1,
    "rxbuf": 4096,
    "checked": 0,
}
DEFAULTS: "Values" = dict(
    SETTINGS,
    support="10%",
    top=20,
    summary=0,
    every=0,
    period=0,
    step=0,
    save=300,
    watchdog=0,
    mqtt="",
    wifi="",
    baseline=0,
    **WIRING,
)

# Besides its default, a setting may be anything in its range. The miner checks its own further.
_RANGES = {
    "memory": (0, MOST_MEMORY),
    "baud": (300, 5_000_000),
    "rxbuf": (512, 32766),
    "checked": (0, 1),
    "watchdog": (0, 1),
    "period": (0.01, _LONGEST_SECONDS),
    "step": (0.01, _LONGEST_SECONDS),
    "save": (0, _LONGEST_SECONDS),
}


def number(name: str, text: str) -> "Any":
    """The value of a numeric setting or option. A whole number may end in k, for 1,024.

    Seconds may be given with a unit, as 5m is.
    """
    low, high = _RANGES.get(name, (0, LARGEST_SMALL))
    try:
        if high == _LONGEST_SECONDS and (unit := "smhd".find(text[-1:])) >= 0:
            value = float(text[:-1]) * (1, 60, 3600, 86400)[unit]
        elif high == _LONGEST_SECONDS or name == "epsilon":
            value = float(text)
        else:
            value = int(text[:-1]) * 1024 if text[-1:] == "k" else int(text)
        if low <= value <= high or value == DEFAULTS.get(name):
            return value
    except ValueError:
        pass
    raise ValueError(f"{name} must be a number from {low} to {high}")


def pairs(words: "list[str]") -> "Values":
    changes = {}
    for word in words:
        # A sensor's name may hold an equals sign, and so may a password.
        name, equals, text = (word.rpartition if word.startswith(_LEVEL) else word.partition)("=")
        if not equals:
            raise ValueError("write KEY=VALUE")  # The word may be a piece of a password.
        changes[name] = text
    return changes


def changed(values: "Values", changes: "Values") -> "Values":
    """A copy of `values` with `changes`, each parsed as if typed. An empty one removes."""
    values = dict(values)
    for name, value in changes.items():
        text = as_typed(value)
        is_level = name.startswith(_LEVEL)
        if not is_level and name not in DEFAULTS:
            may_be_secret = "mqtt" in str(changes) or "wifi" in str(changes)
            raise ValueError("no setting is called " + ("that" if may_be_secret else name))
        if not text:
            values.pop(name, None)
        elif is_level or isinstance(DEFAULTS[name], str):
            values[name] = text
        else:
            values[name] = number(name, text)
    return values


def mining(values: "Values") -> "Values":
    """The keywords for Miner."""
    keywords = {name: values[name] for name in SETTINGS}
    keywords["stepped"] = values["step"] > 0
    keywords["levels"] = {
        name[len(_LEVEL) :]: edges for name, edges in values.items() if name.startswith(_LEVEL)
    }
    return keywords


class Store:
    """The two files in `folder`. With no folder, settings last as long as the program."""

    def __init__(self, folder: "str | None" = "") -> None:
        self.defaults = DEFAULTS
        self.saved: "Values" = {}
        self.fault = ""  # Why the saved settings are not in force. The station may set it too.
        self.path = ""
        self._damaged = False
        if folder is None:
            return
        self.path = folder + "/cfpmine.json"
        for path in (folder + "/cfpmine_board.json", self.path):
            try:
                self._load(path)
            except Exception as error:  # Whatever a file holds, the board must boot.
                self.fault = f"{path} is damaged, and ignored: {error!r}"
                self._damaged = path == self.path

    def in_force(self, own: "Values") -> "Values":
        values = dict(self.defaults, **own)
        if "rxbuf" not in own:
            values["rxbuf"] = max(values["rxbuf"], min(values["baud"] // _BAUD_A_BYTE, _FAST_RXBUF))
        return values

    def _load(self, path: str) -> None:
        try:
            file = open(path, "rb")
        except OSError:
            return
        with file:
            content = json.load(file)
        if path != self.path:
            self.defaults = changed(DEFAULTS, content)
        elif content["version"] == _VERSION:
            self.saved = changed({}, content["settings"])
        else:
            raise ValueError("unknown version")

    def save(self, own: "Values") -> None:
        """A power cut leaves the old file or the new one. A damaged one is put aside."""
        path = self.path
        if path and (own != self.saved or self._damaged):
            with open(path + ".new", "w") as file:
                json.dump({"version": _VERSION, "settings": own}, file)
            if self._damaged:
                os.rename(path, path + ".damaged")
                self._damaged = False
            os.rename(path + ".new", path)
        self.saved = own
