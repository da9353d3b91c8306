"""Mine the simulated week in a budget that its party overflows, and tell what happens."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable

from cfpmine_host import reading
from cfpmine_host.api.itemsets import mine_closed
from cfpmine_host.api.options import ItemsetQuery, Mining
from cfpmine_host.commands import mine
from cfpmine_host.demo import SAMPLE
from cfpmine_host.demo.simulate import STEPS_A_DAY, STEPS_AN_HOUR
from cfpmine_host.errors import CommandError
from cfpmine_host.output import words
from cfpmine_host.output.bar import BAR
from cfpmine_host.output.formats import Tables
from cfpmine_host.output.notes import Terminal
from cfpmine_host.protocol import Event, Message, Report

_OPTIONS = (
    f"--window {STEPS_A_DAY} --every {STEPS_A_DAY} --memory 16k "
    "--support 3% --min-size 3 --top 5 --approximate --verify"
)
_INTRODUCTION = f"""\
A simulated home: every five minutes for a week, a line names the sensors that are on.
The window is one day, and the budget 16 KiB. While the tree does not fit, we ask for LC-CloStream's
approximate answer; without --approximate, the window would be searched for the exact one.

$ cfpmine mine {SAMPLE.name} {_OPTIONS}
"""
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_SCENES = {
    "Tuesday": "an ordinary day",
    "Wednesday": "after a party, at which any sensor was on with any other",
    "Sunday": "life is back to normal",
}


def main() -> None:
    parser = ArgumentParser()
    mine.add_arguments(parser)
    given = vars(parser.parse_args([str(SAMPLE), *_OPTIONS.split()]))
    mining, query = Mining.of(given), ItemsetQuery.of(given)
    print(_INTRODUCTION)
    with Terminal() as terminal:
        _narrate(mine_closed(SAMPLE, reading.Options(), mining, query, terminal))


def _narrate(messages: Iterable[Message]) -> None:
    """While LC-CloStream runs, its routine events are left out."""
    approximating = False
    for message in messages:
        with BAR.suspended():
            if isinstance(message, Report):
                day = _DAYS[(message.last - 1) // STEPS_A_DAY]
                if day in _SCENES:
                    print(f"{day} at midnight: {_SCENES[day]}")
                    Tables(rows=0).itemsets(message)
                    print()
            elif isinstance(message, Event) and (message.kind == "switch" or not approximating):
                print(f"{_clock(message.at or 1)}, {words.describe(message)}")
                if message.kind == "switch":
                    print()
                approximating = message.algorithm == "lc-clostream"


def _clock(transaction: int) -> str:
    day, step = divmod(transaction - 1, STEPS_A_DAY)
    hour, step = divmod(step, STEPS_AN_HOUR)
    return f"{_DAYS[day]} {hour:02}:{step * 60 // STEPS_AN_HOUR:02}"


if __name__ == "__main__":
    try:
        main()
    except CommandError as error:
        sys.exit(f"cfpmine: {error}")
