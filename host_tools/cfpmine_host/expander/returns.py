"""Remove the returns from a helper's body, so that it can stand inside its caller.

Python has no goto. So the code after a return moves to where that return cannot reach it: into
the other branch of an `if`, or into the `else` of a loop that the return now breaks out of.
"""

import ast

from cfpmine_host.expander.syntax import Block, CannotExpand, contains, leaves


def without_returns(block: Block) -> Block:
    """`block` ends its function, and its returns have no values."""
    for index, statement in enumerate(block):
        if not contains([statement], ast.Return):
            continue
        rest = block[index + 1 :]
        if isinstance(statement, ast.If):
            _nest(statement, rest)
        elif isinstance(statement, ast.While):
            if rest and leaves(statement.body):
                raise CannotExpand("a loop that has code after it may break or return, not both")
            statement.body = _in_loop(statement.body, ends_loop=True)
            statement.orelse = without_returns(statement.orelse + rest)
        else:
            return block[:index]
        return block[: index + 1]
    return block


def _nest(branch: ast.If, rest: Block) -> None:
    if _always_returns(branch.body):
        branch.orelse += rest
    elif _always_returns(branch.orelse):
        branch.body += rest
    elif rest:
        raise CannotExpand("an `if` that has code after it must always return in one branch")
    branch.body = without_returns(branch.body) or [ast.Pass()]
    branch.orelse = without_returns(branch.orelse)


def _always_returns(block: Block) -> bool:
    match block[-1:]:
        case [ast.Return()]:
            return True
        case [ast.If(body=body, orelse=orelse)]:
            return _always_returns(body) and _always_returns(orelse)
    return False


def _in_loop(block: Block, ends_loop: bool) -> Block:
    """Turn returns into breaks. An inner loop passes its break on to the outer one."""
    for index, statement in enumerate(block):
        rest = block[index + 1 :]
        if isinstance(statement, ast.Return):
            return [*block[:index], ast.Break()]
        if isinstance(statement, ast.If):
            statement.body = _in_loop(statement.body, ends_loop and not rest)
            statement.orelse = _in_loop(statement.orelse, ends_loop and not rest)
        elif isinstance(statement, ast.While) and contains([statement], ast.Return):
            if not ends_loop or leaves(statement.body):
                raise CannotExpand("an inner loop that returns must not break, nor be in an `if`")
            statement.body = _in_loop(statement.body, ends_loop=True)
            statement.orelse = _in_loop([*statement.orelse, *rest, ast.Continue()], ends_loop=True)
            return [*block[: index + 1], ast.Break()]
    return block
