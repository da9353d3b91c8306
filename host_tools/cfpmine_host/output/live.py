"""The live view: what a board last said, laid out to fill a terminal."""

import time
from collections import deque

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import SegmentLines
from rich.table import Table
from rich.text import Text

from cfpmine_host.output import styled, table, words
from cfpmine_host.output.episodes import Episodes
from cfpmine_host.protocol import Alert, Event, Failure, Message, Report, Status

_EVENTS_SHOWN = 3
_ALERTS_SHOWN = 4


class LiveView:
    def __init__(self, port: str) -> None:
        self._port = port
        self._events: deque[Text] = deque(maxlen=_EVENTS_SHOWN)
        self._episodes = Episodes()
        self._status: Status | None = None
        self._report: Report | None = None
        self.link_error = "calling the board"
        """Why the board cannot be heard just now, if it cannot."""

    def add(self, message: Message) -> None:
        self._episodes.add(message)
        if isinstance(message, Report):
            self._report = message
        elif isinstance(message, Status):
            self._status = message
        elif isinstance(message, Alert | Event | Failure):
            style = "red" if isinstance(message, Failure) else ""
            clock = time.strftime("%H:%M:%S  "), "dim"
            self._events.append(
                Text.assemble(
                    clock, (words.describe(message), style), no_wrap=True, overflow="ellipsis"
                )
            )

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        def lines(*parts: Text | Table) -> SegmentLines:
            free = options.update(height=None)
            rendered = [line for part in parts for line in console.render_lines(part, free)]
            return SegmentLines(rendered, new_lines=True)

        above = lines(*self._head())
        below = lines(Text(), *self._events, Text("Ctrl-C to leave", "dim"))
        yield above
        if self._report and self._report.itemsets:
            # Long itemsets wrap, so it takes a trial to learn how many fit.
            room = console.height - len(above.lines) - len(below.lines)
            for rows in range(min(len(self._report.itemsets), room), 0, -1):
                if len((body := lines(*_patterns(self._report, rows))).lines) <= room:
                    yield body
                    break
        yield below

    def _head(self) -> list[Text | Table]:
        head: list[Text | Table] = [styled.link_state(self._port, self.link_error)]
        if self.link_error:
            head.append(Text(words.printable(self.link_error), "dim"))
        if self._status:
            head += [Text(), _gauges(self._status)]
            if warning := self._status.warning:
                head.append(Text(f"Warning: {words.warning(warning)}", "bold yellow"))
        if standing := self._episodes.standing:
            head += [Text(), *map(styled.alert, standing[:_ALERTS_SHOWN])]
            if left_out := len(standing[_ALERTS_SHOWN:]):
                head.append(Text(f"{words.counted(left_out, 'more alert')} standing", "red"))
        if self._report:
            head += [Text(), styled.heading(table.of_itemsets(self._report))]
            if self._report.summary and not self._report.itemsets:
                head.append(
                    Text("Nothing stands out from chance; --top 20 shows the most frequent.", "dim")
                )
        return head


def _patterns(report: Report, rows: int) -> list[Text | Table]:
    left_out = len(report.itemsets) - rows
    remark = [Text(f" {left_out:,} more do not fit", "dim")] if left_out else []
    return [styled.body(table.of_itemsets(report, rows)), *remark]


def _gauges(status: Status) -> Table:
    exact = status.algorithm != "lc-clostream"
    figures = {
        "algorithm": Text(words.algorithm_name(status.algorithm), "" if exact else "yellow"),
        "transactions": Text(f"{status.last:,}"),
        "nodes": Text(f"{status.nodes:,}"),
        "budget used": Text(f"{status.used / max(status.memory, 1):.0%}"),
        "free heap": Text(words.kibibytes(status.free_heap)),
        "lost": Text(f"{status.lost:,}", "red" if status.lost else ""),
        "refused": Text(f"{status.refused:,}", "red" if status.refused else ""),
    }
    gauges = Table(*figures, box=None, header_style="dim", pad_edge=False)
    gauges.add_row(*figures.values(), style="bold")
    return gauges
