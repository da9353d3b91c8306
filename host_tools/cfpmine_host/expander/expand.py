"""Make one flat function of a kernel: constants become numbers, fields become pointer accesses,
and helpers and generators are written out where they are used.

Every variable of the result is an int. Which record or array it stands for is known only here,
as its *kind*, which follows from the constructor or the annotation that it came from.
"""

import ast
import functools
import inspect
import textwrap
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cfpmine_host.expander.returns import without_returns
from cfpmine_host.expander.syntax import (
    Block,
    CannotExpand,
    assign,
    call,
    clone,
    contains,
    leaves,
    pointer,
)

Function = Callable[..., Any]


class Value(NamedTuple):
    code: ast.expr
    kind: Any = None


@dataclass
class Scope:
    """One use of a function. A kernel has no `results`, because it really returns."""

    function: Function
    names: dict[str, Value] = field(default_factory=dict)
    results: list[Value] | None = None
    on_yield: Callable[[list[Value]], Block] | None = None


@functools.cache
def definition(function: Function) -> ast.FunctionDef:
    node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, ast.FunctionDef)
    node.body = node.body[bool(ast.get_docstring(node)) :]
    return node


class Expansion:
    """One kernel, expanded. `calls` are the other kernels that it needs."""

    def __init__(self, kernel: Function) -> None:
        self._uses: Counter[str] = Counter()
        self.calls: set[Function] = set()
        scope = Scope(inspect.unwrap(kernel))
        for name, parameter in inspect.signature(kernel).parameters.items():
            kind = None if parameter.annotation is int else parameter.annotation
            scope.names[name] = Value(self._fresh(name), kind)
        self.parameters = dict(scope.names)
        self.body = self._block(definition(scope.function).body, scope)

    def _fresh(self, name: str) -> ast.Name:
        self._uses[name] += 1
        return ast.Name(name if self._uses[name] == 1 else f"{name}_{self._uses[name]}")

    # Statements

    def _block(self, statements: Block, scope: Scope) -> Block:
        block: Block = []
        for statement in statements:
            try:
                self._statement(statement, scope, block)
            except (CannotExpand, AttributeError, KeyError, TypeError) as error:
                where = f"{scope.function.__name__}: {ast.unparse(statement).splitlines()[0]}"
                raise CannotExpand(f"{error}\n  in {where}") from None
        return block

    def _statement(self, node: ast.stmt, scope: Scope, out: Block) -> None:
        match node:
            case ast.Assign(targets=targets, value=value):
                values = self._values(value, scope, out)
                if len(targets) + len(values) > 2:
                    values = [self._stored("value", each, out) for each in values]
                for target in targets:
                    self._assign(target, values, scope, out)
            case ast.AugAssign(target=target, op=op, value=value):
                total = self._value(ast.BinOp(target, op, value), scope)
                self._assign(target, [total], scope, out)
            case ast.Expr(value=ast.Yield(value=ast.expr() as value)) if scope.on_yield:
                out += scope.on_yield(self._values(value, scope, out))
            case ast.Expr(value=value):
                out += [ast.Expr(v.code) for v in self._values(value, scope, out, wanted=False)]
            case ast.Return(value=value):
                self._return(self._values(value, scope, out) if value else [], scope, out)
            case ast.If():
                self._if(node, scope, out)
            case ast.While(test=test, body=body, orelse=[]):
                out.append(ast.While(self._value(test, scope).code, self._block(body, scope), []))
            case ast.For(iter=ast.Call() as source, orelse=[]):
                self._for(node, source, scope, out)
            case ast.Break() | ast.Continue():
                out.append(clone(node))
            case _:
                raise CannotExpand("kernels have no such statement")

    def _assign(self, target: ast.expr, values: list[Value], scope: Scope, out: Block) -> None:
        if isinstance(target, ast.Tuple):
            for each, value in zip(target.elts, values, strict=True):
                self._assign(each, [value], scope, out)
            return
        (value,) = values
        if isinstance(target, ast.Name) and target.id not in scope.names:
            scope.names[target.id] = Value(self._fresh(target.id), value.kind)
        out.append(assign(self._value(target, scope).code, clone(value.code)))

    def _stored(self, name: str, value: Value, out: Block) -> Value:
        """`value`, worked out now. The copy costs nothing where `registers` can merge it away."""
        if isinstance(value.code, ast.Constant):
            return value
        variable = self._fresh(name)
        out.append(assign(clone(variable), value.code))
        return Value(variable, value.kind)

    def _return(self, values: list[Value], scope: Scope, out: Block) -> None:
        if scope.results is None:
            out.append(ast.Return(*(value.code for value in values)))
            return
        scope.results = scope.results or [Value(self._fresh("result"), v.kind) for v in values]
        for result, value in zip(scope.results, values, strict=True):
            out.append(assign(clone(result.code), value.code))
        out.append(ast.Return())

    def _if(self, node: ast.If, scope: Scope, out: Block) -> None:
        match node.test:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                test: ast.expr = ast.UnaryOp(ast.Not(), self._values(operand, scope, out)[0].code)
            case _:
                test = self._values(node.test, scope, out)[0].code
        out.append(ast.If(test, self._block(node.body, scope), self._block(node.orelse, scope)))

    def _for(self, node: ast.For, source: ast.Call, scope: Scope, out: Block) -> None:
        """The loop's body takes the place of the generator's `yield`."""

        def on_yield(values: list[Value]) -> Block:
            block: Block = []
            self._assign(node.target, values, scope, block)
            block += self._block(node.body, scope)
            if leaves(block, (ast.Break, ast.Continue)) and not _yields_last(inner.function):
                raise CannotExpand("only a generator that ends in its yield can be left early")
            return block

        generator, arguments = self._callee(source, scope)
        for index, given in enumerate(source.args):
            if isinstance(given, ast.Name) and given.id in _assigned(node):
                arguments[index] = self._stored(given.id, arguments[index], out)
        inner = self._enter(generator, arguments, out)
        inner.on_yield = on_yield
        out += self._block(definition(inner.function).body, inner)

    # Calls

    def _values(self, node: ast.expr, scope: Scope, out: Block, wanted: bool = True) -> list[Value]:
        """A whole expression. Only here may a helper of several statements be called."""
        if isinstance(node, ast.Tuple):
            return [self._value(each, scope) for each in node.elts]
        if isinstance(node, ast.Call):
            function, arguments = self._callee(node, scope)
            if _is_helper(function) and not _formula(function):
                inner = self._enter(function, arguments, out)
                out += without_returns(self._block(definition(function).body, inner))
                return list(inner.results or []) if wanted else []
        return [self._value(node, scope)]

    def _enter(self, function: Function, arguments: list[Value], out: Block) -> Scope:
        """A parameter that the function never changes can be the caller's own variable."""
        scope = Scope(function, results=[])
        changed = _assigned(definition(function))
        for name, argument in zip(inspect.signature(function).parameters, arguments, strict=True):
            if name in changed:
                self._assign(ast.Name(name), [argument], scope, out)
            elif isinstance(argument.code, ast.Name):
                scope.names[name] = argument
            else:
                scope.names[name] = self._stored(name, argument, out)
        return scope

    def _callee(self, node: ast.Call, scope: Scope) -> tuple[Any, list[Value]]:
        arguments = [self._value(each, scope) for each in node.args]
        if isinstance(node.func, ast.Attribute):
            record = self._value(node.func.value, scope)
            return getattr(record.kind, node.func.attr), [record, *arguments]
        if _is_local(node.func, scope):
            return self._value(node.func, scope).kind, arguments
        return _evaluate(node.func, scope), arguments

    def _call(self, node: ast.Call, scope: Scope) -> Value:
        function, arguments = self._callee(node, scope)
        codes = [argument.code for argument in arguments]
        if function is int:  # viper's casts, `int` and `uint`
            return Value(call(ast.unparse(node.func), *codes))
        if isinstance(function, type):
            return Value(codes[0], function)
        if _is_helper(function):
            return self._substitute(function, arguments)
        self.calls.add(function)
        result = call(function.__name__, *codes)
        return Value(call("int", result) if function.__annotations__["return"] else result)

    def _substitute(self, function: Function, arguments: list[Value]) -> Value:
        if not (formula := _formula(function)):
            raise CannotExpand(f"give the call of {function.__name__} a statement of its own")
        names = dict(zip(inspect.signature(function).parameters, arguments, strict=True))
        return self._value(formula, Scope(function, names))

    # Expressions

    def _value(self, node: ast.expr, scope: Scope) -> Value:
        match node:
            case ast.Name(id=name) if name in scope.names:
                return Value(clone(scope.names[name].code), scope.names[name].kind)
            case ast.Name() | ast.Attribute() | ast.Constant() if not _is_local(node, scope):
                constant = _evaluate(node, scope)
                if _is_helper(constant):  # passed to another helper, as a sort's order is
                    return Value(ast.Constant(0), constant)
                return Value(ast.Constant(int(constant)))
            case ast.Attribute(value=record, attr=name):
                return self._attribute(self._value(record, scope), name)
            case ast.Subscript(value=base, slice=index):
                array = self._value(base, scope)
                element = self._value(index, scope).code
                return Value(ast.Subscript(pointer(array.kind.WIDTH, array.code), element))
            case ast.Call():
                return self._call(node, scope)
            case ast.BinOp() | ast.UnaryOp() | ast.BoolOp() | ast.Compare() | ast.IfExp():
                parts = {name: self._part(part, scope) for name, part in ast.iter_fields(node)}
                kind = self._value(node.body, scope).kind if isinstance(node, ast.IfExp) else None
                return Value(type(node)(**parts), kind)
        raise CannotExpand(f"kernels have no such expression as {ast.unparse(node)}")

    def _part(self, part: Any, scope: Scope) -> Any:
        if isinstance(part, list):
            return [self._part(each, scope) for each in part]
        return self._value(part, scope).code if isinstance(part, ast.expr) else part

    def _attribute(self, record: Value, name: str) -> Value:
        part = vars(record.kind)[name]
        if isinstance(part, property) and part.fget:
            return self._substitute(part.fget, [record])
        address = ast.BinOp(record.code, ast.Add(), ast.Constant(part.offset))
        if array := getattr(part, "kind", None):
            return Value(address, array)
        return Value(ast.Subscript(pointer(part.width, address), ast.Constant(0)))


def _evaluate(node: ast.expr, scope: Scope) -> Any:
    return eval(ast.unparse(node), scope.function.__globals__)


def _assigned(node: ast.AST) -> set[str]:
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _is_local(node: ast.expr, scope: Scope) -> bool:
    """Whether a dotted name starts from a variable, rather than from a constant or a class."""
    while isinstance(node, ast.Attribute):
        node = node.value
    if isinstance(node, ast.Name):
        return node.id in scope.names
    return not isinstance(node, ast.Constant)


def _is_helper(function: Any) -> bool:
    return inspect.isfunction(function) and not hasattr(function, "is_kernel")


def _yields_last(generator: Function) -> bool:
    """Whether nothing follows its yield, in a loop that nothing follows."""
    last = definition(generator).body[-1]
    if isinstance(last, ast.While):
        last = last.body[-1]
    while isinstance(last, ast.If):
        last = last.body[-1]
    return isinstance(last, ast.Expr) and isinstance(last.value, ast.Yield)


def _formula(function: Function) -> ast.expr | None:
    """The expression of a helper that does nothing but return one."""
    match definition(function).body:
        case [ast.Return(value=ast.expr() as formula)] if not contains([formula], ast.Tuple):
            return formula
    return None
