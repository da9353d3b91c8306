"""Share viper's registers among a kernel's variables.

Viper keeps only a function's first three locals in registers, and only two when mpy-cross
compiles it. Variables that are never alive together can be the same local, so each hot loop can
have the registers for its own.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from cfpmine_host.expander.syntax import Block, variables

REGISTERS = ("r1", "r2", "r3")
_TURNS = 4  # that a loop is presumed to make, for weighing the variables inside it


class _Loop(NamedTuple):
    """The variables that are alive where a `break` and a `continue` lead."""

    after: set[str]
    start: set[str]


class _Conflicts:
    """Which variables cannot be the same local, and which are copies of one another."""

    def __init__(self, body: Block) -> None:
        self.of: dict[str, set[str]] = defaultdict(set)
        self.copies: dict[tuple[str, str], None] = {}  # an ordered set
        self._alive_before(body, set(), _Loop(set(), set()))

    def _alive_before(self, block: Block, alive: set[str], loop: _Loop) -> set[str]:
        for statement in reversed(block):
            match statement:
                case ast.Assign(targets=[ast.Name(id=target)], value=value):
                    self._note_write(target, value, alive)
                    alive = alive - {target} | _names(value)
                case ast.If(test=test, body=body, orelse=orelse):
                    branches = [self._alive_before(each, alive, loop) for each in (body, orelse)]
                    alive = _names(test).union(*branches)
                case ast.While():
                    alive = self._alive_before_loop(statement, alive, loop)
                case ast.Break():
                    alive = loop.after
                case ast.Continue():
                    alive = loop.start
                case ast.Return():
                    alive = _names(statement)
                case _:
                    alive = alive | _names(statement)
        return alive

    def _alive_before_loop(self, node: ast.While, after: set[str], outer: _Loop) -> set[str]:
        start = _names(node.test)
        if not isinstance(node.test, ast.Constant):
            start |= self._alive_before(node.orelse, after, outer)
        while not (more := self._alive_before(node.body, start, _Loop(after, start))) <= start:
            start |= more
        return start

    def _note_write(self, target: str, value: ast.expr, alive: set[str]) -> None:
        source = value.id if isinstance(value, ast.Name) else target
        self.copies[target, source] = None
        for other in alive - {target, source}:
            self.of[target].add(other)
            self.of[other].add(target)

    def merge(self, kept: str, dropped: str) -> None:
        for other in self.of.pop(dropped, set()):
            self.of[other].add(kept)
            self.of[kept].add(other)


def allocate(body: Block, registers: list[str], parameters: Collection[str]) -> None:
    """Rename the variables of `body`. Its parameters keep their names, and may be registers."""
    conflicts = _Conflicts(body)
    weights = _weights(body, 1)
    merged: dict[str, str] = {}

    def final(name: str) -> str:
        return final(merged[name]) if name in merged else name

    def try_merging(kept: str, dropped: str) -> bool:
        if kept == dropped or dropped in conflicts.of[kept]:
            return False
        conflicts.merge(kept, dropped)
        merged[dropped] = kept
        weights[kept] += weights.pop(dropped, 0)
        return True

    for target, source in conflicts.copies:
        if source in weights and source not in parameters:
            try_merging(final(source), final(target))
    for name, _ in weights.most_common():
        if name not in parameters:
            any(try_merging(register, name) for register in registers)
    for statement in body:
        for mention in variables(statement):
            mention.id = final(mention.id)


def _weights(block: Block, turns: int) -> Counter[str]:
    """How often each variable is presumed to be used. A copy may vanish, so it counts for none."""
    weights: Counter[str] = Counter()
    for statement in block:
        match statement:
            case ast.If(test=test, body=body, orelse=orelse):
                inside = turns
            case ast.While(test=test, body=body, orelse=orelse):
                inside = turns * _TURNS
            case ast.Assign(targets=[ast.Name()], value=ast.Name()):
                weights.update({mention.id: 0 for mention in variables(statement)})
                continue
            case _:
                for mention in variables(statement):
                    weights[mention.id] += turns
                continue
        for mention in variables(test):
            weights[mention.id] += inside
        weights.update(_weights(body, inside))
        weights.update(_weights(orelse, turns))
    return weights


def _names(node: ast.AST) -> set[str]:
    return {mention.id for mention in variables(node)}
