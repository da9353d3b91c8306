"""Mine the simulated week in a budget that its party overflows, and tell what happens."""

import sys
from argparse import ArgumentParser

from cfpmine_host import output
from cfpmine_host.commands import mine
from cfpmine_host.demo import SAMPLE
from cfpmine_host.demo.simulate import STEPS_A_DAY, STEPS_AN_HOUR
from cfpmine_host.errors import CommandError
from cfpmine_host.output import words
from cfpmine_host.protocol import Report

_OPTIONS = (
    f"--window {STEPS_A_DAY} --every {STEPS_A_DAY} --memory 16k "
    "--support 3% --min-size 3 --top 5 --verify"
)
_INTRODUCTION = f"""\
A simulated home: every five minutes for a week, a line names the sensors that are on.
The window is one day, and the budget 16 KiB.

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
    arguments = parser.parse_args([str(SAMPLE), *_OPTIONS.split()])
    print(_INTRODUCTION)
    squeezed = False
    for message in mine.mine(arguments):
        if isinstance(message, Report):
            day = _DAYS[(message.last - 1) // STEPS_A_DAY]
            if day in _SCENES:
                print(f"{day} at midnight: {_SCENES[day]}")
                output.open_printer(arguments, several_reports=False).itemsets(message)
                print()
        elif message["event"] == "switch" or not squeezed:
            print(f"{_clock(message['at'])}, {words.happening(message)}")
            if message["event"] == "switch":
                print()
            squeezed = message.get("algorithm") == "lc-clostream"
        sys.stdout.flush()


def _clock(transaction: int) -> str:
    day, step = divmod(transaction - 1, STEPS_A_DAY)
    hour, step = divmod(step, STEPS_AN_HOUR)
    return f"{_DAYS[day]} {hour:02}:{step * 60 // STEPS_AN_HOUR:02}"


if __name__ == "__main__":
    try:
        main()
    except CommandError as error:
        sys.exit(f"cfpmine: {error}")
