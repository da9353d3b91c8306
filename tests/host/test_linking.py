"""The modules that a board gets must behave as the sources do."""

import ast
import json
import subprocess

import pytest
from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.flashing.build import build_package
from cfpmine_host.flashing.linking import _ROOTS, link
from cfpmine_host.flashing.names import shorten_names

PROGRAM = """
import json, sys
from cfpmine import Miner
from oracle import Dice, as_text
said = []
miner = Miner(20, 6000, said.append, levels={"t": (1, 2)})
miner.feed(as_text(Dice(1).transactions(70, 10, 70)) + b"t=1.5\\n\\xff\\n")
said += [sorted(miner.report(9)), sorted(miner.report(9, approximate=True))]
assert not [name for name in sys.modules if "board" in name or "readings" in name]

from cfpmine.board.loop import Loop
class Terminal:
    size = 64
    typed = b"a b\\n!report 1 window\\n!nonsense\\n"
    def read(self, chunk, timeout):
        count, chunk[: len(self.typed)], self.typed = len(self.typed), self.typed, b""
        return count
    def write(self, data, size, must_end):
        said.extend(map(json.loads, bytes(data[:size]).splitlines()))
        return True
    def collect(self):
        pass
loop = Loop(Terminal())
while loop.poll():
    pass
print(json.dumps(said))
"""


@pytest.fixture
def library(tmp_path):
    for path, code in build_package("x64").items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(code)
    return tmp_path / "lib"


def test_the_linked_firmware_says_what_the_sources_say(micropython, library):
    def said(folder):
        environment = {"MICROPYPATH": f"{folder}:{FIRMWARE.parent / 'tests' / 'firmware'}"}
        return json.loads(subprocess.check_output([micropython, "-c", PROGRAM], env=environment))

    linked = said(library)
    assert linked == said(FIRMWARE)
    assert {"type": "end", "itemsets": 1} in linked


def test_the_linked_miner_allocates_nothing_as_it_mines(micropython, library):
    program = (
        "import cfpmine, micropython; miner = cfpmine.Miner(10, 8192); micropython.heap_lock();"
        "miner.feed(b'a b\\nb\\n'); miner.check_heap();"
        "micropython.heap_unlock(); print(miner.last)"
    )
    environment = {"MICROPYPATH": str(library)}
    assert subprocess.check_output([micropython, "-c", program], env=environment) == b"2\n"


def test_two_modules_that_define_one_name_are_not_joined(tmp_path):
    texts = dict.fromkeys(_ROOTS, "") | {
        "cfpmine": "from cfpmine.other import B\nA = 1",
        "cfpmine.other": "A = B = 2\nA = 2",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match="define A"):
        link({name: tmp_path / name for name in texts})


PRIVATE_NAMES = """
class Child(Base):
    def total(self):
        self._own = 100
        return self._own + self._inherited() + self._looked_up + self._shared
class Foreign(alias):
    def total(self):
        return self._from_afar
def _helper():
    return Child()
child = _helper()
result = child.total(), Foreign().total(), getattr(child, "_looked_up"), child._shared
"""
THEIR_BASE = """
class Base:
    def __init__(self):
        self._hidden, self._looked_up, self._shared, self._from_afar = 1, 2, 4, 8
    def _inherited(self):
        return self._hidden
alias = Base
"""

INNER_PARTS = """
class Engine:
    def sync(self): return 1
    def advance(self): return 2
    def aliased(self): return 4
class Tree:
    def advance(self): return 8
engine, tree = Engine(), Tree()
other = engine
result = engine.sync() + engine.advance() + other.aliased() + tree.advance()
"""


def test_an_inner_parts_member_keeps_its_name_if_another_object_might_have_it():
    module = ast.parse(INNER_PARTS)
    shorten_names([module])
    exec(text := ast.unparse(module), namespace := {})
    assert namespace["result"] == 15
    assert ["sync" in text, "advance" in text, "aliased" in text] == [False, True, True]


def test_a_local_variable_does_not_keep_a_members_name_long():
    module = ast.parse(INNER_PARTS + "def again():\n sync = engine.sync\n return sync()")
    shorten_names([module])
    exec(text := ast.unparse(module), namespace := {})
    assert namespace["again"]() == 1 and ".sync" not in text


def test_only_the_names_that_nothing_else_can_see_are_shortened():
    modules = [ast.parse(PRIVATE_NAMES), ast.parse(THEIR_BASE)]
    shorten_names(modules)
    text = "\n".join(map(ast.unparse, reversed(modules)))
    exec(text, namespace := {})
    assert namespace["result"] == (107, 8, 2, 4)
    assert not [name for name in ("_own", "_inherited", "_hidden", "_helper") if name in text]
