"""Figures 5 to 7 of the CFP-Mine paper, drawn for this implementation."""

from collections.abc import Iterator
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .bench import Bench
from .page import Region, table
from .runs import best_of, on_unix_port
from .workloads import KIB, Stream

_RUNS = 9
_MEMORY = 512 * KIB
_WINDOWS = (20, 40, 60, 80, 100)
_ADJUSTING = {"never": "-", "by default": "--", "always": ":"}


def measure(bench: Bench) -> Iterator[Region]:
    streams = bench.streams
    stream = streams.get("T10k_L5_N1k")
    rows = [steps(stream, window) for window in _WINDOWS]
    figure, panels = _two_panels()
    for panel, step in zip(panels, ("Addition", "Deletion"), strict=True):
        panel.plot(_WINDOWS, [row[f"{step}, µs"] for row in rows], marker="o")
        panel.set(title=f"{step}: {stream.name}", xlabel="window", ylabel="µs", xticks=_WINDOWS)
        panel.set_ylim(0, 1.15 * max(row["Addition, µs"] for row in rows))
    _save(figure, bench.images / "steps.png")

    figure, panels = _two_panels()
    draw_nodes(panels[0], streams.cut("T10k_L5_N50", 100), window=20, every=2)
    draw_nodes(panels[1], streams.cut("pump", 4000), window=200, every=25)
    _save(figure, bench.images / "nodes.png")
    yield "steps", table(rows)


def steps(stream: Stream, window: int) -> dict[str, float]:
    settings = {"window": window, "memory": _MEMORY}
    add, sweep = (
        best_of(_RUNS, "paper.kernel", stream, name=name, **settings)
        for name in ("add_line", "sweep_line")
    )
    return {
        "Window": window,
        "Addition, µs": add.micros / stream.length,
        "Deletion, µs": sweep.micros / (stream.length - window),
    }


def draw_nodes(panel: Axes, stream: Stream, window: int, every: int) -> None:
    lines = range(every, stream.length + 1, every)
    for adjusting, style in _ADJUSTING.items():
        settings = {"window": window, "memory": _MEMORY, "every": every, "adjusting": adjusting}
        run = on_unix_port("paper.nodes", stream, **settings)
        assert run.stayed
        label = f"every {every} lines" if adjusting == "always" else adjusting
        panel.plot(lines, run.figures["nodes"], style, label=label)
    panel.set(title=f"{stream.name}, window {window}", xlabel="line", ylabel="nodes")
    panel.set_ylim(bottom=0)
    panel.legend(title="adjusted", frameon=False)


def _two_panels() -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    panels = list(figure.subplots(1, 2))
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _save(figure: Figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100)
    print(f"Drew {path}\n")
