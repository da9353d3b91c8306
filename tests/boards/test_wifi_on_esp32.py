"""The image's own Wi-Fi driver and network stack, with an emulated radio and a real Mosquitto."""

from pathlib import Path

import pytest
from cfpmine_host import reading
from cfpmine_host.baseline import PATH_ON_BOARD, learn_baseline
from cfpmine_host.errors import InputError
from cfpmine_host.flashing.boards import load_board
from emulated_esp import BROKER_HOST, WIFI
from mosquitto import wait_until
from pump_streams import pump_lines
from sensor_streams import of_type, on_wire, settle, verified_reports

pytestmark = pytest.mark.parametrize("chip", ["esp32-wifi", "esp32c3-wifi"])

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/on_a_wall.py"
EXAMPLE_PINS = {"esp32-wifi": (18, 19, 21), "esp32c3-wifi": (3, 6, 7)}
NETWORK = {"wifi": WIFI, "mqtt": f"mqtt://{BROKER_HOST}/pump?period=1"}
WITH_TLS = NETWORK | {"mqtt": f"mqtts://{BROKER_HOST}/pump?ca=/ca.der"}
EVERYTHING = {"input": "readings", "level.flow": "1,2,3,4", "baseline": 1, "summary": 5}
LEAST_WITH_ALERTS = 11 * 1024
BAUD = 19_200


def troubles(said):
    """All that the board has said of a shortage."""
    errors = [each for each in of_type(said, "error") if each["error"] != "mqtt"]
    return errors + [each for each in of_type(said, "event") if each["event"] in ("resize", "lost")]


def test_it_joins_when_told_and_publishes_long_reports_in_its_budget(
    boot_flashed, chip, witness, streams
):
    lines = [tuple(line.split()) for line in (streams / "pump.txt").read_text().splitlines()[:300]]
    board = boot_flashed(chip)
    with board.connect() as device:
        budget = device.try_settings(NETWORK).memory
        print(f"{chip}: a budget of {budget:,} bytes")
        assert budget >= load_board(chip).memory
        assert "problem" in witness.wait_for("homeassistant/device/cfpmine_pump/config")["cmps"]
        board.feed(on_wire(lines), BAUD)
        said, status = settle(board, device)
        published = witness.wait_for("cfpmine/pump/report", lambda each: each["last"] == len(lines))
        said += device.command(f"!report top={published['top']}")
        [report] = verified_reports(said, lines)
        assert 10 < published["top"] < 20, "it was meant to be too long"
        counts = [each["count"] for each in published["itemsets"]]
        assert counts == [each.count for each in report.itemsets]
        assert status["memory"] == budget and not troubles(said)

        # TLS does not fit, and asking for it costs neither the window nor the connection.
        with pytest.raises(InputError, match="no room for a miner"):
            device.try_settings(WITH_TLS)
        board.feed(on_wire(lines[:1]), BAUD)
        published = witness.wait_for("cfpmine/pump/report", lambda each: each["last"] > len(lines))
        assert published["last"] - published["first"] == 199
        assert device.status().memory >= budget - 1024


def test_a_summary_is_published(boot_flashed, chip, witness):
    board = boot_flashed(chip, summary=3, **NETWORK)
    with board.connect() as device:
        board.feed(b"pump flow\ndoor\n" * 100, BAUD)
        said, status = settle(board, device)
    report = witness.wait_for("cfpmine/pump/report", lambda each: each["last"] == 200)
    assert sorted(report["itemsets"][0]["items"]) == ["flow", "pump"]
    assert report["kind"] == "summary" and "warning" not in status and not troubles(said)


def test_stored_settings_that_leave_no_room_are_kept_with_a_small_budget(boot_flashed, chip):
    board = boot_flashed(chip, window=7, **WITH_TLS)
    with board.connect() as device:
        with pytest.raises(InputError, match="no room for a miner"):
            device.command("!try window=8")
        board.feed(on_wire(pump_lines(1, 20)), BAUD)
        _, status = settle(board, device)
    assert status["held"] == 7 and status["memory"] <= 6 * 1024 and "too small" in status["warning"]


