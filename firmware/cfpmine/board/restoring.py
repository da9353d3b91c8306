"""Loading the board's checkpoint into a new miner."""

from micropython import const

from ..checkpoint.checking import Checkpoint
from ..checkpoint.load import restore as restore_miner

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .saving import Saving
    from .settings import Values

_MOST_GAPS = const(16)


def restore(saving: "Saving", is_handed_over: bool, lost: int) -> "tuple[Values | None, object]":
    """Returns the `restored` event, or None if new settings call for a fresh miner.

    It also returns the state of the alerts, which need the heap that this code is in.
    `lost` counts the lines that the new miner has missed or mined, since it now forgets those.
    """
    station, wanted = saving.station, saving.input()
    with open(saving.path, "rb") as file:
        checkpoint = Checkpoint(file)
        if checkpoint.head.pop("input", wanted) != wanted:
            if is_handed_over:
                return None, None
            raise ValueError("the checkpoint is of another input, columns, levels or step")
        at, alerts = checkpoint.head["last"], checkpoint.alerts()
        gaps = [int(gap) for gap in checkpoint.head.get("gaps", ())]
        lost += int(checkpoint.head.get("lost", 0))
        restore_miner(station.miner, checkpoint)
    # A miner that has had no line since a restart was handed over without being saved again.
    if at and at not in gaps and (not is_handed_over or at in saving.gaps):
        gaps.append(at)
    saving.gaps, station.lost = gaps[-_MOST_GAPS:], lost
    report = station.miner.report()
    held = at - report.first + 1 if report.window else 0
    return {"type": "event", "event": "restored", "at": at, "held": held}, alerts
