"""Play one source through the firmware, and give its messages in the source's own terms."""

import math
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

from cfpmine_host import reading
from cfpmine_host.api.budget import Budget, budgets, line_limits
from cfpmine_host.api.names import absent_names
from cfpmine_host.api.options import SUPPORT, TOP, ItemsetQuery, Mining
from cfpmine_host.device import Device, open_unix_port
from cfpmine_host.device.replay import board_for_replay, replay
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.observer import Observer
from cfpmine_host.output import words
from cfpmine_host.protocol import Alert, Event, Failure, Message, Question, Report
from cfpmine_host.runtime import find_micropython

if TYPE_CHECKING:
    from cfpmine_host.baseline import Baseline
    from cfpmine_host.verifier import RunVerifier

_STATUSES_FOR_A_PAGE = 100


def respelled(source: reading.Source, message: Message) -> Message:
    """A message with its names as the source spells them."""
    if source.respelled and isinstance(message, Alert | Report):
        return message.renamed(cache(source.spelling))
    return message


def _with_times_and_levels(source: reading.Source, message: Message) -> Message:
    if isinstance(message, Alert | Event) and message.at:
        return message.timed(source.time_of(message.at))
    if isinstance(message, Report) and message.span:
        first_time, last_time = source.time_of(message.first), source.time_of(message.last)
        return replace(message, first_time=first_time, last_time=last_time, levels=source.meanings)
    return message


class _OutOfRoom(Exception):
    """This budget does not hold the window, and there is another to try."""


