"""A sketch's raw prints, made from the pump rig's log, on an emulated Pico's UART."""

import csv

from cfpmine_host import mine, reading
from cfpmine_host.protocol import InForce, Report
from sensor_streams import settle

LENGTH, WINDOW = 600, 200


def pump_prints(log):
    """Each row as `Serial.print` would give it, with the log's own names and digits."""
    with log.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter=";"))[:LENGTH]
    return "".join(
        "  ".join(f"{name}: {value}" for name, value in row.items() if name != "datetime") + "\r\n"
        for row in rows
    ).encode()


def counts(itemsets):
    return {frozenset(itemset.items): itemset.count for itemset in itemsets}


def test_readings_can_be_turned_on_in_the_default_budget(boot_flashed):
    pico = boot_flashed("pico")
    with pico.connect() as device:
        for change in ("input=readings level.temp=18,22 columns=temp,door", "level.hum=40,60"):
            assert not device.ask(f"!set {change}", InForce).warning
        pico.feed(b"21.5,1\r\n")
        _, status = settle(pico, device)
        assert status["memory"] >= 104 * 1024 and status["free_heap"] >= 14 * 1024
        transactions = device.command("!report 1 window")[-1].transactions
        assert [set(names) for names in transactions] == [{"door", "temp=mid"}]


def test_raw_readings_lose_nothing_and_give_the_hosts_reports(boot_flashed, streams, tmp_path):
    capture, start = tmp_path / "capture.txt", tmp_path / "start.txt"
    capture.write_bytes(prints := pump_prints(streams.with_name("logs") / "pump.csv"))
    settings = reading.sensor_settings(capture, reading.Options())
    edges = [f"{key[6:]}={value}" for key, value in settings.items() if key != "input"]
    assert settings["input"] == "readings" and len(edges) == 8

    pico = boot_flashed(
        "pico", memory="64k", window=WINDOW, every=WINDOW, support="30%", top=0, **settings
    )
    with pico.connect() as device:
        pico.feed(prints, 115_200)
        said, status = settle(pico, device)
    assert [status[key] for key in ("last", "lost", "refused", "unreadable")] == [LENGTH, 0, 0, 0]

    reports = [message for message in said if isinstance(message, Report)]
    assert [report.last for report in reports] == [200, 400, 600]
    for report in reports:
        start.write_bytes(b"".join(prints.splitlines(True)[: report.last]))
        on_host = counts(mine(start, window=WINDOW, support="30%", level=edges))
        assert report.exact and counts(report.itemsets) == on_host and len(on_host) > 5
