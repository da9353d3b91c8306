"""Baselines from healthy logs: the levels, what is caught, what is not, and the verifier."""

import json
import random
from decimal import Decimal
from itertools import islice

import pytest
from cfpmine import Miner
from cfpmine_host import mine, reading
from cfpmine_host.baseline import learn_baseline
from cfpmine_host.baseline.usual import usual_levels
from cfpmine_host.errors import InputError, VerificationError
from cfpmine_host.protocol import Alert
from cfpmine_host.verifier.alerts import AlertVerifier
from pump_streams import pump_lines

from benchmarks.alerts import MACHINES


def raised(run, healthy, **options):
    alerts = mine(run, baseline=healthy, top=1, verify=True, **options).alerts
    return [(alert.change, *alert.items) for alert in alerts if alert.raised]


def log(path, header, rows):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")
    return path


def noise(seed, count, middle=20.0, spread=1.0):
    chance = random.Random(seed)
    return [round(chance.gauss(middle, spread), 2) for _ in range(count)]


def switches(seed, count, breaks=False):
    """A pump and its flow, each a bare item, in spells that are longer than `recent`."""
    chance, is_on = random.Random(seed), False
    for _ in range(count):
        is_on ^= chance.random() < 1 / 30
        yield ["pump"] * is_on + ["flow"] * (is_on != breaks) + ["tick"] * (chance.random() < 0.3)


def levels_of(readings, *others):
    levels = usual_levels(readings, None)
    return [levels.of(Decimal(repr(reading))) for reading in others or readings]


@pytest.mark.parametrize("cell", ["", "NaN"])
def test_a_sensor_that_is_dead_for_the_whole_run_is_an_alert(tmp_path, cell):
    healthy = log(tmp_path / "healthy.csv", "temp,pump", ((each, 1) for each in noise(1, 500)))
    run = log(tmp_path / "run.csv", "temp,pump", [(cell, 1)] * 100)
    assert raised(run, healthy) == [("less", "temp=mid")]


def test_a_steady_stream_raises_nothing():
    assert raised(pump_lines(2, 20_000), pump_lines(1, 1000)) == []


def test_a_slow_pairing_of_switches_that_breaks_is_one_alert():
    run = [*switches(2, 100), *switches(3, 600, breaks=True)]
    assert raised(run, list(switches(1, 2000))) == [("less", "flow", "pump")]


