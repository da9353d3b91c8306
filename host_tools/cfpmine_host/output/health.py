"""How the miner itself fared, for the end of the page."""

from typing import NamedTuple

from cfpmine_host.output.charts import Axis, Step
from cfpmine_host.output.history import History, Sample
from cfpmine_host.output.timeline import Timeline
from cfpmine_host.protocol import Event

# Each gauge's title, its figure in a status, and its unit.
_NODES = "Nodes", "nodes", 1
_USED = "Memory used in KiB", "used", 1024
_FREE_HEAP = "Free heap in KiB", "free_heap", 1024


class Gauge(NamedTuple):
    title: str
    axis: Axis
    points: list[tuple[int, float]]


def gauges(history: History) -> list[Gauge]:
    """A miner that keeps no tree has no nodes to count, so the memory in use takes their place."""
    statuses = history.statuses.kept
    treeless = all(each.value.algorithm == "window" for each in statuses)
    found = []
    for title, key, unit in (_USED if treeless else _NODES, _FREE_HEAP):
        if points := [(each.at, getattr(each.value, key) / unit) for each in statuses]:
            found.append(Gauge(title, Axis.up_to(max(value for _, value in points)), points))
    return found


def marks(history: History, time: Timeline) -> list[tuple[str, Sample[Event]]]:
    """The events with their sort. Of those that would cover one another, only the last."""
    found = {}
    for event in history.events:
        sort = event.value.kind if event.value.kind in ("adjust", "switch") else "other"
        found[sort, round(time.place(event.at))] = sort, event
    return list(found.values())


def approximate_stretches(history: History, time: Timeline) -> list[Step]:
    """When LC-CloStream ran. Statuses tell where a switch was not heard."""
    statuses = [(each.at, each.value.algorithm) for each in history.statuses.kept]
    switches = [(e.at, e.value.algorithm or "") for e in history.events if e.value.kind == "switch"]
    in_order = sorted(switches + statuses, key=lambda each: each[0])
    if in_order and in_order[0] not in switches:
        in_order.insert(0, (time.start, in_order[0][1]))
    stretches = []
    since = None
    for at, algorithm in in_order:
        if algorithm != "lc-clostream":
            if since is not None:
                stretches.append((time.place(since), time.place(at), 1.0))
            since = None
        elif since is None:
            since = at
    return stretches if since is None else [*stretches, (time.place(since), 100, 1)]
