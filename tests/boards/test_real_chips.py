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
def test_the_watchdog_can_be_stopped_and_started_again(boot_flashed, chip):
    assert boot_flashed(chip).run(STOPPED_WATCHDOG).split() == ["1", "0", "1"]


def system_piece(device, line=b"look"):
    """The largest piece of the system heap once the neighbour has had `line`, and all else said."""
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
    budget, (before, _) = device.settings().memory, system_piece(device)
    assert before >= 20 * KIB
    device.try_settings({"memory": budget - 20 * KIB})
    assert system_piece(device)[0] >= before + 16 * KIB


@ON_EACH_ESP32
def test_the_budget_gives_way_when_the_network_takes_the_system_heap(beside_a_network):
    device = beside_a_network
    budget = device.settings().memory
    left, said = system_piece(device, b"take")
    assert left < 20 * KIB
    for _ in range(600):
        if resized := [each for each in said if isinstance(each, Event) and each.kind == "resize"]:
            break
        said = list(device.messages(0.2))
    assert (resized[0].before, resized[0].after) == (budget, device.status().memory)
    assert resized[0].after < budget and system_piece(device)[0] >= 20 * KIB
