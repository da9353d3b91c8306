"""Tightened code on each ESP32 does what mpy-cross's own code does on a Cortex-M0."""

import json
import random
from zlib import crc32

import pytest
from cfpmine_host.flashing.boards import load_board
from cfpmine_host.flashing.build import compile_module

from tests.host.cortex_m0 import DATA, as_built_and_tightened
from tests.host.viper_author import CONSTANTS, Author

HELPERS = [
    "other(x: int, y: int) -> int: return x - 3 * y",
    "outer(a: int, b: int) -> int: return int(inner(a)) + b",
    "inner(a: int) -> int: return int(missing()) if a else 5",
]
# mpy-cross spoils a register that it needs in this store, in each of the loads, and at the ~.
FAR = "far(a: int, p: int, b: int) -> int:\n ptr8(p + 4)[600] = a\n"
FAR += " return int(other(ptr8(p + 4)[256], ptr16(p + 4)[1200])) + ((b ^ 1) - ~(a + 1))"

CALL = """
import binascii, json, kernels, uctypes
results = []
for name, a, b in {calls}:
    data = bytearray(open("data", "rb").read())
    results.append([getattr(kernels, name)(a, uctypes.addressof(data), b), binascii.crc32(data)])
for arguments in (1, 2), (0,):
    try:
        kernels.outer(*arguments)
    except Exception as error:
        results.append(type(error).__name__)
print(json.dumps(results + [kernels.outer(0, 2)]))
"""


@pytest.mark.parametrize("chip", ["esp32", "esp32c3"])
@pytest.mark.parametrize("seed", range(2))
def test_random_functions_and_exceptions(boot, chip, seed, tmp_path):
    lengths = {f"f{number}": 20 if number == 0 else 4 for number in range(10)}
    functions = [Author(f"{seed}{name}", True).function(name, lengths[name]) for name in lengths]
    source = tmp_path / "kernels.py"
    source.write_text(
        "".join(f"@micropython.viper\ndef {each}\n" for each in [*HELPERS, FAR, *functions])
    )
    dice = random.Random(seed)
    data = dice.randbytes(2560)
    calls = [(name, *dice.choices(CONSTANTS, k=2)) for name in ["far", *lengths] * 6]
    reference, _ = as_built_and_tightened(source)
    outcomes = [reference.call(name, [a, DATA, b], data) for name, a, b in calls]
    expected = [[each.result, crc32(each.data)] for each in outcomes]

    files = {"kernels.mpy": compile_module(source, load_board(chip).architecture), "data": data}
    found = json.loads(boot(chip, files).run(CALL.format(calls=calls)))
    assert found == [*expected, "NameError", "TypeError", 7]
