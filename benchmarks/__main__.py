"""Measure cfpmine, check every answer, and print the tables of docs/performance.md."""

import os
import platform
import random
import shlex
import sys
import tempfile
from argparse import ArgumentParser
from datetime import date
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from subprocess import check_output

from cpuinfo import get_cpu_info

from . import page
from .bench import Bench
from .runs import ROOT, micropython
from .workloads import Streams

# Each is a module with a function `measure`. Reading comes first, while this process is small,
# since a child's peak memory is never reported as less than its parent's.
SECTIONS = (
    "reading feed pico budgets answers summary story alerts checkpoints mqtt paths figures".split()
)


def main() -> None:
    parser = ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument(
        "--peer",
        default=os.environ.get("CFPMINE_PEER", ""),
        metavar="COMMAND",
        help='an outside miner: COMMAND FILE WINDOW prints {"seconds", "closed", "heap"} '
        "(default: CFPMINE_PEER)",
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=random.randrange(1_000_000),
        help="for the simulated streams (default: a fresh one)",
    )
    parser.add_argument("--write", action="store_true", help="refresh the page and its plots")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section is called {min(unknown)}: choose from {', '.join(SECTIONS)}")
    if not os.environ.get("CFPMINE_DATA"):
        print(
            f"CFPMINE_DATA is unset, so every stream is simulated, from seed {arguments.seed}.",
            file=sys.stderr,
        )

    def show(name: str, markdown: str) -> None:
        print(f"## {name}\n\n{markdown}\n", flush=True)
        if arguments.write:
            page.write(name, markdown)

    show("machine", machine())
    images = page.PAGE.with_name("images") if arguments.write else ROOT / "build" / "plots"
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Streams(Path(folder), arguments.seed), shlex.split(arguments.peer), images)
        for section in arguments.sections or SECTIONS:
            for region in import_module(f"{__package__}.{section}").measure(bench):
                show(*region)


def machine() -> str:
    asking = "import sys; print(*sys.implementation.version[:3], sep='.')"
    unix_port = check_output([micropython(), "-c", asking], text=True).strip()
    return (
        f"{get_cpu_info()['brand_raw']}, {os.cpu_count()} cores, {platform.system()} on "
        f"{platform.machine()}; MicroPython {unix_port}, CPython {platform.python_version()}, "
        f"pyfim {version('pyfim')}; {date.today()}."
    )


if __name__ == "__main__":
    main()
