"""Each firmware module repeats the constants that it needs from layout.py. They must agree."""

import ast
from pathlib import Path

import pytest
from cfpmine import layout

PACKAGE = Path(layout.__file__).parent
SHARED = {name: value for name, value in vars(layout).items() if name.isupper()}
USERS = [*PACKAGE.glob("*.py"), Path(__file__).parents[1] / "firmware" / "test_counters.py"]


@pytest.mark.parametrize("source", USERS, ids=lambda source: source.name)
def test_shared_constants_have_the_values_of_the_layout(source):
    tree = ast.parse(source.read_text())
    read = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    for statement in tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if name in SHARED:
                assert eval(ast.unparse(value), {"const": int}) == SHARED[name], name
                assert name in read or source.name == "layout.py", f"{name} is not used"


def test_the_stand_in_pointers_catch_what_viper_would_not():
    import uctypes
    from micropython import ptr16, ptr32

    buffer = bytearray(16)
    address = uctypes.addressof(buffer)
    ptr32(address + 4)[2] = 1
    assert buffer[12] == 1
    for pointer, offset, index in ((ptr16, 1, 0), (ptr32, 2, 0), (ptr32, 4, 3)):
        with pytest.raises(IndexError):
            pointer(address + offset)[index]
    with pytest.raises(ValueError):
        ptr16(address)[0] = 1 << 16
