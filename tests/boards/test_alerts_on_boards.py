"""Alerts on emulated boards: from a baseline that the host learnt, and from its own window."""

import pytest
from cfpmine_host import reading
from cfpmine_host.baseline import PATH_ON_BOARD, learn_baseline
from cfpmine_host.device import open_unix_port
from cfpmine_host.errors import InputError
from cfpmine_host.protocol import Alert
from sensor_streams import of_type, on_wire, settle, simulated

HEALTHY_ROWS = 400


def alerts_among(messages):
    return [message.fields for message in messages if isinstance(message, Alert)]


def assert_same(found, expected):
    """A Pico's floats have single precision."""

    def rounded(alert):
        shares = [round(share, 4) for share in [alert.get("share", 0), *alert.get("usual", ())]]
        return alert["state"], alert["change"], alert["items"], alert["at"], shares

    assert list(map(rounded, found)) == list(map(rounded, expected))


def test_raw_readings_raise_the_hosts_alerts(boot_flashed, streams, tmp_path):
    log = streams.with_name("faults") / "valve_12.csv"
    header, *rows = log.read_text().splitlines(keepends=True)
    healthy, run = tmp_path / "healthy.csv", tmp_path / "run.csv"
    healthy.write_text(header + "".join(rows[:HEALTHY_ROWS]))
    run.write_text(header + "".join(rows[HEALTHY_ROWS:]))
    baseline = learn_baseline(healthy, reading.Options(ignore="anomaly,changepoint"))
    with reading.open_source(run, baseline.options) as source, open_unix_port({}) as host:
        baseline.send(host, source)
        host.send(b"".join(source.blocks()))
        expected = alerts_among(host.command(""))
    names = header.strip().split(";")
    cells = (zip(names, row.strip().split(";"), strict=True) for row in rows[HEALTHY_ROWS:])
    raw = "".join(", ".join(map(": ".join, row)) + "\r\n" for row in cells).encode()

    settings = baseline.settings | {"algorithm": "window"}
    pico = boot_flashed("pico", {PATH_ON_BOARD: baseline.file}, **settings)
    with pico.connect() as device:
        pico.feed(raw)
        said, status = settle(pico, device)
    assert (status["last"], status["lost"]) == (source.length, 0)
    assert status["memory"] >= 96 * 1024 and "warning" not in status
    assert len(expected) >= 2
    assert_same(alerts_among(said), expected)


def test_a_running_board_learns_from_its_window(boot_flashed, chip):
    healthy = on_wire(simulated(200, sensors=24))
    faulty = on_wire((*names, "leak") for names in simulated(30, sensors=24))
    with open_unix_port({"algorithm": "window"}) as host:
        host.send(healthy)
        [learnt] = of_type(host.command("!baseline"), "baseline")
        host.send(faulty)
        expected = alerts_among(host.command(""))

    board = boot_flashed(chip, algorithm="window")
    with board.connect() as device:
        board.feed(healthy)
        settle(board, device)
        assert of_type(device.command("!baseline"), "baseline") == [learnt]
        board.feed(faulty)
        said, status = settle(board, device)
        assert not alerts_among(device.command("!set window=300"))
        assert device.status().last == status["last"]
        [standing] = of_type(device.command("!baseline alerts"), "alerts")
        [cleared] = alerts_among(device.command("!set baseline=0"))
    assert standing["standing"] == alerts_among(said) and cleared["state"] == "cleared"
    assert [alert["items"] for alert in expected] == [["leak"]] and status["held"] == 200
    assert_same(alerts_among(said), expected)


@pytest.mark.parametrize("baud", [14_400, 28_800, 115_200])
def test_learning_loses_no_line_and_is_refused_if_it_would(boot_flashed, baud):
    stream = simulated(200 + baud // 150, sensors=24)
    pico = boot_flashed("pico", algorithm="window")
    with pico.connect() as device:
        pico.feed(on_wire(stream[:200]))
        settle(pico, device)
        device.send(b"!baseline\n")
        pico.feed(on_wire(stream[200:]), baud)
        if baud == 14_400:
            assert of_type(device.command(""), "baseline")[0]["checks"]
        else:
            with pytest.raises(InputError, match="would lose sensor lines"):
                device.command("")
        _, status = settle(pico, device)
    assert (status["last"], status["lost"]) == (len(stream), 0)