class Run:
    """One source, played through the firmware. With `statuses`, those come all along the way."""

    def __init__(
        self,
        source: reading.Source,
        mining: Mining,
        query: ItemsetQuery,
        observer: Observer,
        statuses: bool = False,
        baseline: "Baseline | None" = None,
    ) -> None:
        self.source = source
        self._mining = mining
        self._observer = observer
        self._statuses = statuses
        self._baseline = baseline
        self._verifier = _verifier_of(source, baseline) if mining.verify else None
        # A second try passes over the reports up to this transaction, and over so many alerts.
        self._reported, self._alerts = -1, 0
        self._absent = absent_names(source, query.containing, observer)
        self._window = None if mining.window is None else self._count("--window", mining.window)
        self._every = self._count("--every", mining.every)
        self._question = Question(
            mining.support or ("1" if query.top or query.summary else SUPPORT),
            mining.exact,
            mining.approximate,
            query.top,
            query.min_size,
            tuple(source.spelling(source.wire_name(name)) for name in query.containing),
            query.summary,
        )
        self._fallback = None
        if query.or_top:
            self._fallback = Question(SUPPORT, mining.exact, top=max(TOP, query.summary))
        self._wanted = "summary" if query.summary and not query.or_top else "exact answer"

    def messages(self) -> Generator[Message, None, None]:
        """With `verify`, a report or an alert is passed on only once it has been proved right."""
        if not (self._mining.port or find_micropython()):
            self._observer.note(
                "no Unix port with viper runs here, so the firmware runs on CPython: "
                "the same answers, more slowly"
            )
        is_summary = bool(self._question.summary)
        *tries, last = budgets(self.source, self._mining, self._window, is_summary)
        for budget in tries:
            with suppress(_OutOfRoom):
                yield from self._play(budget, may_retry=True)
                break
        else:
            yield from self._play(last, falling_back=bool(tries))
        if self._verifier:
            verifier = self._verifier
            self._observer.verified(verifier.reports, verifier.itemsets, verifier.alerts)

    def _play(
        self, budget: Budget, may_retry: bool = False, falling_back: bool = False
    ) -> Iterator[Message]:
        with ExitStack() as stack:
            try:
                device = stack.enter_context(self._open(budget))
            except InputError:  # if the fault is not in the budget, the last try will show it
                if may_retry:
                    raise _OutOfRoom from None
                raise
            if outgrown := falling_back and budget.algorithm == "lc-clostream":
                self._observer.note(f"{self._why_no_window()[0]}, so LC-CloStream mines it")
            device.max_itemsets = self._mining.limit
            window = self._window_in_force(budget, device)
            if self._baseline:
                self._baseline.send(device, self.source)
            repeated = self._alerts
            for message in self._replay(device):
                if outgrown and _falls_short(message):
                    self._give_up_exactness(message)
                    outgrown = False  # The advice is given once.
                if isinstance(message, Failure):
                    if message.kind == "bad-line":
                        self.source.check()  # if the line is sound, the budget is too small for it
                    if may_retry and message.kind in ("out-of-room", "bad-line"):
                        raise _OutOfRoom
                    raise _explained(message, self._wanted)
                if isinstance(message, Alert) and repeated:
                    repeated -= 1
                else:
                    yield self._finished(message, window)

    def _replay(self, device: Device) -> Iterator[Message]:
        """A summary needs a window, and more than a few transactions in it."""
        every = self._every
        if self._statuses and not every:
            every = math.ceil(self.source.length / _STATUSES_FOR_A_PAGE)
        blocks, live = self.source.blocks(), self.source.live
        for message in replay(device, blocks, every, self._commands, self._progress, live):
            no_window = isinstance(message, Failure) and message.kind == "inexact"
            too_few = isinstance(message, Report) and message.span and words.too_few(message)
            if not (self._fallback and no_window):
                yield message
            if self._fallback and (no_window or too_few):
                yield from device.command(self._fallback.command())

    def _finished(self, message: Message, window: int | None) -> Message:
        message = _with_times_and_levels(self.source, respelled(self.source, message))
        if isinstance(message, Report):
            message = replace(message, absent=self._absent)
            if self._verifier:
                asked = self._fallback if self._fallback and message.top else self._question
                self._verifier.check(message, asked, window)
            self._reported = message.last
        elif isinstance(message, Alert):
            if self._verifier:
                self._verifier.check_alert(message)
            self._alerts += 1
        elif self._verifier and isinstance(message, Event):
            self._verifier.record(message)
        return message

    def _why_no_window(self) -> tuple[str, str]:
        """Why the whole file is not held, and what to do about it."""
        advice = "mine its end with --window"
        if self._mining.memory is None:
            return "the file is past the limits of a window", advice
        cause = f"the file does not fit in {words.size(self._mining.memory)}"
        return cause, f"leave out --memory, or {advice}"

    def _give_up_exactness(self, message: Message) -> None:
        cause, advice = self._why_no_window()
        if self._mining.exact or isinstance(message, Failure):
            raise DeviceError(f"no {self._wanted}, since {cause}; {advice}")
        self._observer.warning(f"for an exact answer of the whole file, {advice}")

    def _count(self, option: str, length: int | timedelta) -> int:
        if isinstance(length, int):
            return length
        count = self.source.window_of(length)
        self._observer.note(f"{option} is {words.counted(count, 'transaction')}")
        return count

    def _open(self, budget: Budget) -> AbstractContextManager[Device]:
        mining = self._mining
        settings = {name: value for name, value in budget._asdict().items() if value is not None}
        settings |= line_limits(self.source, mining)
        settings |= {"epsilon": mining.epsilon, "support": self._support()}
        if mining.port:
            return board_for_replay(mining.port, mining.timeout, settings, self._observer.warning)
        return open_unix_port(settings, self._question.top)

    def _support(self) -> str:
        """LC-CloStream's epsilon must be below it, and a summary never comes from that."""
        return (self._fallback or self._question).support

    def _window_in_force(self, budget: Budget, device: Device) -> int | None:
        """None if there is no window. A board's own, if it leaves lines out, is pointed out."""
        if budget.algorithm == "lc-clostream":
            return None
        window = budget.window or device.settings().window
        if self._window is None and window < self.source.length:
            self._observer.warning(
                f"the board's window is the last {window:,} of {self.source.length:,} "
                "transactions; set --window, or cover them all with --algorithm lc-clostream"
            )
        return window

    def _commands(self, sent: int) -> str:
        if sent <= self._reported:
            return ""
        is_due = self._every or not self._statuses or sent == self.source.length
        commands = [self._question.command(self.source.wire_name)] if is_due else []
        return "\n".join(commands + ["!status"] * self._statuses)

    def _progress(self, sent: int) -> None:
        self._observer.progress(sent, None if self.source.live else self.source.length)


def _falls_short(message: Message) -> bool:
    """LC-CloStream's table is exact for the whole file until memory forces it to drop something."""
    if isinstance(message, Report):
        return not message.exact or message.first > 1
    return isinstance(message, Failure) and message.kind == "inexact"


def _explained(failure: Failure, wanted: str) -> DeviceError:
    if failure.kind == "inexact":
        return DeviceError(
            f"no {wanted}, since the miner holds no window; "
            "use --algorithm window, with as much --memory as that needs"
        )
    if failure.kind != "bad-line":
        return DeviceError(words.describe(failure))
    return DeviceError(
        f"the miner refused transaction {(failure.at or 0) + 1:,}: "
        f"{words.printable(failure.message)}. "
        "A small budget lowers the limits on a line, so raise --memory."
    )


def _verifier_of(source: reading.Source, baseline: "Baseline | None") -> "RunVerifier":
    from cfpmine_host.verifier import RunVerifier

    return RunVerifier(source.transactions, baseline.lines if baseline else None)
