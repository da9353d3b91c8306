"""Itemsets from data, mined by the firmware here or on a board."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager

from cfpmine_host import reading
from cfpmine_host.api.options import ItemsetQuery, Mining
from cfpmine_host.api.run import Run
from cfpmine_host.errors import TooMany
from cfpmine_host.observer import Observer
from cfpmine_host.protocol import Message, Report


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
