"""The streams, and the windows and budgets in which they are mined."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from .simulate import STAND_INS

KIB = 1024
_SIMULATED_LINES = 5000


class Workload(NamedTuple):
    stream: str
    window: int


WORKLOADS = [
    Workload("T10k_L5_N1k", 100),
    Workload("T10k_L5_N1k", 1000),
    Workload("T10k_L5_N50", 100),
    Workload("T10k_L5_N50", 500),
    Workload("retail", 100),
    Workload("retail", 500),
    Workload("mushroom", 50),
    Workload("home", 500),
    Workload("turbine", 1000),
    Workload("pump", 200),
    Workload("room", 100),
]
STREAMS = list(dict.fromkeys(workload.stream for workload in WORKLOADS))


@dataclass(frozen=True)
class Stream:
    """A file with a transaction on each line, its names parted by blanks."""

    name: str
    path: Path
    simulated: bool

    @cached_property
    def text(self) -> bytes:
        return self.path.read_bytes()

    @cached_property
    def length(self) -> int:
        return self.text.count(b"\n")

    def transactions(self) -> Iterator[tuple[str, ...]]:
        with self.path.open() as file:
            yield from (tuple(line.split()) for line in file)


@dataclass(frozen=True)
class Streams:
    """Finds streams and makes them, in `folder`."""

    folder: Path
    seed: int

    def get(self, name: str) -> Stream:
        if data := os.environ.get("CFPMINE_DATA"):
            return Stream(name, Path(data, "streams", f"{name}.txt"), simulated=False)
        return self.simulated(name)

    def simulated(self, name: str) -> Stream:
        path = self.folder / f"{name}.txt"
        if not path.exists():
            lines = islice(STAND_INS[name](Random(self.seed)), _SIMULATED_LINES)
            path.write_text("".join(" ".join(names) + "\n" for names in lines))
        return Stream(f"{name} (simulated)", path, simulated=True)

    def cut(self, name: str, lines: int) -> Stream:
        """So many lines of a stream, which starts over if it is too short."""
        whole = self.get(name)
        path = self.folder / f"{name}-{lines}.txt"
        if not path.exists():
            with path.open("wb") as file:
                file.writelines(islice(cycle(whole.text.splitlines(keepends=True)), lines))
        return Stream(whole.name, path, whole.simulated)
