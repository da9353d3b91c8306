"""Catch a simulated pump's fault. Then mine a home in a budget that its party overflows."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from cfpmine_host import reading
from cfpmine_host.api.itemsets import mine_closed
from cfpmine_host.api.options import ItemsetQuery, Mining
from cfpmine_host.commands import mine
from cfpmine_host.demo import SAMPLE, pump
from cfpmine_host.demo.simulate import STEPS_A_DAY, STEPS_AN_HOUR
from cfpmine_host.errors import CommandError
from cfpmine_host.output import words
from cfpmine_host.output.bar import BAR
from cfpmine_host.output.formats import Tables
from cfpmine_host.output.notes import Terminal
from cfpmine_host.protocol import Event, Message, Report

_FOLDER = Path("build", "demo")
_PUMP_HOUSE = """\
1. A simulated pump house logs its sensors every minute. cfpmine learns what is usual from three
healthy days, and is then given the fourth. From {:%H:%M} to {:%H:%M} the pump runs dry, though no
one sensor does anything that it has not done before.
"""
_HOME = """
2. A simulated home, with a day for a window and only 16 KiB. At a party any sensor may be on with
any other, and the tree of closed itemsets no longer fits. We ask for LC-CloStream's approximate
answer; without --approximate, the window would be searched for the exact one.
"""
_OPTIONS = (
    f"--window {STEPS_A_DAY} --every {STEPS_A_DAY} --memory 16k "
    "--support 3% --min-size 3 --top 3 --approximate --verify"
)
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_SCENES = {"Wednesday": "after the party", "Sunday": "life is back to normal"}


def main() -> None:
    print(_PUMP_HOUSE.format(*pump.FAULT))
    healthy, today = pump.write_logs(_FOLDER)
    mine.run(_typed(f"{today} --baseline {healthy} --verify".split()))

    print(_HOME)
    given = vars(_typed([SAMPLE.name, *_OPTIONS.split()]))
    mining, query = Mining.of(given), ItemsetQuery.of(given)
    with Terminal() as terminal:
        _narrate(mine_closed(SAMPLE, reading.Options(), mining, query, terminal))


def _typed(options: list[str]) -> Namespace:
    print("$ cfpmine mine", *options)
    parser = ArgumentParser()
    mine.add_arguments(parser)
    return parser.parse_args(options)


def _narrate(messages: Iterable[Message]) -> None:
    for message in messages:
        with BAR.suspended():
            if isinstance(message, Report):
                day = _DAYS[(message.last - 1) // STEPS_A_DAY]
                if day in _SCENES:
                    print(f"{day} at midnight: {_SCENES[day]}")
                    Tables(rows=0).itemsets(message)
                    print()
            elif isinstance(message, Event) and message.kind == "switch":
                print(f"{_clock(message.at or 1)}, {words.describe(message)}")


def _clock(transaction: int) -> str:
    day, step = divmod(transaction - 1, STEPS_A_DAY)
    hour, step = divmod(step, STEPS_AN_HOUR)
    return f"{_DAYS[day]} {hour:02}:{step * 60 // STEPS_AN_HOUR:02}"


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    try:
        main()
    except CommandError as error:
        sys.exit(f"cfpmine: {error}")
