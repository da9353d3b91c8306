"""Join the firmware's many small modules into a few, for a board.

Each module that MicroPython loads costs about half a kilobyte of heap, and const() folds only
within one. So a board gets the library as one module, the loop as another and MQTT as a third,
beside the kernels. A module that is imported only inside a function stays apart, and is loaded only
when needed.

This relies on one rule, which it checks: no two modules that are joined define the same name.
"""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from importlib.util import resolve_name
from pathlib import Path
from typing import cast

from cfpmine_host.flashing.names import shorten_names, shorten_parameters

_GENERATED = "cfpmine.generated"
# Each takes in all that it imports, unless an earlier one has.
_ROOTS = (
    "cfpmine",
    "cfpmine.board.loop",
    "cfpmine.board.service",
    "cfpmine.network.settings",
    "cfpmine.board.mqtt",
    f"{_GENERATED}.narrow_core",
    f"{_GENERATED}.narrow_tree",
)
# The modules that users' programs call.
_PUBLIC = "miner limits errors report summary loop settings hardware service checkpoint".split()


def link(sources: dict[str, Path]) -> dict[str, str]:
    """The text of each module that is left, given the source file of each module by its name."""
    trees = {name: _parse(name, path) for name, path in sources.items()}
    _fold_layout(trees)
    internal = [tree for name, tree in trees.items() if name.rpartition(".")[2] not in _PUBLIC]
    shorten_parameters(internal, list(trees.values()))
    definitions = {
        node.name
        for tree in internal
        for node in tree.body
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and not node.decorator_list
    }
    homes: dict[str, str] = {}
    for root in _ROOTS:
        for name in _in_import_order(root, trees):
            homes.setdefault(name, root)
    homes |= {name: name for name in trees if name not in homes}

    joined: dict[str, list[ast.stmt]] = {}
    for name, home in homes.items():
        tree = _Imports(homes, home).visit(trees[name])
        package = name.rpartition(".")[0]
        if not home.startswith(package) and trees[package].body:  # It must still run first.
            tree.body.insert(0, ast.Import([ast.alias(package)]))
        joined.setdefault(home, []).extend(tree.body)
    modules = {home: ast.Module(body, []) for home, body in joined.items()}
    _copy_numbers(modules)
    imported = {name for tree in modules.values() for name in _names_from_outside(tree)}
    for home, tree in modules.items():
        _check_names(home, tree)
        _hide_constants(tree, imported)
    shorten_names(list(modules.values()), {name for name in definitions if name[0] != "_"})
    for tree in modules.values():
        _bare_tuples(tree)
    return {home: ast.unparse(tree) for home, tree in modules.items() if _is_needed(home, modules)}


def _parse(name: str, path: Path) -> ast.Module:
    """With absolute imports, and without what only a type checker reads."""
    tree = ast.parse(path.read_bytes())
    package = name if path.stem == "__init__" else name.rpartition(".")[0]
    body: list[ast.stmt] = []
    for statement in tree.body[bool(ast.get_docstring(tree)) :]:
        match statement:
            case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=orelse):
                body += orelse
            case ast.Assign(targets=[ast.Name(id="TYPE_CHECKING")]):
                pass
            case ast.ImportFrom(module="micropython", names=[ast.alias(name="const")]):
                pass  # The compiler knows const() by its name.
            case _:
                body.append(statement)
    tree.body = body
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            node.module = resolve_name("." * node.level + (node.module or ""), package)
            node.level = 0
    return tree


