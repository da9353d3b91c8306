"""The firmware's own unittest suite, on a 32-bit chip that faults on unaligned access."""

import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from cfpmine_host.flashing.build import build_package, compile_module

SUITE = Path(__file__).parent.parent / "firmware"
# The budgets in test_edges, and the disk in test_power_cuts, are larger than a Pico's whole heap.
MODULES = sorted(
    {path.stem for path in SUITE.glob("test_*.py")} - {"test_edges", "test_power_cuts"}
)
UNITTEST = Path(sys.prefix, "micropython-lib", "unittest.py")

# The build joins the modules of board/ into the loop, so the tests find them there.
PRELUDE = """
import gc, sys
gc.threshold(4096)
from cfpmine import board
from cfpmine.board import loop
for name in ("hardware", "inbox", "settings", "station"):
    sys.modules["cfpmine.board." + name] = loop
    setattr(board, name, loop)
gc.threshold(-1)
"""


@pytest.fixture(scope="module")
def files():
    if not UNITTEST.exists():
        pytest.skip("micropython-unittest is not installed; `make test-boards` does that")
    modules = {
        f"{source.stem}.mpy": compile_module(source, "armv6m")
        for source in [UNITTEST, *SUITE.glob("*.py")]
    }
    samples = {
        path.relative_to(SUITE).as_posix(): path.read_bytes() for path in SUITE.rglob("*.json")
    }
    with patch("cfpmine_host.flashing.linking.shorten_names"):  # The tests use private names.
        return build_package("armv6m") | modules | samples


@pytest.mark.parametrize("module", MODULES)
def test_module_passes(boot, files, module):
    prelude = PRELUDE if "fake_board" in (SUITE / f"{module}.py").read_text("utf-8") else ""
    script = f"{prelude}import unittest; unittest.main({module!r})"
    printed = boot("pico", files).run(script, 1800)
    assert printed.splitlines()[-1].startswith("OK") and "Ran 0 " not in printed, printed
