"""Mine data with the firmware, here or on a board, and give its messages in the data's terms."""

import math
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

from cfpmine_host import reading
from cfpmine_host.api import budget
from cfpmine_host.api.names import absent_names
from cfpmine_host.api.observer import Observer
from cfpmine_host.api.options import SUPPORT, ItemsetQuery, Mining
from cfpmine_host.device import Device, Settings, open_unix_port
from cfpmine_host.device.replay import board_for_replay, replay
from cfpmine_host.errors import DeviceError, TooMany
from cfpmine_host.output import words
from cfpmine_host.protocol import Event, Failure, Message, Question, Report
from cfpmine_host.runtime import find_micropython

if TYPE_CHECKING:
    from cfpmine_host.verifier import RunVerifier

_REPORTS_IN_A_HISTORY = 100
_ITEMSETS_IN_A_HISTORY = 300


def mine_closed(
    data: reading.Data,
    options: reading.Options,
    mining: Mining,
    query: ItemsetQuery,
    observer: Observer,
    history: bool = False,
) -> Generator[Message, None, None]:
    """The firmware's events, and its reports of closed itemsets.

    With `history`, statuses come too, and interim reports of the leading itemsets.
    """
    with open_data(data, options, mining, observer, history) as source:
        try:
            yield from Run(source, mining, query, observer, history).messages()
        except TooMany as refusal:
            if query.top or query.maximal:
                raise
            raise TooMany(f"{refusal}, or ask for the best with --top") from None


@contextmanager
def open_data(
    data: reading.Data,
    options: reading.Options,
    mining: Mining,
    observer: Observer,
    history: bool = False,
) -> Iterator[reading.Source]:
    """A pipe is mined as it comes, if nothing depends on its length or reads it twice."""
    own_length = mining.window is None and (mining.port or mining.algorithm == "lc-clostream")
    counted = (isinstance(mining.window, int) or own_length) and isinstance(mining.every, int)
    live = bool(mining.every and counted and not mining.verify and not history)
    if isinstance(data, str) and data == "-" and mining.every and not live:
        observer.note(
            "standard input is read to its end first; to mine it as it comes, give "
            "--window and --every as numbers, without --verify or --html"
        )
    with reading.open_source(data, options, live=live) as source:
        for note in source.notes:
            observer.note(note)
        yield source


def derived(report: Report, query: ItemsetQuery, limit: int) -> Report:
    """The answer to `query`, from a report of closed itemsets."""
    if not (query.maximal or query.all):
        return report
    from cfpmine_host.derive.itemsets import frequent, maximal

    return maximal(report) if query.maximal else frequent(report, limit)


def respelled(source: reading.Source, message: Message) -> Message:
    """A message with its names as the source spells them."""
    if source.respelled and isinstance(message, Report):
        return message.renamed(cache(source.spelling))
    return message


def _with_times_and_levels(source: reading.Source, message: Message) -> Message:
    if isinstance(message, Event) and message.at:
        return message.timed(source.time_of(message.at))
    if isinstance(message, Report) and message.span:
        first_time, last_time = source.time_of(message.first), source.time_of(message.last)
        return replace(message, first_time=first_time, last_time=last_time, levels=source.meanings)
    return message


class Run:
    """One source, played through the firmware."""

    def __init__(
        self,
        source: reading.Source,
        mining: Mining,
        query: ItemsetQuery,
        observer: Observer,
        history: bool = False,
    ) -> None:
        self._source = source
        self._mining = mining
        self._observer = observer
        self._history = history
        self._absent = absent_names(source, query.containing, observer)
        self._window = None if mining.window is None else self._count("--window", mining.window)
        self._every = self._count("--every", mining.every)
        self._final = self._interim = Question(
            mining.support or ("1" if query.top else SUPPORT),
            mining.exact,
            mining.approximate,
            query.top,
            query.min_size,
            tuple(source.spelling(source.wire_name(name)) for name in query.containing),
        )
        if history and not self._every:
            self._every = math.ceil(source.length / _REPORTS_IN_A_HISTORY)
            self._interim = self._final._replace(top=query.top or _ITEMSETS_IN_A_HISTORY)

    def messages(self) -> Iterator[Message]:
        """With `verify`, a report is passed on only once it has been proved right."""
        settings = budget.settings_for(self._source, self._mining, self._window)
        with self._open({**settings, "support": self._final.support}) as device:
            device.max_itemsets = self._mining.limit
            verifier = self._verifier(self._window_in_force(device))
            blocks = self._source.blocks()
            for message in replay(device, blocks, self._every, self._commands, self._progress):
                if isinstance(message, Failure):
                    raise self._explained(message)
                message = _with_times_and_levels(self._source, respelled(self._source, message))
                if isinstance(message, Report):
                    message = replace(message, absent=self._absent)
                    if verifier:
                        verifier.check(message, self._question(message.last))
                elif verifier and isinstance(message, Event):
                    verifier.record(message)
                yield message
        if verifier:
            self._observer.verified(verifier.reports, verifier.itemsets)

    def _count(self, option: str, length: int | timedelta) -> int:
        if isinstance(length, int):
            return length
        count = self._source.window_of(length)
        self._observer.note(f"{option} is {words.counted(count, 'transaction')}")
        return count

    def _open(self, settings: Settings) -> AbstractContextManager[Device]:
        if port := self._mining.port:
            return board_for_replay(port, self._mining.timeout, settings, self._observer.warning)
        if not find_micropython():
            self._observer.note(
                "no Unix port with viper runs here, so the firmware runs on CPython: "
                "the same answers, more slowly"
            )
        return open_unix_port(settings)

    def _window_in_force(self, device: Device) -> int | None:
        """None if there is no window. A default that leaves lines out is pointed out."""
        if self._mining.algorithm == "lc-clostream":
            return None
        window = device.settings().window
        if self._window is None and window < self._source.length:
            self._observer.warning(
                f"the window is the last {window:,} of {self._source.length:,} transactions; "
                "set --window, or cover them all with --algorithm lc-clostream"
            )
        return window

    def _verifier(self, window: int | None) -> "RunVerifier | None":
        if not self._mining.verify:
            return None
        from cfpmine_host.verifier import RunVerifier

        return RunVerifier(self._source.transactions, window)

    def _question(self, sent: int) -> Question:
        return self._final if sent == self._source.length else self._interim

    def _commands(self, sent: int) -> str:
        report = self._question(sent).command(self._source.wire_name)
        return f"{report}\n!status" if self._history else report

    def _progress(self, sent: int) -> None:
        self._observer.progress(sent, None if self._source.live else self._source.length)

    def _explained(self, failure: Failure) -> DeviceError:
        if failure.kind != "bad-line":
            return DeviceError(words.describe(failure))
        self._source.check()  # if the line itself is sound, the budget is too small for it
        return DeviceError(
            f"the miner refused transaction {(failure.at or 0) + 1:,}: "
            f"{words.printable(failure.message)}. "
            "A small budget lowers the limits on a line, so raise --memory."
        )
