"""The Reader of a miner that has levels or takes readings. No other miner loads this."""

from micropython import const

from .reader import Reader

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_UNREADABLE = ("event", "unreadable", "message")
_ADVICE = const(
    "a value was left out, and status counts all such: "
    "a number needs level.NAME, a unit needs input=readings, and bare values need columns"
)


class SensorReader(Reader):
    """It does without super(), which makes a method a closure, whose calls may allocate."""

    def reset(self) -> None:
        Reader.reset(self)
        self._has_told = False
        block, sensors = self._block, self._limits.sensors
        # It is written in place, since a heap that has been used may have no piece for a copy.
        at = block.state.levels_at
        sensors.table(data=memoryview(block.data)[at : at + sensors.size])
        if sensors.takes_readings:
            block.state.looks_raw = self._kernels.RAW_EXPLAINED
        sensors.kernels = self._kernels

    def _recover(self, text: "Any", stop: int, syntax: bytes, outcome: int) -> int:
        stop = Reader._recover(self, text, stop, syntax, outcome)
        if not self._has_told and self._block.state.unreadable:
            self._has_told = True
            self._engine.sync()
            self._engine.log.note(_UNREADABLE, _ADVICE)
        return stop

    def end_step(self) -> None:
        block = self._block
        names = self._limits.sensors.step_levels(block.address + block.state.levels_at)
        if any(names):
            self.add(names)
        Reader.end_step(self)
