"""The rule that moves values to the registers that suit them."""

from collections.abc import Iterator
from typing import NamedTuple

from .flow import label_indexes, live_after, successors
from .instructions import TIED_TO_PLACES, Code, Instruction, Machine

_TURNS_OF_A_LOOP = 4  # a guess, for ranking only


class Web(NamedTuple):
    """The writes of a place, and the reads that they reach. Nothing else sees those values."""

    place: str
    span: set[int]  # the instructions after which it holds a value
    writers: set[int]
    readers: set[int]

    def moved(self, code: Code, register: str) -> dict[int, Instruction]:
        changed = {index: code[index].reading(self.place, register) for index in self.readers}
        for index in self.writers:
            op, _, operands, _ = changed.get(index, code[index])
            changed[index] = Instruction(op, register, operands)
        return changed


def reassign(code: Code, machine: Machine, *, slots: bool) -> Code:
    """A web can have any register that holds nothing throughout it.

    It takes the one that makes the code shortest, and then the lowest, which keeps others free.
    """
    code, registers = list(code), machine.registers
    holding = [live.union(each.written) for each, live in zip(code, live_after(code), strict=True)]
    busy = {r: {index for index, places in enumerate(holding) if r in places} for r in registers}
    webs = list(_webs(code, holding, slots))
    if slots:
        weights = _weights(code)
        webs.sort(key=lambda web: -sum(weights[index] for index in web.readers | web.writers))
    for web in webs:
        if any(code[i].op in TIED_TO_PLACES for i in web.readers | web.writers):
            continue
        busy.get(web.place, set()).difference_update(web.span)
        choices = {r: web.moved(code, r) for r in registers if busy[r].isdisjoint(web.span)}
        if choices:
            best = min(choices, key=lambda r: sum(map(machine.size, choices[r].values())))
            busy[best] |= web.span
            for index, instruction in choices[best].items():
                code[index] = instruction
    return code


def _webs(code: Code, holding: list[set[str]], slots: bool) -> Iterator[Web]:
    following = successors(code)
    preceding: list[list[int]] = [[] for _ in code]
    for index, targets in enumerate(following):
        for target in targets:
            preceding[target].append(index)
    seen = set()
    for start, (_, place, _, _) in enumerate(code):
        if not place or start in seen or place.startswith("s") != slots:
            continue
        web, waiting = Web(place, set(), set(), set()), [start]
        while waiting:
            if (index := waiting.pop()) in web.span:
                continue
            web.span.add(index)
            if place in code[index].written:
                web.writers.add(index)
            else:
                waiting += preceding[index]
            for target in following[index]:
                if place in code[target].operands:
                    web.readers.add(target)
                if place in holding[target] and place not in code[target].written:
                    waiting.append(target)
        seen |= {index for index in web.writers if code[index].to}
        yield web


def _weights(code: Code) -> list[int]:
    """How often each instruction may run. A loop reaches from a label to the last branch back."""
    labels = label_indexes(code)
    ends = {labels[each.label]: index for index, each in enumerate(code) if each.label is not None}
    weights = [1] * len(code)
    for start, end in ends.items():
        for index in range(start, end):
            weights[index] *= _TURNS_OF_A_LOOP
    return weights
