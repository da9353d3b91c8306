"""Give private names short ones, which every class shares.

MicroPython keeps each distinct name in the heap for good, in pools that double as they fill.
So on a board the private attributes and methods of a class are called _0, _1 and so on, and so
are the kernels, and the private functions of a module.
A name that is used in any other way is left as it is.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator

_FIELDS = {ast.Attribute: "attr", ast.Name: "id", ast.FunctionDef: "name", ast.alias: "name"}


def shorten_names(modules: list[ast.Module]) -> None:
    generated = [tree for tree in modules if _kernel_names(tree)]
    functions = [_functions(tree) for tree in modules if tree not in generated]
    scopes = [
        list(filter(_is_private, each)) for each in (*_members_by_family(modules), *functions)
    ]
    scopes.append(list(_kernels(generated, modules)))
    inside = {node for scope in scopes for node in scope}
    kept = {_name(node) for tree in modules for node in ast.walk(tree) if node not in inside}
    for scope in scopes:
        short: dict[str, str] = {}
        for node in scope:
            if (name := _name(node)) not in kept:
                setattr(node, _FIELDS[type(node)], short.setdefault(name, f"_{len(short)}"))


def _members_by_family(modules: list[ast.Module]) -> Iterable[list[ast.AST]]:
    """A class shares its names with its subclasses. One with a base unknown to us is left out."""
    classes = [node for tree in modules for node in tree.body if isinstance(node, ast.ClassDef)]
    names = [each.name for each in classes]
    roots: dict[str, str] = {}
    families: dict[str, list[ast.AST]] = defaultdict(list)
    for each in sorted(classes, key=lambda each: len(each.bases)):
        bases = [base for base in map(ast.unparse, each.bases) if not hasattr(builtins, base)]
        if names.count(each.name) == 1 and len(bases) <= 1 and set(bases) <= set(roots):
            roots[each.name] = roots[bases[0]] if bases else each.name
            families[roots[each.name]] += _members(each)
    return families.values()


def _members(definition: ast.ClassDef) -> Iterator[ast.AST]:
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(value=ast.Name(id="self")):
                yield node
            case ast.FunctionDef() if node in definition.body:
                yield node
            case ast.AnnAssign(target=ast.Name() as declared, value=None):
                yield declared


def _functions(tree: ast.Module) -> list[ast.AST]:
    """The definitions of a module's functions, and each mention of them in it."""
    definitions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    names = {node.name for node in definitions}
    mentions = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in names]
    return [*definitions, *mentions]


def _kernels(generated: list[ast.Module], modules: list[ast.Module]) -> Iterator[ast.AST]:
    """Plain Python reaches a kernel through something that is called `kernels`."""
    names = set().union(*map(_kernel_names, generated))
    for tree in modules:
        for node in ast.walk(tree):
            if _name(node) in names and type(node) in _FIELDS:
                owner = ast.unparse(node.value) if isinstance(node, ast.Attribute) else ""
                if tree in generated or owner.endswith("kernels"):
                    yield node


def _kernel_names(tree: ast.Module) -> set[str]:
    return {
        node.name
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        and "micropython.viper" in map(ast.unparse, node.decorator_list)
    }


def _is_private(node: ast.AST) -> bool:
    return _name(node).startswith("_") and not _name(node).endswith("_")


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
