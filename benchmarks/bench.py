"""What every section is given."""

from dataclasses import dataclass
from pathlib import Path

from .workloads import Streams


@dataclass(frozen=True)
class Bench:
    streams: Streams
    peer: list[str]  # an outside miner's command, if there is one
    images: Path  # the folder for plots
