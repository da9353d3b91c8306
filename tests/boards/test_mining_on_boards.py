"""Flash, feed and verify, on each emulated chip."""

from pathlib import Path

import pytest
from cfpmine_host.flashing.boards import load_board
from cfpmine_host.flashing.build import build_package
from cfpmine_host.protocol import InForce
from cfpmine_host.verifier import check_own_window
from emulated_board import PATIENCE
from sensor_streams import of_type, on_wire, settle, simulated, verified_reports

ITEMS = [f"i{number}" for number in range(30)]
# Each line has all of the items but one, which makes a billion closed itemsets.
BILLION = [tuple(item for item in ITEMS if item != absent) for absent in ITEMS]

HEAP_TAKEN_BY_CODE = """
import gc
gc.collect()
before = gc.mem_free()
gc.threshold(4096)
import cfpmine.board.loop
for name in ("narrow_core", "narrow_tree", "narrow_search", "inbox"):
    __import__("cfpmine.generated." + name)
gc.collect()
print(before - gc.mem_free())
"""


def test_the_code_takes_at_most_66_kib_of_a_picos_heap(boot):
    pico = boot("pico", build_package(load_board("pico").architecture))
    assert int(pico.run(HEAP_TAKEN_BY_CODE)) <= 66 * 1024


def test_the_default_budget_gives_exact_reports_before_and_after_a_switch(boot_flashed, chip):
    board = boot_flashed(chip)
    stream = simulated(300) + BILLION
    with board.connect() as device:
        budget = device.settings().memory
        for lines in (stream[:300], BILLION):
            board.feed(on_wire(lines), 19_200)
            _, status = settle(board, device)
            [report] = verified_reports(device.command("!report 14%"), stream)
            assert (report.algorithm, report.exact) == (status["algorithm"], True)
            assert report.itemsets
            assert status["memory"] == budget >= load_board(chip).budget and not status["lost"]
            assert status["switches"] == (lines is BILLION)
    assert status["last"] == len(stream)


@pytest.mark.parametrize("chip", ["esp32", "esp32c3"])
def test_an_esp32_with_every_kernel_keeps_its_settings_in_less_memory(boot_flashed, chip):
    settings = {"memory": 80 * 1024, "input": "readings", "checked": 1, "level.temp": "18,22"}
    with boot_flashed(chip, **settings).connect() as device:
        in_force, status = device.settings().fields, device.status()
    assert in_force.items() >= (settings | {"memory": in_force["memory"]}).items()
    assert 40 * 1024 <= status.memory < settings["memory"]


@pytest.mark.parametrize("chip", ["esp32", "esp32c3"])
def test_a_running_esp32_takes_on_every_kernel_and_keeps_its_uart(boot_flashed, chip):
    board = boot_flashed(chip)
    with board.connect() as device:
        for change in ("input=readings", "level.temp=18,22", "checked=1", "checked=0"):
            device.command(f"!try {change}")
        board.feed(b"temp=25 door=1\n" * 5, 19_200)
        settle(board, device)
        [report] = verified_reports(device.command("!report"), [("door", "temp=high")] * 5)
    assert report.last == 5


def test_lines_from_the_uart_are_mined_exactly_in_the_boards_budget(boot, chip, flash, shell):
    board = boot(chip)
    flash(board, "--set", "every=250", "support=10%", "top=0")
    stream = simulated(1000)
    with board.connect() as device:
        board.feed(on_wire(stream), 38_400)
        said, status = settle(board, device)
    reports = verified_reports(said, stream)
    assert [report.last for report in reports] == [250, 500, 750, 1000]
    assert all(report.exact and report.itemsets for report in reports)
    assert status["memory"] >= load_board(chip).budget and status["switches"] == status["lost"] == 0
    assert status["free_heap"] >= 14 * 1024
    assert (
        "verified" in shell("cfpmine", "verify", "--port", board.url, "--timeout", PATIENCE).lower()
    )


def test_a_file_is_replayed_whole_though_its_lines_outgrow_the_console(
    boot_flashed, chip, shell, tmp_path
):
    stream = [[name * 20 for name in names] for names in simulated(300, sensors=8, active=0.7)]
    assert max(len(" ".join(names)) for names in stream) > 260  # an ESP32's console buffer
    (tmp_path / "lines.txt").write_bytes(on_wire(stream))
    board = boot_flashed(chip)
    options = ["--window", 50, "--memory", "32k", "--every", 100, "--support", "50%", "--verify"]
    said = shell(
        "cfpmine",
        "mine",
        tmp_path / "lines.txt",
        "--port",
        board.url,
        "--timeout",
        PATIENCE,
        *options,
    )
    assert "verified" in said.lower()
    with board.connect() as device:
        assert device.settings().window == 200


