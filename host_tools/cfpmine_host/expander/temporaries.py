"""Remove variables that only carry a value to the next statement.

Expanding helpers makes many of them, and viper would store each and load it again.
"""

import ast
from collections import Counter
from collections.abc import Iterable

from cfpmine_host.expander.syntax import POINTER_WIDTHS, Block, variables


def remove_temporaries(body: Block, parameters: Iterable[str]) -> Block:
    mentions = Counter(mention.id for statement in body for mention in variables(statement))
    mentions.update(parameters)
    return _without(body, {name for name, count in mentions.items() if count == 2})


def _without(block: Block, used_once: set[str]) -> Block:
    kept: Block = []
    for statement in block:
        if isinstance(statement, (ast.If, ast.While)):
            statement.body = _without(statement.body, used_once)
            statement.orelse = _without(statement.orelse, used_once)
        while kept and _absorb(statement, kept[-1], used_once):
            kept.pop()
        kept.append(statement)
    return kept


def _absorb(statement: ast.stmt, previous: ast.stmt, used_once: set[str]) -> bool:
    """Put the value that `previous` assigns in place of its one use, if `statement` starts by it.

    Neither may call a kernel, since that could change what the other reads.
    """
    match previous, statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value), ast.If(test=test):
            reader: ast.AST = test
        case ast.Assign(targets=[ast.Name(id=name)], value=value), ast.Assign() | ast.Return():
            reader = statement
        case _:
            return False
    uses = [mention for mention in variables(reader) if mention.id == name]
    is_rewritten = isinstance(statement, ast.Assign) and statement.targets[0] in uses
    if name not in used_once or is_rewritten or not uses:
        return False
    if _calls_a_kernel(value) or _calls_a_kernel(reader):
        return False
    _Replace(uses[0], value).visit(statement)
    return True


def _calls_a_kernel(node: ast.AST) -> bool:
    names = [ast.unparse(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)]
    return any(name not in ("int", "uint", *POINTER_WIDTHS) for name in names)


class _Replace(ast.NodeTransformer):
    def __init__(self, old: ast.Name, new: ast.expr) -> None:
        self._old, self._new = old, new

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._new if node is self._old else node
