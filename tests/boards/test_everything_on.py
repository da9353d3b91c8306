"""Readings, alerts, summaries and checkpoints at once, and the budget that they leave."""

from cfpmine_host import reading
from cfpmine_host.baseline import PATH_ON_BOARD, learn_baseline
from cfpmine_host.protocol import InForce, Report
from sensor_streams import of_type, settle

LEAST_BUDGETS = {"pico": 96 * 1024, "esp32": 48 * 1024, "esp32c3": 48 * 1024}
HEALTHY_ROWS, RUN_ROWS = slice(400), slice(560, 720)  # A valve closes during the run.


def test_a_board_keeps_its_budget_with_everything_on(boot_flashed, chip, streams, tmp_path):
    log = streams.with_name("faults") / "valve_12.csv"
    header, *rows = log.read_text().splitlines(keepends=True)
    healthy, run = tmp_path / "healthy.csv", tmp_path / "run.csv"
    healthy.write_text(header + "".join(rows[HEALTHY_ROWS]))
    run.write_text(header + "".join(rows[RUN_ROWS]))
    baseline = learn_baseline(healthy, reading.Options(ignore="anomaly,changepoint"))
    with reading.open_source(run, baseline.options, raw=True) as source:
        raw = b"".join(source.blocks())

    settings = baseline.settings | {"input": "readings", "summary": 5, "every": source.length}
    board = boot_flashed(chip, {PATH_ON_BOARD: baseline.file}, **settings)
    with board.connect() as device:
        budget = device.settings().memory
        board.feed(raw, 19_200)
        said, _ = settle(board, device)
        said += device.command("!save")
        status = device.status().fields
        print(f"{chip}: a budget of {budget:,} bytes, and {status['memory']:,} at the end")
        assert min(budget, status["memory"]) >= LEAST_BUDGETS[chip] and "warning" not in status
        assert (status["last"], status["lost"], status["unreadable"]) == (source.length, 0, 0)

        # Each new miner has enough too, and takes over the window from the checkpoint.
        for window in (300, 200, 400):
            budget = device.ask(f"!try window={window}", InForce).memory
            status = device.status().fields
            print(f"{chip}: {budget:,} bytes, of which {status['memory']:,} after the restore")
            assert status["memory"] >= LEAST_BUDGETS[chip] and "warning" not in status
            assert status["held"] == source.length
    [summary] = [each for each in said if isinstance(each, Report)]
    assert summary.summary and summary.itemsets and of_type(said, "alert")
    assert "saved" in [event["event"] for event in of_type(said, "event")]
    assert not of_type(said, "error")

    if chip == "pico":  # Only its emulator can cut the power.
        board.cut_power()
        board.wait(1)
        with board.connect() as device:
            status = device.status().fields
        assert status["memory"] >= LEAST_BUDGETS[chip] and status["held"] == source.length