def _fold_layout(trees: dict[str, ast.Module]) -> None:
    """A board has only narrow cells, so a number such as `kernels.CELL` can be written out."""
    numbers: dict[str, int] = {}
    for name, tree in trees.items():
        for statement in tree.body[:] if name.startswith(_GENERATED) else ():
            match statement:
                case ast.Assign(
                    targets=[ast.Name(id=constant) | ast.Attribute(attr=constant)],
                    value=ast.Constant(value=int(number)),
                ):
                    numbers[constant] = number
                    tree.body.remove(statement)

    class Fold(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            if node.attr in numbers and ast.unparse(node.value).endswith("kernels"):
                return ast.Constant(numbers[node.attr])
            return self.generic_visit(node)

    for tree in trees.values():
        Fold().visit(tree)


def _in_import_order(name: str, trees: dict[str, ast.Module]) -> Iterator[str]:
    for statement in trees[name].body:
        if isinstance(statement, ast.ImportFrom) and statement.module in trees:
            for alias in statement.names:
                module = f"{statement.module}.{alias.name}"
                yield from _in_import_order(module if module in trees else statement.module, trees)
    yield name


class _Imports(ast.NodeTransformer):
    """Drops the imports that a module's new home has met already, and redirects the others."""

    def __init__(self, homes: dict[str, str], home: str) -> None:
        self._homes, self._home = homes, home
        self._dissolved: set[str] = set()  # Modules that were imported whole, as `events` is.

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if node.module not in self._homes:
            return [node]
        kept: list[ast.stmt] = []
        for alias in node.names:
            home = self._homes.get(f"{node.module}.{alias.name}")
            if home == self._home:
                self._dissolved.add(alias.name)
            elif home in _ROOTS:
                kept.append(ast.Import([ast.alias(home, alias.asname or alias.name)]))
            elif home:
                kept.append(ast.ImportFrom(node.module, [alias], 0))
            elif self._homes[node.module] != self._home:
                kept.append(ast.ImportFrom(self._homes[node.module], [alias], 0))
            elif alias.asname:
                kept.append(ast.Assign([ast.Name(alias.asname)], ast.Name(alias.name), lineno=0))
        return kept

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self._dissolved:
            return ast.Name(node.attr)
        return self.generic_visit(node)


def _names_from_outside(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.alias(name=name) | ast.Attribute(attr=name):
                yield name


def _check_names(home: str, tree: ast.Module) -> None:
    defined: set[str] = set()
    for statement in tree.body:
        match statement:
            case (
                ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name))
            ):
                if name in defined:
                    raise ValueError(f"two modules that are joined into {home} define {name}")
                defined.add(name)


def _copy_numbers(modules: dict[str, ast.Module]) -> None:
    """A module gets its own const() of a number that it imports, so neither keeps the name."""
    numbers: dict[tuple[str | None, str], ast.Assign] = {}
    for home, tree in modules.items():
        for statement in tree.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=value) if name.isupper():
                    if re.fullmatch(r"(const)?[\d()<>*+ -]+", text := ast.unparse(value)):
                        copy = ast.parse(f"{name} = const({text.removeprefix('const')})")
                        numbers[home, name] = cast(ast.Assign, copy.body[0])
    for tree in modules.values():
        copied = set()
        for statement in tree.body[:]:
            match statement:
                case ast.ImportFrom(module, [ast.alias(name, None)]) if (module, name) in numbers:
                    at = tree.body.index(statement)
                    if name in copied:
                        del tree.body[at]
                    else:
                        tree.body[at] = deepcopy(numbers[module, name])
                    copied.add(name)


def _hide_constants(tree: ast.Module, imported: set[str]) -> None:
    """A const() whose name starts with an underscore takes no memory at all."""
    hidden = set()
    for statement in tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=ast.Name("const"))):
                hidden.add(name)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(int())) if (
                name.isupper()  # defaults.py cannot say const(), since the host imports it too.
            ):
                statement.value = ast.Call(ast.Name("const"), [statement.value], [])
                hidden.add(name)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in hidden and node.id not in imported:
            node.id = f"_{node.id}"


def _bare_tuples(tree: ast.Module) -> None:
    """`a, b = x, y` allocates nothing, but only without the parentheses that unparse() adds."""
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[ast.Tuple()], value=ast.Tuple(elts=[_, _, *_] as values)):
                node.value = ast.Name(", ".join(map(ast.unparse, values)))


def _is_needed(name: str, modules: dict[str, ast.Module]) -> bool:
    """An empty package is needed only while it has a module."""
    return any(tree.body for other, tree in modules.items() if f"{other}.".startswith(f"{name}."))
