"""examples/on_a_wall.py as a board's main.py. The emulated Pico has no network."""

from pathlib import Path

import pytest
from cfpmine_host.errors import InputError

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/on_a_wall.py"


def test_it_learns_its_first_day_keeps_it_and_says_that_it_has_no_network(boot_flashed):
    pico = boot_flashed("pico", {"main.py": EXAMPLE.read_bytes()}, step=0.03, window=100)
    pico.wait(8)
    with pico.connect() as board:
        assert board.status().last > 100 and board.settings().fields["baseline"] == 1
        for command in "!mqtt", "!try mqtt=mqtt://127.0.0.1":
            with pytest.raises(InputError, match="no network"):
                board.command(command)
        board.command("!save")
    pico.cut_power()
    pico.wait(3)
    with pico.connect() as board:
        assert board.status().last > 100
        assert board.command("!baseline show")[-1].fields["transactions"] == 100
