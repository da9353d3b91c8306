"""Short ways to make and to search syntax trees."""

import ast
import copy
from collections.abc import Iterable
from typing import TypeVar

Block = list[ast.stmt]
Tree = TypeVar("Tree", bound=ast.AST)

POINTER_WIDTHS = {"ptr8": 1, "ptr16": 2, "ptr32": 4}


class CannotExpand(Exception):
    """The source uses a construct that has no equal in viper. The message says which."""


def assign(target: ast.expr, value: ast.expr) -> ast.Assign:
    return ast.Assign([target], value, lineno=0)


def call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name), list(arguments), [])


def pointer(width: int, address: ast.expr) -> ast.Call:
    return call(f"ptr{8 * width}", address)


def clone(node: Tree) -> Tree:
    return copy.deepcopy(node)


def contains(nodes: Iterable[ast.AST], kind: type[ast.AST]) -> bool:
    return any(isinstance(inner, kind) for node in nodes for inner in ast.walk(node))


def variables(node: ast.AST) -> list[ast.Name]:
    """Each mention of a variable. In an expanded kernel, any other name is being called."""
    called = {id(inner.func) for inner in ast.walk(node) if isinstance(inner, ast.Call)}
    return [n for n in ast.walk(node) if isinstance(n, ast.Name) and id(n) not in called]


def leaves(block: Block, jumps: tuple[type[ast.stmt], ...] = (ast.Break,)) -> bool:
    """Whether `block` has one of these jumps for the loop that it is the body of."""
    return any(
        isinstance(each, jumps)
        or (isinstance(each, ast.If) and leaves(each.body + each.orelse, jumps))
        or (isinstance(each, ast.While) and leaves(each.orelse, jumps))
        for each in block
    )