def test_the_boards_budget_can_come_back_after_other_settings(boot_flashed, chip):
    with boot_flashed(chip).connect() as device:
        budget = device.settings().memory
        for window in (50, 60, 70, 20, 150):
            device.try_settings({"window": window, "memory": 300 * window, "uart": -1})
            for command in ("!reload", f"!set window={window}"):
                assert device.ask(command, InForce).memory == budget
                assert device.status().memory == budget >= load_board(chip).budget


def test_heap_pressure_brings_a_switch_and_its_end_a_return(boot_flashed, chip):
    files = {"main.py": Path(__file__).with_name("hungry_neighbour.py").read_bytes()}
    board = boot_flashed(
        chip, files, memory="48k", min_free="16k", window=100, every=100, support="30%", top=0
    )
    stream = simulated(800)
    said = []
    with board.connect() as device:
        for start in range(0, len(stream), 200):
            board.feed(on_wire(stream[start : start + 200]), 19_200)
            said += settle(board, device)[0]
            if start == 0:
                said += device.command("!report approximate")
    switches = [each for each in of_type(said, "event") if each["event"] == "switch"]
    assert [each["algorithm"] for each in switches] == ["lc-clostream", "cfp-mine"]
    assert switches[0]["reason"] == "heap"
    reports = verified_reports(said, stream)
    assert any(not report.exact for report in reports)
    assert (reports[-1].last, reports[-1].algorithm) == (len(stream), "cfp-mine")


def test_an_overflow_loses_whole_lines_and_says_so(boot_flashed):
    pico = boot_flashed("pico", baud=921_600, window=50, rxbuf=2048)
    # Each line ends in a name of its own, so one that was cut or fused is no line of the stream.
    stream = [(*names, f"n{n}") for n, names in enumerate(simulated(600))]
    with pico.connect() as device:
        pico.feed(on_wire(stream), 921_600)
        _, status = settle(pico, device)
        report = device.command("!report 30% exact window")[-1]
    assert report.lost == status["lost"] > 0
    assert status["last"] + status["lost"] <= len(stream) and not status["refused"]
    assert set(map(frozenset, report.transactions)) <= set(map(frozenset, stream))
    check_own_window(report)


def start_an_endless_report(pico, device):
    pico.feed(on_wire(BILLION))
    settle(pico, device)
    device.send(b"!report 1\n")
    pico.wait(0.2)


def assert_ended_with_no_line_lost(error, pico, device, stream):
    said, status = settle(pico, device)
    assert [failure["error"] for failure in of_type(said, "error")] == [error]
    assert (status["last"], status["lost"]) == (len(stream), 0)
    [report] = verified_reports(device.command("!report 20%"), stream)
    assert report.exact and report.itemsets


def test_a_stop_ends_an_endless_report_while_lines_arrive(boot_flashed):
    pico = boot_flashed("pico", window=30, algorithm="window")
    lines = simulated(60)
    with pico.connect() as device:
        start_an_endless_report(pico, device)
        pico.feed(on_wire(lines[:30]))
        device.send(b"!stop\n")
        pico.feed(on_wire(lines[30:]))
        assert_ended_with_no_line_lost("stopped", pico, device, BILLION + lines)


def test_an_endless_report_ends_by_itself_before_a_line_is_lost(boot_flashed):
    pico = boot_flashed("pico", window=30, algorithm="window")
    lines = simulated(1500)  # more than the receive buffer and the inbox hold together
    with pico.connect() as device:
        start_an_endless_report(pico, device)
        pico.feed(on_wire(lines))
        assert_ended_with_no_line_lost("overrun", pico, device, BILLION + lines)


USUAL = {"baud": 115_200, "every": 1000}
FASTEST = {"baud": 921_600, "rxbuf": 8192, "every": 1000}


@pytest.mark.parametrize(
    ("name", "window", "settings", "length"),
    [
        ("T10k_L5_N1k", 100, FASTEST, None),
        ("turbine", 1000, USUAL, 2000),
        ("pump", 200, USUAL, 2000),
        pytest.param("turbine", 1000, USUAL, None, marks=pytest.mark.slow),
        pytest.param("pump", 200, USUAL, None, marks=pytest.mark.slow),
    ],
)
def test_no_line_is_lost_from_a_saturated_link(
    boot_flashed, streams, name, window, settings, length
):
    lines = (streams / f"{name}.txt").read_text().splitlines()[:length]
    stream = [tuple(line.split()) for line in lines]
    pico = boot_flashed("pico", window=window, support=1, **settings)
    with pico.connect() as device:
        pico.feed(on_wire(stream), settings["baud"])
        said, status = settle(pico, device)
    assert (status["last"], status["lost"], status["switches"]) == (len(stream), 0, 0)
    reports = verified_reports(said, [() if names == ("-",) else names for names in stream])
    assert [len(report.itemsets) for report in reports] == [20] * (len(stream) // settings["every"])
