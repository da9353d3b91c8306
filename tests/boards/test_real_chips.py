"""Where real chips differ from one another, on MicroPython's own images."""

from pathlib import Path

import pytest
from cfpmine_host.protocol import Event, Sync
from sensor_streams import of_type, on_wire, settle, simulated, verified_reports

KIB = 1024
ON_EACH_ESP32 = pytest.mark.parametrize("chip", ["esp32", "esp32c3"])

STOPPED_WATCHDOG = """
import machine, time
from cfpmine.board.esp32 import stop_watchdog
registers = machine.mem32
machine.WDT(timeout=8000)
print(registers[0x6001F048] >> 31 & 1)
stop_watchdog()
print(registers[0x6001F048] >> 31 & 1)
machine.WDT(timeout=8000)
print(registers[0x6001F048] >> 31 & 1)
stop_watchdog()
"""

KEPT_MINERS = """
import gc
gc.threshold(4096)
from cfpmine.board.loop import Loop
gc.threshold(-1)
loop, kept = Loop(), []
for window in (50, 60, 70, 80):
    print(loop.station.values["memory"])
    kept.append(loop.miner)
    loop.station.apply({"window": window})
try:
    kept[0].add(["door"])
except AttributeError:
    print("AttributeError")
"""

FOUR_CALLS_DEEPER = b"""
import gc
gc.threshold(4096)
from cfpmine.board.loop import Loop
gc.threshold(-1)
def call(depth):
    call(depth - 1) if depth > 1 else Loop().run()
call(4)
"""


def test_a_pico_mines_on_while_its_computer_sleeps_with_the_port_open(boot_flashed):
    pico = boot_flashed("pico", every=50, support=1)
    stream = simulated(650)
    with pico.connect() as device:
        pico.suspend_usb(True)
        pico.feed(on_wire(stream[:600]), 38_400)
        pico.wait(0.5)
        pico.suspend_usb(False)
        pico.feed(on_wire(stream[600:]), 38_400)
        said, status = settle(pico, device)
    assert (status["last"], status["lost"]) == (len(stream), 0)
    assert "unread" in [each["event"] for each in of_type(said, "event")]
    assert [report.last for report in verified_reports(said, stream)] == [650]


@ON_EACH_ESP32
@pytest.mark.watchdogs
def test_the_watchdog_can_be_stopped_and_started_again(boot_flashed, chip):
    assert boot_flashed(chip).run(STOPPED_WATCHDOG).split() == ["1", "0", "1"]


def test_a_miner_that_is_kept_costs_no_budget_and_cannot_be_used(boot_flashed, chip):
    first, *later, error = boot_flashed(chip).run(KEPT_MINERS).splitlines()[-5:]
    assert later == [first] * 3 and error == "AttributeError"


def test_a_picos_stack_has_room_for_a_program_around_the_loop(boot_flashed):
    pico = boot_flashed("pico", {"main.py": FOUR_CALLS_DEEPER})
    with pico.connect() as device:
        pico.feed(on_wire(simulated(50)))
        said, _ = settle(pico, device)
        # A new miner that takes on a checkpoint, a baseline and new kernels goes deepest.
        for command in ("!baseline", "!report summary=3", "!set window=300", "!set level.a=1,2"):
            said += device.command(command) + device.command("!save")
    assert "restored" in [each["event"] for each in of_type(said, "event")]
    assert not of_type(said, "error")


def system_free(device, line=b"look"):
    """The free bytes of the system heap once the neighbour has had `line`, and all else said."""
    device.send(line + b"\n")
    said = device.command("")
    [token] = [each.token for each in said if isinstance(each, Sync) and "system" in each.token]
    return int(token.split()[1]), said


@pytest.fixture
def beside_a_network(boot_flashed, chip):
    files = {"main.py": Path(__file__).with_name("network_neighbour.py").read_bytes()}
    with boot_flashed(chip, files, uart=-1, min_free="20k").connect() as device:
        yield device


@ON_EACH_ESP32
def test_a_smaller_budget_goes_back_to_the_system_heap(beside_a_network):
    device = beside_a_network
    budget, (before, _) = device.settings().memory, system_free(device)
    assert before >= 20 * KIB
    device.try_settings({"memory": budget - 20 * KIB})
    assert system_free(device)[0] >= before + 16 * KIB


@ON_EACH_ESP32
def test_the_budget_gives_way_when_the_network_takes_the_system_heap(beside_a_network):
    device = beside_a_network
    budget = device.settings().memory
    left, said = system_free(device, b"take")
    assert left < 20 * KIB
    for _ in range(600):
        if resized := [each for each in said if isinstance(each, Event) and each.kind == "resize"]:
            break
        said = list(device.messages(0.2))
    assert (resized[0].before, resized[0].after) == (budget, device.status().memory)
    assert resized[0].after < budget and system_free(device)[0] >= 20 * KIB
