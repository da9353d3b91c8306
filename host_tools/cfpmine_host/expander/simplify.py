"""Fold constants, and pick the spelling of each expression that viper compiles best."""

import ast
from typing import Any

from cfpmine_host.expander.registers import REGISTERS
from cfpmine_host.expander.syntax import POINTER_WIDTHS, Block, assign, call, clone, pointer

_COMMUTING = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr, ast.BitXor)
_UNCHANGED_BY_0 = (ast.Add, ast.Sub, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift)
_MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}


def simplify(block: Block) -> Block:
    simpler: Block = []
    for statement in block:
        match statement:
            case ast.If(test=test, body=body, orelse=orelse):
                simpler += _branch(_condition(test), simplify(body), simplify(orelse))
            case ast.While(test=test, body=body, orelse=orelse):
                body = simplify(body) or [ast.Pass()]
                simpler.append(ast.While(_condition(test), body, simplify(orelse)))
            case ast.Assign(targets=[ast.Name(id=a)], value=ast.Name(id=b)) if a == b:
                pass
            case ast.Assign(targets=[target], value=ast.IfExp(test=test, body=one, orelse=other)):
                # Viper would pass the chosen value through its stack.
                arms: list[Block] = [[assign(clone(target), each)] for each in (one, other)]
                simpler += simplify([ast.If(test, *arms)])
            case ast.Pass():
                pass
            case _:
                simpler.append(_Expressions().visit(statement))
    return simpler


def _branch(test: ast.expr, body: Block, orelse: Block) -> Block:
    if isinstance(test, ast.Constant):
        return body if test.value else orelse
    if not body:
        return [ast.If(_negated(test), orelse, [])] if orelse else []
    return [ast.If(test, body, orelse)]


def _condition(node: ast.expr) -> ast.expr:
    """Viper builds a comparison as a value before it jumps, so a plain XOR is half the code."""
    match node:
        case ast.Compare(left=left, ops=[ast.NotEq()], comparators=[right]):
            return _value(ast.BinOp(left, ast.BitXor(), right))
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
            return _negated(_value(ast.BinOp(left, ast.BitXor(), right)))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return _negated(_condition(operand))
        case ast.BoolOp(op=op, values=values):
            terms = list(map(_condition, values))
            decisive = isinstance(op, ast.Or)
            if isinstance(terms[0], ast.Constant) and bool(terms[0].value) == decisive:
                return terms[0]
            terms = terms[isinstance(terms[0], ast.Constant) :]
            return ast.BoolOp(op, terms) if len(terms) > 1 else terms[0]
        case ast.Compare():
            return _comparison(node)
    return _value(node)


def _comparison(node: ast.Compare) -> ast.expr:
    (op,), (right,) = node.ops, node.comparators
    left, right = _value(node.left), _value(right)
    if _effort(left) < _effort(right):
        left, op, right = right, _MIRRORED.get(type(op), type(op))(), left
    return ast.Compare(left, [op], [right])


def _negated(test: ast.expr) -> ast.expr:
    match test:
        case ast.Constant(value=value):
            return ast.Constant(int(not value))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return operand
    return ast.UnaryOp(ast.Not(), test)


def _value(node: ast.expr) -> ast.expr:
    simpler: ast.expr = _Expressions().visit(node)
    return simpler


class _Expressions(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        return _operation(self.visit(node.left), node.op, self.visit(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        node.operand = self.visit(node.operand)
        return _folded(node) if isinstance(node.operand, ast.Constant) else node

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        test = _condition(node.test)
        if isinstance(test, ast.Constant):
            return self.visit(node.body if test.value else node.orelse)
        return ast.IfExp(test, self.visit(node.body), self.visit(node.orelse))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        """As a value, a comparison is cast, since viper will not store a bool in an int."""
        return call("int", _comparison(node))

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        match node:
            case ast.Call(func=ast.Name("int"), args=[ast.Call(func=ast.Name("int")) as cast]):
                return cast
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        assert isinstance(node.value, ast.Call)
        width = POINTER_WIDTHS[ast.unparse(node.value.func)]
        return _access(width, self.visit(node.value.args[0]), self.visit(node.slice))


def _access(width: int, address: ast.expr, index: ast.expr) -> ast.expr:
    """A constant index is free, so the address's constant moves there."""
    base, offset = _split(address)
    if isinstance(index, ast.Constant) and offset > 0 and not offset % width:
        address, index = base, _operation(index, ast.Add(), ast.Constant(offset // width))
    match address, index:
        case ast.BinOp(
            ast.BinOp(element, ast.Mult(), ast.Constant(scale)), ast.Add(), ast.Name(name) as start
        ), ast.Constant(0) if scale == width and name in REGISTERS:
            address, index = start, element
    return ast.Subscript(pointer(width, address), index)


def _operation(left: ast.expr, op: ast.operator, right: ast.expr) -> ast.expr:
    if isinstance(left, ast.Constant) and isinstance(right, ast.Constant):
        return _folded(ast.BinOp(left, op, right))
    if isinstance(op, (ast.Add, ast.Sub)):
        (left, first), (right, second) = _split(left), _split(right)
        offset = first + second if isinstance(op, ast.Add) else first - second
        if offset:
            total = _ordered(left, op, right)
            return _ordered(
                total, ast.Add() if offset > 0 else ast.Sub(), ast.Constant(abs(offset))
            )
    return _ordered(left, op, right)


def _ordered(left: ast.expr, op: ast.operator, right: ast.expr) -> ast.expr:
    """The harder operand goes first, or viper would spill the other while it works that out."""
    if isinstance(op, _COMMUTING) and _effort(left) < _effort(right):
        left, right = right, left
    if isinstance(right, ast.Constant):
        if right.value == 0 and isinstance(op, _UNCHANGED_BY_0):
            return left
        if right.value == 1 and isinstance(op, ast.Mult):
            return left
    return ast.BinOp(left, op, right)


def _effort(node: ast.expr) -> int:
    match node:
        case ast.Constant():
            return 0
        case ast.Name(id=name):
            return 1 if name in REGISTERS else 2
        case ast.BinOp(left=left, right=right):
            return 3 + _effort(left) + _effort(right)
        case ast.Subscript(value=ast.Call(args=[address]), slice=index):
            return 2 + _effort(address) + _effort(index)
    return 100


def _split(node: ast.expr) -> tuple[ast.expr, int]:
    """An expression and a constant, whose sum is `node`."""
    match node:
        case ast.Constant(value=int(offset)):
            return ast.Constant(0), offset
        case ast.BinOp(left=left, op=ast.Add(), right=ast.Constant(value=int(offset))):
            return left, offset
        case ast.BinOp(left=left, op=ast.Sub(), right=ast.Constant(value=int(offset))):
            return left, -offset
    return node, 0


def _folded(node: ast.expr) -> ast.Constant:
    code = compile(ast.fix_missing_locations(ast.Expression(node)), "<constant>", "eval")
    return ast.Constant(int(eval(code)))
