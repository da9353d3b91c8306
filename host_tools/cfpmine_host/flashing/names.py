"""Give private names short ones, which every class shares.

MicroPython keeps each distinct name in the heap for good, in pools that double as they fill.
So on a board the private attributes and methods of a class are called _0, _1 and so on, and so
are the private functions of a module. A name that is used in any other way is left as it is.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator

_Named = ast.Attribute | ast.FunctionDef | ast.Name


def shorten_names(modules: list[ast.Module]) -> None:
    scopes = [*_members_by_family(modules), *map(_functions, modules)]
    inside = {node for scope in scopes for node in scope}
    kept = {_name(node) for tree in modules for node in ast.walk(tree) if node not in inside}
    for scope in scopes:
        short: dict[str, str] = {}
        for node in scope:
            name = _name(node)
            if name.startswith("_") and not name.endswith("_") and name not in kept:
                field = {ast.Attribute: "attr", ast.Name: "id"}.get(type(node), "name")
                setattr(node, field, short.setdefault(name, f"_{len(short)}"))


def _members_by_family(modules: list[ast.Module]) -> Iterable[list[_Named]]:
    """A class shares its names with its subclasses. One with a base unknown to us is left out."""
    classes = [node for tree in modules for node in tree.body if isinstance(node, ast.ClassDef)]
    names = [each.name for each in classes]
    roots: dict[str, str] = {}
    families: dict[str, list[_Named]] = defaultdict(list)
    for each in sorted(classes, key=lambda each: len(each.bases)):
        bases = [base for base in map(ast.unparse, each.bases) if not hasattr(builtins, base)]
        if names.count(each.name) == 1 and len(bases) <= 1 and set(bases) <= set(roots):
            roots[each.name] = roots[bases[0]] if bases else each.name
            families[roots[each.name]] += _members(each)
    return families.values()


def _members(definition: ast.ClassDef) -> Iterator[_Named]:
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(value=ast.Name(id="self")):
                yield node
            case ast.FunctionDef() if node in definition.body:
                yield node
            case ast.AnnAssign(target=ast.Name() as declared, value=None):
                yield declared


def _functions(tree: ast.Module) -> list[_Named]:
    """The definitions of a module's functions, and each mention of them in it."""
    definitions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    names = {node.name for node in definitions}
    mentions = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in names]
    return [*definitions, *mentions]


def _name(node: ast.AST) -> str:
    """The name that a node mentions, if any. A string may be one, for getattr()."""
    match node:
        case (
            ast.Attribute(attr=name)
            | ast.Name(id=name)
            | ast.FunctionDef(name=name)
            | ast.alias(name=name)
            | ast.arg(arg=name)
            | ast.Constant(value=str(name))
        ):
            return name
    return ""
