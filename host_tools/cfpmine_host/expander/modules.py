"""The text of the generated modules."""

import ast
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.expander.expand import Expansion, Function
from cfpmine_host.expander.registers import REGISTERS, allocate
from cfpmine_host.expander.simplify import simplify
from cfpmine_host.expander.source import CELLS, import_kernels
from cfpmine_host.expander.syntax import Block, assign, call, variables
from cfpmine_host.expander.temporaries import remove_temporaries

GENERATED = FIRMWARE / "cfpmine" / "generated"

_HEADING = """\
# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
"""


def generate() -> dict[str, str]:
    """Each file's text, by its name."""
    files = {"__init__.py": _HEADING}
    for form in CELLS:
        for module in import_kernels(form).MODULES:
            if module.has_cells or form == "narrow":
                name = module.name_in(form)
                files[f"{name}.py"] = _text(_lines(module, form))
                if module.apart:
                    functions = map(expanded, module.apart)
                    files[f"{name}_apart.py"] = _text(["import micropython", *functions])
    return files


def expanded(kernel: Function) -> str:
    return _function(kernel, Expansion(kernel))


def _text(lines: Iterable[str]) -> str:
    return _HEADING + "\n".join(lines) + "\n"


def _lines(module: Any, form: str) -> Iterator[str]:
    """An extension adds its kernels to its base, so that one namespace has all that is loaded."""
    expansions = {kernel: Expansion(kernel) for kernel in module.kernels}
    base = module.base and module.base.name_in(form)
    yield "import micropython"
    if module.apart:
        yield f"from .{module.name_in(form)}_apart import *"
    if base:
        called = set().union(*(each.calls for each in expansions.values()))
        needed = called.intersection(module.base.kernels)
        yield f"from . import {base}"
        yield from sorted(f"from .{base} import {kernel.__name__}" for kernel in needed)
    prefix = f"{base}." if base else ""
    for name, value in module.constants.items():
        yield f"{prefix}{name} = {value!r}"
    for kernel, expansion in expansions.items():
        if kernel not in module.apart:
            yield _function(kernel, expansion)
        if base:
            yield f"{prefix}{kernel.__name__} = {kernel.__name__}"


def _function(kernel: Function, expansion: Expansion) -> str:
    parameters, registers, body = _arguments(expansion)
    body += remove_temporaries(simplify(expansion.body), list(expansion.parameters))
    allocate(body, registers, parameters)
    body = simplify(body)
    # Viper numbers locals as it meets them, so the registers must be the first.
    used = {mention.id for statement in body for mention in variables(statement)}
    unset = [name for name in registers if name not in parameters and name in used]
    code = ast.unparse(
        ast.Module([*(assign(ast.Name(r), ast.Constant(0)) for r in unset), *body], [])
    )
    signature = ", ".join(f"{name}: {kind}" for name, kind in parameters.items())
    result = " -> int" if kernel.__annotations__["return"] else ""
    heading = f"\n@micropython.viper\ndef {kernel.__name__}({signature}){result}:\n"
    return heading + textwrap.indent(code, "    ")


def _arguments(expansion: Expansion) -> tuple[dict[str, str], list[str], Block]:
    """The viper parameters, the registers that ints can use, and code to copy the arguments out.

    The first arguments arrive in the registers. A buffer's keeps its type, and is lost to ints.
    """
    parameters: dict[str, str] = {}
    registers = list(REGISTERS)
    copies: Block = []
    for place, (name, value) in enumerate(expansion.parameters.items()):
        if value.kind and place:
            parameters[f"{name}_buffer"] = "ptr8"
            copies.append(assign(ast.Name(name), call("int", ast.Name(f"{name}_buffer"))))
            registers = [each for each in registers if each not in REGISTERS[place : place + 1]]
        else:
            passed = REGISTERS[place] if place < len(REGISTERS) else f"{name}_argument"
            parameters[passed] = "int"
            copies.append(assign(ast.Name(name), ast.Name(passed)))
    return parameters, registers, copies
