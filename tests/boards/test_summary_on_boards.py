"""A board makes summaries while its sensors go on sending."""

from random import Random

from sensor_streams import of_type, on_wire, settle, simulated, verified_reports

PUMP = ("flow", "motor", "valve")


def test_a_pico_summarises_2000_lines_of_a_room_at_full_speed_and_loses_none(boot_flashed, streams):
    lines = (streams / "room.txt").read_text().splitlines()
    stream = [tuple(line.split()) for line in lines[:2300]]
    board = boot_flashed("pico", algorithm="window", window=2000, summary=10, every=2100)
    with board.connect() as device:
        board.feed(on_wire(stream[:2000]), 921_600)  # Only to save time.
        settle(board, device)
        board.feed(on_wire(stream[2000:]))
        said, status = settle(board, device)
    assert (status["last"], status["lost"], of_type(said, "error")) == (len(stream), 0, [])
    [report] = verified_reports(said, stream)
    assert (report.kind, report.span, len(report.itemsets)) == ("summary", 2000, 10)


def test_it_loads_beside_the_default_budget_and_can_be_stopped(boot_flashed, chip):
    dice = Random(1)
    stream = [line + PUMP * (dice.random() < 0.2) for line in simulated(200, sensors=8)]
    board = boot_flashed(chip)
    with board.connect() as device:
        board.feed(on_wire(stream), 19_200)
        settle(board, device)
        [report] = verified_reports(device.command("!report summary=5"), stream)
        device.send(b"!report summary=5\n!stop\n")
        said = device.command("!status")
    assert [each.items for each in report.itemsets] == [PUMP]
    assert [error["error"] for error in of_type(said, "error")] == ["stopped"]
    assert of_type(said, "status")[-1]["last"] == len(stream)
