"""Give the names that no user sees short ones, which all classes share.

MicroPython keeps each distinct name in the heap for good, in pools that double as they fill.
So on a board these are called _0, _1 and so on: the private members of a class, the private
names of a module, the kernels, the header's fields, and all members of the firmware's inner
parts. A name that is mentioned anywhere that this cannot follow is left as it is.
"""

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from string import ascii_lowercase

# The classes that no user's program touches, and the names through which other code reaches them.
_INNER_PARTS = {
    name: [name.lower()]
    for name in "Block Budget Engine Reader Regions Room Sensors Tree Watch".split()
} | {
    "Events": ["log"],
    "Governor": ["governor", "rules"],
    "Inbox": ["inbox", "link", "console"],
}
_FIELDS = {
    ast.Attribute: "attr",
    ast.Name: "id",
    ast.FunctionDef: "name",
    ast.alias: "name",
    ast.Constant: "value",
    ast.arg: "arg",
    ast.ClassDef: "name",
}

_Scope = list[ast.AST]  # Every mention of some names, which have to stay distinct.


def shorten_names(modules: list[ast.Module], internal: Collection[str] = ()) -> None:
    """`internal` has the names of the functions and classes that no user imports."""
    nodes = [node for tree in modules for node in ast.walk(tree)]
    generated = [tree for tree in modules if _kernel_names(tree)]
    scopes = [_kernels(generated, nodes), _header_fields(nodes)]
    private = [_globals(tree) for tree in modules if tree not in generated]
    # Any module may import one of these, so their numbers follow those of its private names.
    first = max(len(set(map(_name, scope))) for scope in private)
    shared = [node for node in nodes if _name(node) in internal and _is_global(node, modules)]
    scopes += [shared, *private]
    for root, members in _members_by_family(modules).items():
        if root in _INNER_PARTS:
            names = set(map(_name, members))
            scopes.append(members + _reached_through(_INNER_PARTS[root], names, nodes))
        else:
            scopes.append(list(filter(_is_private, members)))

    inside = {node for scope in scopes for node in scope} | set(_locals(nodes))
    kept = {_name(node) for node in nodes if node not in inside}
    # Where two scopes have one public name, either object might stand in for the other.
    uses = Counter(name for scope in scopes for name in set(map(_name, scope)))
    kept |= {name for name in uses if name.endswith("_") or name[0] != "_" and uses[name] > 1}
    for scope in scopes:
        short: dict[str, str] = {}
        for node, name in [(node, _name(node)) for node in scope]:
            if name not in kept:
                number = len(short) + first * (scope is shared)
                setattr(node, _FIELDS[type(node)], short.setdefault(name, f"_{number}"))


def shorten_parameters(internal: list[ast.Module], modules: list[ast.Module]) -> None:
    """Call them _a, _b and so on, but for those that have a default or are given by keyword."""
    nodes = [node for tree in modules for node in ast.walk(tree)]
    kept = {"self"} | {node.arg for node in nodes if isinstance(node, ast.keyword)}
    for top in (statement for tree in internal for statement in tree.body):
        for function in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(function, ast.FunctionDef) and not function.decorator_list:
                required = function.args.args[: -len(function.args.defaults) or None]
                names = [each.arg for each in required if each.arg not in kept]
                short = {name: f"_{ascii_lowercase[index]}" for index, name in enumerate(names)}
                for node in ast.walk(ast.Module([*function.body, *required], [])):  # type: ignore[list-item]
                    if isinstance(node, ast.arg | ast.Name) and _name(node) in short:
                        setattr(node, _FIELDS[type(node)], short[_name(node)])


def _locals(nodes: list[ast.AST]) -> Iterator[ast.AST]:
    """Each mention of a local variable, whose name is not compiled, so it may be a member's too."""
    for function in nodes:
        if isinstance(function, ast.FunctionDef):
            names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
            assigned = {node.id for node in names if type(vars(node).get("ctx")) is ast.Store}
            yield from (node for node in names if node.id in assigned)


def _members_by_family(modules: list[ast.Module]) -> dict[str, _Scope]:
    """A class shares its names with its subclasses. One with a base unknown to us is left out."""
    classes = [node for tree in modules for node in tree.body if isinstance(node, ast.ClassDef)]
    names = [each.name for each in classes]
    roots: dict[str, str] = {}
    families: dict[str, _Scope] = defaultdict(list)
    for each in sorted(classes, key=lambda each: len(each.bases)):
        bases = [base for base in map(ast.unparse, each.bases) if not hasattr(builtins, base)]
        if names.count(each.name) == 1 and len(bases) <= 1 and set(bases) <= set(roots):
            roots[each.name] = roots[bases[0]] if bases else each.name
            families[roots[each.name]] += _members(each)
    return families


def _members(definition: ast.ClassDef) -> Iterator[ast.AST]:
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(value=ast.Name(id="self")):
                yield node
            case ast.FunctionDef() if node in definition.body:
                yield node
            case ast.AnnAssign(target=ast.Name() as declared, value=None):
                yield declared


def _globals(tree: ast.Module) -> _Scope:
    """Each mention in a module of its private functions and variables. A const() needs no name."""
    found: _Scope = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    names = set(map(_name, found))
    for statement in tree.body:
        if isinstance(statement, ast.Assign) and "const(" not in ast.unparse(statement.value):
            names.update(_name(node) for node in ast.walk(statement.targets[0]))
    found += [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in names]
    return list(filter(_is_private, found))


def _kernels(generated: list[ast.Module], nodes: list[ast.AST]) -> _Scope:
    names = set().union(*map(_kernel_names, generated))
    own = [node for tree in generated for node in ast.walk(tree) if type(node) in _FIELDS]
    mentions = [node for node in own if _name(node) in names]
    return mentions + _reached_through(["kernels"], names, nodes)


def _header_fields(nodes: list[ast.AST]) -> _Scope:
    """The keys of the descriptor by which plain Python reads the block's header, as `state`."""
    keys: _Scope = []
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id="HEADER")], value=ast.Dict() as descriptor):
                keys += filter(None, descriptor.keys)
    return keys + _reached_through(["state"], set(map(_name, keys)), nodes)


def _kernel_names(tree: ast.Module) -> set[str]:
    return {
        node.name
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        and "micropython.viper" in map(ast.unparse, node.decorator_list)
    }


def _reached_through(owners: list[str], names: set[str], nodes: list[ast.AST]) -> _Scope:
    """Such as `self._engine.sync`, for the owner "engine"."""
    return [
        node
        for node in nodes
        if isinstance(node, ast.Attribute)
        and node.attr in names
        and _name(node.value).lstrip("_") in owners
    ]


def _is_global(node: ast.AST, modules: list[ast.Module]) -> bool:
    return isinstance(node, ast.Name | ast.alias) or any(node in tree.body for tree in modules)


def _is_private(node: ast.AST) -> bool:
    return _name(node).startswith("_")


def _name(node: ast.AST) -> str:
    """The name that a node mentions, if any. A string may be one, for getattr()."""
    match node:
        case (
            ast.Attribute(attr=name)
            | ast.Name(id=name)
            | ast.FunctionDef(name=name)
            | ast.ClassDef(name=name)
            | ast.alias(name=name)
            | ast.arg(arg=name)
            | ast.Constant(value=str(name))
        ):
            return name
    return ""
