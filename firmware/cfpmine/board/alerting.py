"""The service behind `!baseline`, which gives the stored one to each new miner.

This much stays in the heap. The work is in alerts/commands.py, which does not.
"""

from micropython import const

from ..alerts import borrow_module
from ..limits import ON_BOARD
from ..memory.loading import load_modules
from .service import Service

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .console import Console
    from .settings import Values
    from .station import Station


class Alerting(Service):
    def __init__(self, console: "Console", station: "Station") -> None:
        Service.__init__(self, console, station)
        if ON_BOARD:  # Before the miner takes the heap.
            load_modules("", "alerts.watch", "generated.narrow_alerts")
        self.is_stored = False  # Whether the miner has the stored baseline.
        self.kept: "Values | None" = None  # It takes the file's place where there are no files.
        self._parts = ""

    def start(self, is_new_miner: bool) -> None:
        if is_new_miner or not (self.is_stored and self.station.values["baseline"]):
            borrow_module("commands").apply_setting(self)

    def turn(self) -> None:
        """A change of baseline leaves its events for now, when the stack has room for them."""
        if self.station.miner._log.waiting:
            self.station.miner._log.deliver()

    def command(self, words: "list[str]") -> "Values | None":
        if words[:1] == ["part"]:
            self._parts += "".join(words[1:])
            return None
        if words == ["alerts"]:
            return {"type": "alerts", "standing": self.station.miner.alerts()}
        parts, self._parts = self._parts, ""
        self.station.attend()  # This service may only just have been loaded, which takes long.
        return borrow_module("commands").obey(self, words, parts)  # type: ignore[no-any-return]


service = Alerting
