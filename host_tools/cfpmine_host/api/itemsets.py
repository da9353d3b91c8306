"""Itemsets from data, mined by the firmware here or on a board."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cfpmine_host import reading
from cfpmine_host.api.options import ItemsetQuery, Mining
from cfpmine_host.api.run import Run
from cfpmine_host.errors import TooMany
from cfpmine_host.observer import Observer
from cfpmine_host.protocol import Message, Report

if TYPE_CHECKING:
    from cfpmine_host.baseline import Baseline


def mine_closed(
    data: reading.Data,
    options: reading.Options,
    mining: Mining,
    query: ItemsetQuery,
    observer: Observer,
) -> Generator[Message, None, None]:
    """The firmware's alerts and events, and its reports of closed itemsets."""
    with open_run(data, options, mining, query, observer) as run:
        yield from run.messages()


@contextmanager
def open_run(
    data: reading.Data,
    options: reading.Options,
    mining: Mining,
    query: ItemsetQuery,
    observer: Observer,
    for_page: bool = False,
) -> Iterator[Run]:
    """The data stays open after the run's last message. A page needs that, and statuses."""
    baseline = baseline_for(data, options, mining, observer)
    options = baseline.options if baseline else options
    with open_data(data, options, mining, observer, for_page) as source:
        if baseline and not source.live and source.length < baseline.recent:
            observer.warning(f"no alert can be decided in under {baseline.recent:,} transactions")
        try:
            yield Run(source, mining, query, observer, for_page, baseline)
        except TooMany as refusal:
            if query.top or query.maximal or query.all or query.summary:
                raise
            raise TooMany(f"{refusal}, or ask for the best with --top") from None


def baseline_for(
    data: reading.Data, options: reading.Options, mining: Mining, observer: Observer
) -> "Baseline | None":
    if mining.baseline is None:
        return None
    from cfpmine_host.baseline import learn_baseline

    baseline = learn_baseline(mining.baseline, options, mining.recent, data)
    observer.note(baseline.note)
    return baseline


@contextmanager
def open_data(
    data: reading.Data,
    options: reading.Options,
    mining: Mining,
    observer: Observer,
    read_twice: bool = False,
) -> Iterator[reading.Source]:
    """A pipe is mined as it comes, if nothing depends on its length or reads it twice."""
    own_length = mining.window is None and (mining.port or mining.algorithm == "lc-clostream")
    counted = (isinstance(mining.window, int) or own_length) and isinstance(mining.every, int)
    speaks_on_the_way = bool(mining.every) or mining.baseline is not None
    live = speaks_on_the_way and counted and not mining.verify and not read_twice
    if isinstance(data, str) and data == "-" and speaks_on_the_way and not live:
        observer.note(
            "standard input is read to its end first; to mine it as it comes, give "
            "--window and any --every as numbers, without --verify or --html"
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
