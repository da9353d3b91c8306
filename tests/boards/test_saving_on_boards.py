"""Checkpoints on the emulated boards: power cuts, upgrades, and a UART that flash deafens."""

import json
import subprocess

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.protocol import InForce
from cfpmine_host.runtime import find_micropython
from emulated_board import PATIENCE
from sensor_streams import of_type, on_wire, settle, simulated, verified_reports

FILE = "cfpmine.checkpoint"
LARGE = {"window": 5200, "algorithm": "window"}
# Each line is about 130 bytes, which is four times what the UART's FIFO holds.
WORDY = [tuple(f"{name}=middle" for name in names) for names in simulated(5500, 24, 0.5)]

GREEDY_MAIN = b"""
import gc
gc.threshold(4096)
from cfpmine.board.loop import Loop
gc.threshold(-1)
loop, hoard = Loop(), []
gc.collect()
while gc.mem_free() > 9000:
    hoard.append(bytearray(1000))
loop.run()
"""

UNGUARDED_WRITE = """
import machine
uart = machine.UART(1, 115200, tx=4, rx=5, rxbuf=4096, timeout=500, timeout_char=500)
for size in (0, 65536):
    uart.readline(), uart.readline()
    if size:
        with open("other", "wb") as file:
            file.write(bytes(size))
    print(sum(len(uart.readline()) != 101 for _ in range(10)))
"""


def on_unix_port(folder, lines, **settings):
    words = [f"{key}={value}" for key, value in dict(settings, state=folder).items()]
    command = [find_micropython(), "-X", "heapsize=8m", FIRMWARE / "main.py", *words]
    done = subprocess.run(command, input=lines, capture_output=True, check=True, timeout=60)
    return [json.loads(line) for line in done.stdout.splitlines()]


def large_checkpoint(folder):
    on_unix_port(folder, on_wire(WORDY[:5200]), memory="256k", **LARGE)
    return {FILE: (folder / FILE).read_bytes()}


def checkpoint_of(board):
    script = f"""
import binascii
with open({FILE!r}, "rb") as file:
    while data := file.read(512):
        print(binascii.hexlify(data).decode())
"""
    return bytes.fromhex(board.run(script))


def events(messages, kind):
    return [each for each in of_type(messages, "event") if each["event"] == kind]


def test_the_emulated_pico_is_deaf_while_it_writes_flash(boot):
    pico = boot("pico")
    pico.begin_feeding((b"x" * 100 + b"\n") * 1000, period=0.1)
    cut_at_rest, cut_in_a_write = map(int, pico.run(UNGUARDED_WRITE).split())
    assert cut_at_rest == 0 < cut_in_a_write


def test_a_pico_saves_64_kib_again_and_again_and_loses_no_line(boot_flashed, tmp_path):
    pico = boot_flashed("pico", large_checkpoint(tmp_path), **LARGE)
    said = []
    with pico.connect() as device:
        assert device.status().last == 5200
        pico.begin_feeding(on_wire(WORDY[5200:]), period=0.1)
        while pico.unsent:
            said += device.command("!save")
            pico.wait(0.53)
        _, status = settle(pico, device)
        verified_reports(device.command("!report top=5\n!save"), WORDY)
    sizes = [each["bytes"] for each in events(said, "saved")]
    assert len(sizes) == len(said) >= 8 and min(sizes) >= 64 * 1024
    assert (status["last"], status["lost"], status["refused"]) == (len(WORDY), 0, 0)

    (tmp_path / FILE).write_bytes(checkpoint_of(pico))
    there = on_unix_port(tmp_path, b"!report 100% window\n", memory="4096k", **LARGE)
    window = [each["items"] for each in there if each["type"] == "transaction"]
    assert window == [sorted(names) for names in WORDY[-5200:]]


def test_a_full_link_puts_a_large_save_off_and_loses_no_line(boot_flashed, tmp_path):
    pico = boot_flashed("pico", large_checkpoint(tmp_path), **LARGE)
    with pico.connect() as device:
        device.status()
        pico.begin_feeding(on_wire(WORDY[5200:]))
        assert events(device.command("!save"), "save-put-off")
        _, status = settle(pico, device)
        assert (status["last"], status["lost"], status["refused"]) == (len(WORDY), 0, 0)
        verified_reports(device.command("!report top=5"), WORDY)
        assert events(device.command("!save"), "saved")


