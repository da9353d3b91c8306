"""What a checkpoint keeps of the alerts that stand. None of it depends on the table's layout.

A check goes by its number in the baseline, or by -1 if it is that of an unlisted item. The recent
transactions are not kept, since the window has them.
"""

import json

from micropython import const

from ..fields import fields_at
from ..limits import within
from ..support import LARGEST_SMALL
from . import VERSION, borrow_module
from .watch import Episode

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..miner import Miner
    from . import Fields
    from .watch import Watch

_PROGRESS = ("level", "evidence", "threshold")
_MOST = {"threshold": 0xFFFF}


def header(watch: "Watch") -> "Fields":
    kernels, standing = watch.kernels, []
    for episode in watch.standing:
        checks = []
        for at in episode.showing:
            number = (at - kernels.WATCH_SIZE) // kernels.CHECK_SIZE - kernels.UNLISTED
            progress = {name: getattr(watch.check(at), name) for name in _PROGRESS}
            checks.append(dict(progress, number=max(number, -1)))
        standing.append({"alert": episode.alert, "checks": checks})
    return {"version": VERSION, "standing": standing}


def restore(miner: "Miner", header: "Fields", data: "Any") -> None:
    """If it raises ValueError, no alert stands."""
    try:
        _check(header)
    except (LookupError, TypeError):
        raise ValueError("the saved alerts are damaged") from None
    borrow_module("table").install(miner, json.loads(str(data, "utf-8")) or {})
    watch, block = miner._watch, miner._engine.block
    watch.reset()
    try:
        for each in header["standing"]:
            showing = [_stand(watch, check["number"], each["alert"]) for check in each["checks"]]
            watch.standing.append(Episode(each["alert"], showing, []))
    except ValueError:
        watch.reset()
        raise
    for age in range(min(block.state.held, watch.table.recent), 0, -1):
        block.kernels.watch_line(block.address, age, watch.data)
    for each, episode in zip(header["standing"], watch.standing):  # noqa: B905
        for progress, at in zip(each["checks"], episode.showing):  # noqa: B905
            for name in _PROGRESS:
                setattr(watch.check(at), name, progress[name])


def _check(header: "Fields") -> None:
    """Check every field that is read later, when an exception would stop the mining."""
    if header["version"] != VERSION:
        raise ValueError("the alerts are of an unknown version")
    for each in header["standing"]:
        alert = each["alert"]
        # The join raises TypeError unless the items are a list of strings.
        if not (alert["change"] and " ".join(alert["items"] + []) and each["checks"]):
            raise TypeError
        for check in each["checks"]:
            for name in _PROGRESS + ("number",):
                within(name, check[name], -(name == "number"), _MOST.get(name, LARGEST_SMALL))


def _stand(watch: "Watch", number: int, alert: "Fields") -> int:
    """Mark a check as standing, and return its place. An unlisted item gets the next free name."""
    kernels, index, at = watch.kernels, 0, watch.table.names_at
    if number < 0:
        while (
            watch.check(kernels.WATCH_SIZE + index * kernels.CHECK_SIZE).hold_off
            == kernels.STANDING
        ):
            index += 1
        at += index * (kernels.NAME_SIZE + fields_at(watch.data, at, kernels.NAME).room)
        name, text = fields_at(watch.data, at, kernels.NAME), alert["items"][0].encode()
        if len(text) > name.room or index >= kernels.UNLISTED:
            raise ValueError("an alert's name is too long: raise max_name")
        name.length = len(text)
        watch.data[at + kernels.NAME_SIZE : at + kernels.NAME_SIZE + len(text)] = text
    elif number < watch.about["checks"]:
        index = kernels.UNLISTED + number
    else:
        raise ValueError("an alert is not of this baseline")
    at = kernels.WATCH_SIZE + index * kernels.CHECK_SIZE
    watch.check(at).hold_off = kernels.STANDING
    return int(at)
