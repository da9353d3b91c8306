"""What can be checked of Xtensa and RV32 code with no emulator. tests/boards runs it."""

import mpy_cross
import pytest
from cfpmine_host.expander.modules import GENERATED
from cfpmine_host.flashing.tightening import MACHINES, tighten
from cfpmine_host.flashing.tightening.instructions import Instruction, UnknownForm, label

pytestmark = pytest.mark.parametrize("architecture", ["xtensawin", "rv32imc"])


def test_kernels_are_about_halved(architecture, tmp_path):
    built = tmp_path / "module.mpy"
    source = GENERATED / "narrow_search.py"
    assert mpy_cross.run(f"-march={architecture}", "-O3", "-o", built, source).wait() == 0
    assert len(tighten(built.read_bytes(), architecture)) < 0.55 * built.stat().st_size


@pytest.mark.parametrize("gap", [1, 31, 32, 33, 63, 64, 65, 126, 127, 128, 1030, 2060])
@pytest.mark.parametrize("operands", [("r0", 0), ("r0", 5), ("r0", "r1")])
def test_a_branch_of_any_length_reaches_its_label(architecture, gap, operands):
    machine, filler = MACHINES[architecture], [Instruction("add", "r0", ("r0", 1))] * gap
    goal, branch = Instruction("add", "r1", ("r1", 1)), Instruction("eq", "", operands, 1)
    for code in [branch, *filler, label(1), goal], [label(1), goal, *filler, branch, *filler[:1]]:
        read = list(machine.instructions(machine.encode(code)))
        last = [each for each in read if each.op in ("eq", "jump")][-1]
        assert read[read.index(label(last.label)) + 1] == goal


def test_an_unknown_instruction_is_refused(architecture):
    with pytest.raises(UnknownForm):
        MACHINES[architecture].decode(b"\xff" * 8)