def test_two_cycles_show_a_pairing_whose_items_switch_in_step():
    healthy = [["pump", "flow"] * (number // 100 % 2) for number in range(400)]
    assert raised(healthy + [["pump"]] * 40, healthy) == [("less", "flow", "pump")]


def test_independent_items_that_come_to_go_together():
    chance = random.Random(1)
    healthy = [[name for name in "ab" if chance.random() < 0.3] for _ in range(4000)]
    run = [["a", "b"] * (chance.random() < 0.3) for _ in range(600)]
    assert [set(each[1:]) for each in raised(run, healthy, recent=200)] == [{"a", "b"}]


def test_items_that_go_together_and_vanish_together_are_one_alert():
    healthy = [list("abcdef") * (number % 5 > 1) + ["clock"] for number in range(1000)]
    assert raised(healthy[:50] + [["clock"]] * 200, healthy, recent=50) == [("less", "a")]


def test_no_alert_depends_on_later_lines():
    run, healthy = pump_lines(2, 60) + pump_lines(3, 60, "reversed"), pump_lines(1, 400)
    [alert] = mine(run, baseline=healthy, top=1).alerts
    assert [each.fields for each in mine(run[: alert.at], baseline=healthy).alerts] == [
        alert.fields
    ]


def test_every_healthy_reading_is_within_the_outer_edges():
    coarse = [round(reading) for reading in noise(1, 400, 32, 0.4)]
    for readings in noise(1, 400), coarse, [0.0] * 50, [7.5] * 50, [1e9, 1e9 + 1] * 30:
        assert not {"below", "above"} & set(levels_of(readings))
    assert levels_of(coarse, 29, 31, 32, 33, 35) == ["below", "low", "mid", "high", "above"]


def test_edges_part_a_machines_modes():
    readings = [each + 30 * (place // 20 % 2) for place, each in enumerate(noise(1, 400, 0))]
    assert levels_of(readings, -2, 2, 15, 28, 32) == ["low", "low", "mid", "high", "high"]


def test_a_sensor_that_wanders_gets_more_room_than_one_that_does_not():
    warming = [20 + place / 400 for place in range(400)]
    shuffled = random.Random(1).sample(warming, 400)
    assert (levels_of(warming, 22.5), levels_of(shuffled, 22.5)) == (["high"], ["above"])


def test_a_label_that_is_a_switch_in_health_and_a_code_later(tmp_path):
    healthy = log(tmp_path / "healthy.csv", "t,label", ([t, 0] for t in noise(1, 400)))
    rows = [[t, 0] for t in noise(2, 100)] + [[t, 2] for t in noise(3, 50, middle=40)]
    run = log(tmp_path / "run.csv", "t,label", rows)
    assert sorted(raised(run, healthy))[-2:] == [("more", "label=2"), ("more", "t=above")]
    assert mine(run, baseline=healthy).alerts[0].at > 100


def test_a_column_that_only_one_log_has_raises_nothing(tmp_path):
    plain = log(tmp_path / "plain.csv", "t,u", zip(noise(1, 400), noise(2, 400), strict=True))
    rows = zip(noise(3, 400), noise(4, 400), ["normal"] * 400, strict=True)
    labelled = log(tmp_path / "labelled.csv", "t,u,state", rows)
    assert raised(labelled, plain) == raised(plain, labelled) == []
    assert raised(labelled, plain, ignore="state") == []


def test_given_edges_are_kept_and_steps_take_the_outer_levels(tmp_path):
    def timed(name, readings):
        rows = ([f"2026-01-01 {n // 60:02}:{n % 60:02}", t] for n, t in enumerate(readings))
        return log(tmp_path / name, "time,t", rows)

    healthy, run = timed("healthy.csv", noise(1, 400)), timed("run.csv", noise(2, 100, middle=0))
    assert raised(run, healthy, step="2m", recent="20m") == [("more", "t=below")]
    edges = learn_baseline(healthy, reading.Options(level="t=19,21")).settings["level.t"]
    assert edges.split(",")[1:3] == ["19", "21"]


def test_whole_readings_in_plain_lines_get_levels(tmp_path):
    for name, middle in ("healthy", 1500), ("run", 900):
        lines = (f"motor rpm={rpm:.0f}\n" for rpm in noise(middle, 300, middle, 20))
        (tmp_path / name).write_text("".join(lines))
    assert raised(tmp_path / "run", tmp_path / "healthy") == [("more", "rpm=below")]


def test_the_stored_baseline_serves_a_miner_that_is_given_raw_readings(tmp_path):
    hidden = reading.Options(ignore="label")
    rows = ([t, number % 3, 0] for number, t in enumerate(noise(1, 400)))
    baseline = learn_baseline(log(tmp_path / "h.csv", "oil temp,gear,label", rows), hidden)
    stored, said = json.loads(baseline.file), []
    miner = Miner(
        on_event=said.append,
        algorithm="window",
        input=baseline.settings["input"],
        levels=stored["levels"],
    )
    miner.use_baseline(stored)
    miner.feed("".join(f"oil temp: 35.5, gear: {number % 3}, label: 1\n" for number in range(20)))
    assert [event["items"] for event in said] == [["oil_temp=above"]]


def test_a_capture_and_a_table_may_spell_a_name_differently(tmp_path):
    (tmp_path / "healthy").write_text("".join(f"oil_temp={t} motor\n" for t in noise(1, 300)))
    run = log(tmp_path / "run.csv", "oil temp,motor", ([t, 1] for t in noise(2, 50, middle=40)))
    assert raised(run, tmp_path / "healthy") == [("more", "oil temp=above")]


def test_a_baseline_may_come_through_a_pipe(cfpmine, tmp_path):
    run = log(tmp_path / "run.csv", "t,u", zip(noise(1, 50, 0), noise(2, 50), strict=True))
    healthy = log(tmp_path / "healthy.csv", "t,u", zip(noise(3, 99), noise(4, 99), strict=True))
    assert "t=below" in cfpmine("mine", run, "--baseline", "-", stdin=healthy.read_text()).stdout


def test_a_baseline_that_is_short_or_of_other_columns_is_refused(tmp_path):
    one, other = (log(tmp_path / f"{c}.csv", f"{c}1,{c}2", [[1.5, 2.5]] * 50) for c in "tu")
    with pytest.raises(InputError, match="none of the baseline's columns"):
        learn_baseline(one, reading.Options(), run=other)
    with pytest.raises(InputError, match="at least 40 transactions"):
        learn_baseline([["a"]] * 39, reading.Options())


ALERT = {"state": "raised", "change": "more", "items": ["a", "b"], "at": 6, "recent": 4}
ALERT |= {"share": 0.75, "usual": [0, 0.25]}
APART = ALERT | {"change": "less", "items": ["a", "c"], "share": 0.25, "usual": [0.75, 1]}


def simulated(machine, seed, count, is_broken=False):
    return list(islice(MACHINES[machine](random.Random(seed), is_broken), count))


@pytest.mark.parametrize("seed", [406, 419])
def test_unrelated_slow_readings_that_were_apart_by_luck_are_no_pair(seed, tmp_path):
    for name, lines in ("healthy", (seed, 400)), ("run", (0, 9000)):
        (tmp_path / name).write_text("\n".join(map(" ".join, simulated("Readings", *lines))))
    assert raised(tmp_path / "run", tmp_path / "healthy") == []


def test_a_pairing_that_is_noisy_in_health_is_seen_to_break():
    run = simulated("Noisy", 1, 2000) + simulated("Noisy", 2, 40, is_broken=True)
    [alert] = mine(run, baseline=simulated("Noisy", 3, 2000), top=1).alerts
    assert alert.items == ("flow", "pump") and alert.at > 2000


def verifier():
    return AlertVerifier(
        lambda: ["a", "a", "ac", "ab", "ab", "ab"], lambda: ["ab", "ac", "c", "ac"]
    )


def test_the_verifier_passes_right_alerts():
    checker = verifier()
    for alert in ALERT, APART, ALERT | {"state": "cleared"}, ALERT:
        checker.check(Alert(alert))
    assert checker.alerts == 4


@pytest.mark.parametrize(
    ("alerts", "fault"),
    [
        ([ALERT | {"share": 0.5}], "its share is 0.75"),
        ([ALERT | {"usual": [0, 0.75]}], "not more than usual"),
        ([ALERT | {"usual": [0, 0]}], "the baseline's shares"),
        ([APART | {"usual": [0.9, 1]}], "the baseline's shares"),
        ([ALERT | {"at": 7}], "the stream is at 6"),
        ([ALERT | {"at": 3}], "not been 4 transactions"),
        ([ALERT | {"state": "cleared"}], "did not stand"),
        ([{key: ALERT[key] for key in ALERT.keys() - {"recent"}}], "lacks its figures"),
        ([ALERT, ALERT], "stood already"),
    ],
)
def test_the_verifier_finds_each_kind_of_fault(alerts, fault):
    checker = verifier()
    with pytest.raises(VerificationError, match=fault):
        list(map(checker.check, map(Alert, alerts)))