def test_a_network_that_cannot_fit_is_refused_before_it_takes_any_heap(boot_flashed, chip):
    for stored, wanted in ({}, WITH_TLS), (EVERYTHING, NETWORK):
        with boot_flashed(chip, **stored).connect() as device:
            budget = device.status().memory
            with pytest.raises(InputError, match="no room for a miner beside the network"):
                device.try_settings(wanted)
            assert device.status().memory == budget
            assert device.try_settings({"window": 300}).memory > budget - 8 * 1024


def test_the_radio_starts_though_the_stored_settings_ask_for_too_much(boot_flashed, chip):
    with boot_flashed(chip, **EVERYTHING, **NETWORK).connect() as device:
        assert device.status().warning


def test_an_alert_outlasts_a_dead_broker(boot_flashed, chip, broker, witness, tmp_path):
    (healthy := tmp_path / "healthy.txt").write_bytes(on_wire(pump_lines(1, 1000)))
    baseline = learn_baseline(healthy, reading.Options())
    board = boot_flashed(chip, {PATH_ON_BOARD: baseline.file}, **baseline.settings, **NETWORK)
    with board.connect() as device:
        witness.wait_for("cfpmine/pump/report")
        broker.save()
        broker.kill()
        board.feed(on_wire(pump_lines(2, 200) + pump_lines(3, 100, "reversed")), BAUD)
        said, status = settle(board, device)
        said += device.command("!save")
        broker.start()
        raised = of_type(said, "alert")
        witness.wait_for("cfpmine/pump/alert", raised[-1].__eq__)
        assert witness.all("cfpmine/pump/alert") == raised
        print(f"{chip}: a budget of {status['memory']:,} bytes with alerts")
        assert status["memory"] >= LEAST_WITH_ALERTS and "warning" not in status
        assert (status["last"], status["held"]) == (300, 200) and not troubles(said)


def test_flash_sets_it_up_and_upgrades_it_while_it_publishes(
    boot_flashed, chip, flash, witness, tmp_path
):
    (healthy := tmp_path / "healthy.txt").write_bytes(on_wire(pump_lines(1, 1000)))
    board = boot_flashed(chip)
    settings = map("=".join, NETWORK.items())
    printed = flash(board, "--board", chip, "--baseline", healthy, "--set", *settings)
    board.feed(on_wire(pump_lines(2, 100)), BAUD)
    witness.wait_for("cfpmine/pump/report", lambda each: each["last"] == 100)
    printed += flash(board, "--board", chip)
    board.feed(on_wire(pump_lines(3, 100, "reversed")), BAUD)
    witness.wait_for("cfpmine/pump/alert")
    status = witness.wait_for("cfpmine/pump/status", lambda each: each["held"] == 200)
    print(f"{chip}: a budget of {status['memory']:,} bytes after an upgrade")
    assert "warning" not in status and "Warning" not in printed


def test_the_wall_example_learns_its_first_day_and_publishes_an_alert(boot_flashed, chip, witness):
    switches = '{{"pump": {}, "flow": {}, "leak": {}}}'.format
    program = EXAMPLE.read_text().replace(switches(10, 11, 12), switches(*EXAMPLE_PINS[chip]))
    assert program != EXAMPLE.read_text()
    board = boot_flashed(chip, {"main.py": program.encode()}, step=0.02, **NETWORK)
    with board.connect() as device:
        while device.status().last < 24 * 60:
            board.wait(1)
        wait_until(lambda: device.settings().fields["baseline"])

        def is_alerted():
            device.command("flood")  # The emulated pins never change, so this is typed.
            return witness.all("cfpmine/pump/alert")

        assert wait_until(is_alerted, lambda: device.status().fields)[0]["items"] == ["flood"]
        status = device.status().fields
        print(f"{chip}: {status['memory']:,} bytes once it has learnt")
        assert status["held"] == 24 * 60 and "baseline" not in status.get("warning", "")
