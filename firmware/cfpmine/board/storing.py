"""Writing and removing the board's checkpoint."""

import os

from micropython import const

from ..checkpoint.save import save as save_miner
from .reception import Reception, TooBusy
from .saving import failure

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .saving import Saving
    from .settings import Values

# Flash is rated for 100,000 erasures of each block. In twenty years we use half of them, if each
# free block is erased once in so many seconds.
_SECONDS_AN_ERASURE = const(12_623)


def save(saving: "Saving", may_wait: bool) -> "Values | None":
    """Returns the message that says how it went, or None if it was put off."""
    try:
        size = _write(saving, may_wait)
    except TooBusy:
        return None
    except OSError as error:
        return failure(f"no checkpoint was written, and the last one is kept: {error}")
    saving.saved_at = saving.station.miner.last
    return {"type": "event", "event": "saved", "at": saving.saved_at, "bytes": size}


def _write(saving: "Saving", may_wait: bool) -> int:
    """A power cut leaves the old file or the new one."""
    station, path = saving.station, saving.path
    miner, lost = station.miner, station.count_lost()
    with Reception(station, may_wait) as reception:
        on_wait, miner.on_wait = miner.on_wait, reception.attend
        try:
            with open(path + ".new", "wb") as file:
                size = save_miner(miner, file, input=saving.input(), gaps=saving.gaps, lost=lost)
                file.flush()
            _set_aside(saving)
            os.rename(path + ".new", path)
        finally:
            miner.on_wait = on_wait
            if saving.has_file(".new"):
                _note_wear(saving, path + ".new")
                os.remove(path + ".new")
        _note_wear(saving, path)
    return size


def _note_wear(saving: "Saving", path: str) -> None:
    """A save erases the file's blocks, and one more at most for the folder."""
    block_size, _, _, free = os.statvfs(path)[:4]
    blocks = os.stat(path)[6] // block_size + 2
    saving.bearable_seconds = _SECONDS_AN_ERASURE * blocks // (free + blocks)


def remove(saving: "Saving") -> None:
    """Leave nothing that a restart would load."""
    try:
        with Reception(saving.station, may_wait=False):
            _set_aside(saving)
            if saving.has_file():
                os.remove(saving.path)
    except OSError as error:
        saving.station.announce(failure(f"{saving.path} could not be removed: {error}"))


def _set_aside(saving: "Saving") -> None:
    """A file that could not be loaded is kept under another name."""
    if saving.is_refused and saving.has_file():
        os.rename(saving.path, saving.path + ".refused")
    saving.is_refused = False
