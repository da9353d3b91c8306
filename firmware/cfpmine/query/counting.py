"""The count of an itemset that the caller names. It is loaded when first asked for."""

from micropython import const

from .cursor import find_named, names_of
from .report import Report

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..mining.engine import Engine


class Support:
    """The support of any itemset, over transactions first..last."""

    def __init__(self, engine: "Engine", items: "Iterable[object]") -> None:
        block = engine.block
        self.items = names_of(items)
        report = Report(engine, top=1, containing=self.items)
        self.exact, self.first, self.last = report.exact, report.first, report.last
        self.count, self.count_max = 0, report.error
        if not self.items:
            self.count = self.count_max = report.last - report.first + 1
        elif not report.window:
            for best in report:
                _, self.count, self.count_max = best
        elif wanted := find_named(block, self.items):
            self.count = self.count_max = block.kernels.count_in_window(block.address, 1, 0, wanted)
