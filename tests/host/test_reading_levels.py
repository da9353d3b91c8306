"""The board and the host put every reading in the same level."""

import random
from decimal import Decimal

from cfpmine_host import reading
from cfpmine_host.device import open_unix_port
from reading_help import options, read

EDGES = {"frost": "-2.5,-0.1", "about zero": "0,0", "fine": "0.3,16777217", "far": "-1e-30,3e25"}


def awkward_readings(edges, draw):
    """On each edge, and nearer to it than any float can tell, in several spellings."""
    for edge in map(Decimal, edges.split(",")):
        for nudge in ("0", "1e-7", "1e-9", "1e-20", "0.5"):
            for sign in (1, -1):
                number = edge + sign * Decimal(nudge) * (abs(edge) or 1)
                yield from (f"{number:f}", f"{number:+E}", f"{number:e}")
    yield from ("-0", "-0.0", "+0", ".5", "5.", "-.1", "007.50", "", "1e300", "-1e-300")
    yield from (f"{draw.uniform(-4, 4):.{draw.randrange(9)}f}" for _ in range(40))


def firmware_says(wire, settings):
    with open_unix_port({"window": 2000, "memory": 1 << 20, "max_name": 200}) as device:
        for key, value in settings.items():
            device.try_settings({key: value})
        device.send(wire)
        report = device.command("!report 5% window")[-1]
    itemsets = {frozenset(itemset.items): itemset.count for itemset in report.itemsets}
    return [set(names) for names in report.transactions], itemsets


def assert_agreement(path, typed=""):
    cut, raw = read(path, typed=typed), read(path, typed=typed, raw=True)
    assert b"=low" in cut.wire and b"=low" not in raw.wire
    settings = reading.sensor_settings(path, options(typed))
    transactions, itemsets = firmware_says(raw.wire, settings)
    assert len(transactions) == len(cut.rows) and itemsets
    assert (transactions, itemsets) == firmware_says(cut.wire, {})


def awkward_columns():
    draw = random.Random(3)
    columns = [list(awkward_readings(edges, draw)) for edges in EDGES.values()]
    for column in columns:
        draw.shuffle(column)
    return list(zip(*columns, strict=True))


def test_a_table_at_given_and_at_fitted_edges(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("".join(",".join(row) + "\n" for row in [EDGES, *awkward_columns()]))
    assert_agreement(path, " ".join(f"--level '{name}={edges}'" for name, edges in EDGES.items()))
    assert_agreement(path)


def test_lines_spelled_just_as_a_sensor_sends_them(tmp_path):
    path = tmp_path / "capture.txt"
    lines = (f"a={a} b={b} c={c} d={d} a=1e a=--1 door\n" for a, b, c, d in awkward_columns())
    path.write_text("".join(lines))
    edges = zip("abcd", EDGES.values(), strict=True)
    assert_agreement(path, " ".join(f"--level {name}={edge}" for name, edge in edges))


def test_the_pump_log(data):
    assert_agreement(data / "logs/pump.csv")


def test_convert_writes_raw_lines_and_the_settings_for_them(cfpmine, tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("air temp;door\n-1,5;1\n2,25;0\n1E2;\n")
    done = cfpmine("convert", path, "--raw")
    assert done.stdout == "air_temp=-1.5 door\nair_temp=2.25\nair_temp=1E2\n"
    assert "level.air_temp=-1.5,2.25" in done.stderr