def test_a_power_cut_in_a_save_leaves_a_checkpoint_that_answers_as_the_miner_did(boot_flashed):
    pico = boot_flashed("pico", save="1h", support="5%")
    stream, positions = simulated(1000), set()
    with pico.connect() as device:
        pico.feed(on_wire(stream[:300]), 38_400)
        settle(pico, device)
        device.command("!save")
    at = 300
    for delay in (0, 0.2, 0.3, 0.4, 0.5, 2):
        with pico.connect() as device:
            pico.feed(on_wire(stream[at : at + 50]), 38_400)
            settle(pico, device)
            device.send(b"!save\n")
            pico.wait(delay)
            pico.cut_power()
        pico.wait(1)
        with pico.connect() as device:
            [report] = verified_reports(device.command("!report"), stream)
        assert report.exact and report.span == 200 and report.gaps[-1] == report.last
        positions.add(report.last - at)
        at = report.last
    assert positions == {0, 50}


def test_a_pico_with_no_heap_to_spare_has_the_miner_hand_some_back(boot_flashed):
    pico, stream = boot_flashed("pico", {"main.py": GREEDY_MAIN}, min_free=0), simulated(50)
    with pico.connect() as device:
        pico.feed(on_wire(stream))
        settle(pico, device)
        said = device.command("!save")
        assert events(said, "resize") and events(said, "saved")
        assert not events(device.command("!save"), "resize")
        device.command("!set window=60")
        [report] = verified_reports(device.command("!report"), stream)
    assert report.span == 50


def test_a_standing_alert_outlasts_a_power_cut_and_another_budget(boot_flashed):
    settings = {"input": "readings", "level.flow": "10,20", "window": 100, "memory": "64k"}
    pico = boot_flashed("pico", **settings)
    pump = [names[0] == "s0" for names in simulated(200, active=0.5)]
    healthy = "".join(f"pump:{on} flow:{25 if on else 5} mains:1\n" for on in pump).encode()
    with pico.connect() as device:
        pico.feed(healthy, 38_400)
        settle(pico, device)
        device.command("!baseline")
        pico.feed(healthy.replace(b"mains:1", b"mains:0"), 38_400)
        [alert] = of_type(settle(pico, device)[0], "alert")
        assert events(device.command("!save"), "saved")
        pico.cut_power()
    pico.wait(1)
    with pico.connect() as device:
        for change in ("", "memory=48k", "memory="):
            assert not device.ask(f"!set {change}", InForce).warning
            assert of_type(device.command("!baseline alerts"), "alerts")[0]["standing"] == [alert]
        pico.feed(healthy, 38_400)
        said, status = settle(pico, device)
    assert [(each["state"], each["items"]) for each in of_type(said, "alert")] == [
        ("cleared", ["mains"])
    ]
    assert (status["last"], status["held"]) == (600, 100)


def test_the_window_outlasts_other_settings_a_replay_and_an_upgrade(
    boot_flashed, chip, flash, shell, tmp_path
):
    board, stream = boot_flashed(chip), simulated(150)
    (tmp_path / "lines.txt").write_text("a b\nb\n")
    with board.connect() as device:
        budget = device.status().memory
        board.feed(on_wire(stream[:100]), 19_200)
        settle(board, device)
        for change in ("memory=24k", "memory= window=300"):
            assert not device.ask(f"!set {change}", InForce).warning
        assert device.status().memory == budget
    shell("cfpmine", "mine", tmp_path / "lines.txt", "--port", board.url, "--timeout", PATIENCE)
    with board.connect() as device:
        board.feed(on_wire(stream[100:]), 19_200)
        settle(board, device)
    flash(board)
    with board.connect() as device:
        [report] = verified_reports(device.command("!report"), stream)
    assert (report.first, report.last, list(report.gaps)) == (1, 150, [100, 150])
