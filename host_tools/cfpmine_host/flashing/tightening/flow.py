"""What can follow what, and which places hold a value that is still wanted."""

from collections.abc import Callable
from itertools import accumulate

from .instructions import Code

_LONGEST_RUN = 4


def label_indexes(code: Code) -> dict[int | None, int]:
    return {each.label: index for index, each in enumerate(code) if each.op == "label"}


def successors(code: Code) -> list[list[int]]:
    labels = label_indexes(code)
    return [
        ([] if op in ("jump", "return") else [index + 1])
        + ([] if target is None or op == "label" else [labels[target]])
        for index, (op, _, _, target) in enumerate(code)
    ]


def live_after(code: Code) -> list[set[str]]:
    """For each instruction, the places that some path from it reads before writing them."""
    following = successors(code)
    before: list[set[str]] = [set() for _ in code]
    after = list(before)
    reads = [{place for place in each.operands if isinstance(place, str)} for each in code]
    writes = [each.written for each in code]
    while True:
        known = list(before)
        for index in reversed(range(len(code))):
            after[index] = set().union(*[before[each] for each in following[index]])
            before[index] = after[index].difference(writes[index]) | reads[index]
        if before == known:
            return after


def drop_unused_labels(code: Code) -> Code:
    used = {each.label for each in code if each.op != "label"}
    return [each for each in code if each.op != "label" or each.label in used]


def replace_runs(code: Code, rule: Callable[[Code], tuple[int, Code] | None]) -> Code:
    """The rule sees each short run, and may say how many to take from its start, and for what."""
    result: Code = []
    index = 0
    while index < len(code):
        taken, replacement = rule(code[index : index + _LONGEST_RUN]) or (1, [code[index]])
        result += replacement
        index += taken
    return result


def lay_out(code: Code, piece: Callable[[int, int], bytes]) -> bytes:
    """Every branch starts at its shortest, and grows until all of them reach.

    `piece` gives the machine code at an index, given the distance from its start to its label.
    """
    labels = label_indexes(code)
    pieces = [b""] * len(code)
    while True:
        starts = [0, *accumulate(map(len, pieces))]
        grown = [
            piece(index, 0 if each.label is None else starts[labels[each.label]] - starts[index])
            for index, each in enumerate(code)
        ]
        if list(map(len, grown)) == list(map(len, pieces)):
            return b"".join(grown)
        pieces = grown
