"""The generated modules: which kernels each has, and what it tells plain Python of the layout.

A miner loads the core, and of its extensions only those that its settings need.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType

import uctypes

from kernels import copying, layout, outcomes
from kernels.alerts import measuring, table, watching
from kernels.board import seal, sifting
from kernels.board.state import Sieve
from kernels.checkpoint import packing, unpacking
from kernels.layout import Frame, Itemset, Line, Memory, Node, Row
from kernels.memory import lines, moving, nodes, rows
from kernels.mining import (
    addition,
    adjustment,
    catching_up,
    deletion,
    lossy,
    paths,
    projection,
    window,
)
from kernels.parse import levels, names, readings, sensors, syntax, text, translation, values
from kernels.query import cover, discovery, itemsets, outer, search, state, writing
from kernels.records import Shared, SharedHalf
from kernels.width import CELL

Kernel = Callable[..., object]


@dataclass(frozen=True)
class Module:
    name: str
    kernels: list[Kernel]
    constants: dict[str, object] = field(default_factory=dict)
    base: "Module | None" = None
    has_cells: bool = True  # If so, it has a narrow and a wide form.
    # MicroPython parses a whole file before it compiles any of it. So that a small heap can load
    # the source, these kernels go in a second file. They must call no kernel of the first.
    apart: list[Kernel] = field(default_factory=list)

    def name_in(self, form: str) -> str:
        return f"{form}_{self.name}" if self.has_cells else self.name


def _kernels_in(*sources: ModuleType) -> list[Kernel]:
    return [
        value
        for source in sources
        for value in vars(source).values()
        if hasattr(value, "is_kernel") and value.__module__ == source.__name__
    ]


def _named(source: ModuleType, names: str) -> dict[str, object]:
    return {name: vars(source)[name] for name in names.split()}


def _descriptor(record: type) -> dict[str, int]:
    """For uctypes.struct, which gives plain Python the record's shared fields by name."""
    types = {Shared: uctypes.UINT32, SharedHalf: uctypes.UINT16}
    parts = vars(record).items()
    return {name: part.offset | types[type(part)] for name, part in parts if type(part) in types}


CORE = Module(
    "core",
    _kernels_in(text, names, window, lines, rows, moving, copying, itemsets, writing),
    {
        **{name: value for name, value in vars(outcomes).items() if name.isupper()},
        **_named(layout, "CFP_MINE LC_CLOSTREAM NO_TREE FIRST_REF RAW_SEEN RAW_EXPLAINED"),
        **_named(syntax, "WIRE LISTED LF"),
        "CELL": CELL,
        "HEADER": _descriptor(Memory),
        "HEADER_SIZE": Memory.SIZE,
        "FRAME_SIZE": Frame.SIZE,
        "NODE_SIZE": Node.SIZE,
        "LINE_SIZE": Line.SIZE,
        "ROW_SIZE": Row.SIZE,
        "ITEMSET_ITEMS": Itemset.SIZE // Itemset.size.width,
        "LEAST_STACK": (layout.SORTED_ITEMS + 1) * CELL,
        "ROW_SPACING": state.ROW_SPACING,
        "BUCKET_SHARE": projection.BUCKET_SHARE,
    },
    apart=_kernels_in(lines, rows, moving, copying, itemsets, writing),
)
TREE = Module(
    "tree",
    _kernels_in(addition, deletion, catching_up, adjustment, lossy)
    + _kernels_in(paths, nodes, discovery),
    {"LOSSY_UNIT": 1 << layout.DELTA_BITS},
    CORE,
    apart=_kernels_in(addition),
)
SEARCH = Module(
    "search",
    _kernels_in(search, outer),
    {
        "SEARCH_SIZE": state.Search.SIZE + (outer.MOST_INTERVALS + 2) * state.Task.SIZE,
        "SEARCH_ITEM_SIZE": 2 * state.Task.SIZE,
    },
    CORE,
)
COVER = Module(
    "cover",
    _kernels_in(cover),
    _named(cover, "SEE SKIP COVER GAIN_UNIT GAIN_WORD PROMISE_WORD SIZE_WORD"),
    CORE,
)
LEVELS = Module(
    "levels",
    _kernels_in(translation, values, levels, sensors),
    {
        "TABLE": _descriptor(sensors.Table),
        "TABLE_SIZE": sensors.Table.SIZE + 3 & -4,
        "TABLE_PARTS": sensors.CONSTANT_PARTS,
        "ROLES_AT": sensors.Table.roles.offset,
        "SENSOR": _descriptor(sensors.Sensor),
        "SENSOR_SIZE": sensors.Sensor.SIZE,
        "SENSOR_KINDS": {"text": sensors.TEXT, "ignore": sensors.IGNORED, None: sensors.SWITCH},
        "PLACE": _descriptor(sensors.Place),
        "PLACE_SIZE": sensors.Place.SIZE,
        "EDGES_AT": sensors.Place.edges.offset,
        **_named(sensors, "LEVELLED ROLES"),
        **_named(levels, "NO_TOTAL NO_DIGIT NO_POWER"),
    },
    CORE,
)
READINGS = Module("readings", _kernels_in(readings), base=LEVELS)
ALERTS = Module(
    "alerts",
    _kernels_in(watching),
    {
        "WATCH": _descriptor(table.Watch),
        "WATCH_SIZE": table.Watch.SIZE,
        "BUCKETS_AT": table.Watch.buckets.offset,
        "CHECK": _descriptor(table.Check),
        "CHECK_SIZE": table.Check.SIZE,
        "NAME": _descriptor(table.Name),
        "NAME_SIZE": table.Name.SIZE,
        **_named(table, "UNLISTED NAME_BUCKETS STANDING"),
    },
    CORE,
)
LEARNING = Module(
    "learning",
    _kernels_in(measuring),
    {"SERIES": _descriptor(measuring.Series), "SERIES_SIZE": measuring.Series.SIZE}
    | _named(measuring, "CARRY_BITS"),
    CORE,
)
PACKING = Module(
    "packing",
    _kernels_in(packing),
    {"PACKER": _descriptor(packing.Packer), "PACKER_SIZE": packing.Packer.SIZE}
    | _named(packing, "FULL_BUFFER"),
)
UNPACKING = Module(  # These two add nothing to the core, so that a board can let them go.
    "unpacking",
    [*_kernels_in(unpacking), names.new_item],
    {"UNPACKER": _descriptor(unpacking.Unpacker), "UNPACKER_SIZE": unpacking.Unpacker.SIZE}
    | _named(unpacking, "READ_SLACK"),
)
INBOX = Module(
    "inbox",
    _kernels_in(sifting, copying),
    {"SIEVE": _descriptor(Sieve), "SIEVE_SIZE": Sieve.SIZE}
    | _named(seal, "SEAL_LENGTH")
    | _named(syntax, "COMMAND_SIGN"),
    has_cells=False,
)
SEAL = Module("seal", _kernels_in(seal), base=INBOX, has_cells=False)

MODULES = [CORE, TREE, SEARCH, COVER, LEVELS, READINGS, ALERTS, LEARNING, INBOX, SEAL]
MODULES += [PACKING, UNPACKING]
