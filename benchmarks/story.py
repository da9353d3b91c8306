"""The whole of `cfpmine mine FILE`, which prints a summary; and the same with its page."""

from collections.abc import Iterator
from pathlib import Path

from .answers import CFPMINE, Command, timed
from .bench import Bench
from .page import Region, Row, table
from .workloads import Stream

_RUNS = 3
_MILLION = 1_000_000


def measure(bench: Bench) -> Iterator[Region]:
    streams, page = bench.streams, bench.streams.folder / "page.html"
    files = [*map(streams.get, ["room", "pump", "retail"]), streams.cut("room", _MILLION)]
    yield "story", table(_row(stream, page) for stream in files)


def _row(stream: Stream, page: Path) -> Row:
    command: Command = [*CFPMINE, "mine", stream.path]
    _, verified = timed([*command, "--verify"])
    row: dict[str, object] = {"Stream": stream.name, "Lines": stream.length}
    for column, options in ("Summary, s", []), ("With the page, s", [f"--html={page}"]):
        row[column], printed = min(timed([*command, *options]) for _ in range(_RUNS))
        assert printed == verified
    return row | {"Page, KiB": page.stat().st_size / 1024}
