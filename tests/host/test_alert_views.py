"""Alerts as people and programs get them: from `mine --baseline`, a capture, Python and live."""

import json
import random
import subprocess
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from board_on_a_socket import BoardOnASocket
from cfpmine_host import InputError, MiningWarning, VerificationError, mine, rules
from cfpmine_host.api.budget import Budget
from cfpmine_host.output.history import History
from cfpmine_host.output.live import LiveView
from cfpmine_host.protocol import assemble, decode
from reports import cleared, raised, report_of, save
from rich.console import Console

START = datetime(2024, 3, 14, 8)
FAULT = range(300, 400)


def write_log(path, seed, fault=()):
    """A row a minute of a simulated pump, whose flow collapses during the fault."""
    chance = random.Random(seed)
    flows = (chance.gauss(5 if n in fault else 30, 1) for n in range(600))
    rows = (f"{START + timedelta(minutes=n)},{flow:.2f}\n" for n, flow in enumerate(flows))
    path.write_text("time,water flow\n" + "".join(rows))
    return path


@pytest.fixture
def logs(tmp_path):
    healthy = write_log(tmp_path / "healthy.csv", 1)
    return write_log(tmp_path / "run.csv", 2, FAULT), "--baseline", healthy


def test_the_table_tells_a_fault_in_clock_time_and_a_board_tells_the_same(
    cfpmine, logs, micropython
):
    done = cfpmine("mine", *logs, "--window=200", "--verify")
    first, *others, last = done.stdout.splitlines()
    assert first.startswith("Alert at 2024-03-14 Thu 13:0") and "figures of" in done.stderr
    assert '"water flow=below" occurs more often than usual' in first
    assert any(line.startswith("Cleared at 2024-03-14 Thu 14:5") for line in others)
    assert last.endswith(("has ended.", "none still stands."))
    with closing(BoardOnASocket(micropython)) as board:
        assert cfpmine("mine", *logs, "--window=200", "--port", board.url).stdout == done.stdout


def test_a_healthy_run_is_said_to_have_no_alerts(cfpmine, logs, tmp_path):
    done = cfpmine("mine", write_log(tmp_path / "fine.csv", 3), *logs[1:])
    assert done.stdout.splitlines()[-1].startswith("No alerts")
    with pytest.warns(MiningWarning, match="no alert can be decided in under 20"):
        mine([["smoke"]] * 19, baseline=[["fan"]] * 100)


def test_saved_alerts_have_times_and_are_shown_and_verified(cfpmine, logs, tmp_path):
    capture = tmp_path / "capture"
    capture.write_text(text := cfpmine("mine", *logs, "--recent=30m", "--format=jsonl").stdout)
    alert = json.loads(text.splitlines()[0])
    assert (alert["items"], alert["recent"]) == (["water flow=below"], 30)
    assert alert["time"] == (START + timedelta(minutes=alert["at"] - 1)).isoformat()
    assert cfpmine("show", capture).stdout.startswith("Alert at 2024-03-14")
    as_csv = cfpmine("show", capture, "--format=csv")
    assert as_csv.stdout.startswith("items,") and "Alert at" in as_csv.stderr

    check = "verify", logs[0], capture, *logs[1:], "--recent=30m"
    assert "and the figures of" in cfpmine(*check).stdout
    capture.write_text(text.replace(f'"share":{alert["share"]}', '"share":0.99'))
    wrong = cfpmine(*check)
    assert wrong.returncode == 1 and "wrong alert" in wrong.stderr


def test_a_wrong_alert_is_withheld(logs, monkeypatch):
    def lying(pieces):
        return decode(piece.replace(b'"change":"more"', b'"change":"less"') for piece in pieces)

    monkeypatch.setattr("cfpmine_host.device.console.decode", lying)
    with pytest.raises(VerificationError, match="wrong alert"):
        mine(logs[0], baseline=logs[2], verify=True)


def test_a_pipe_brings_its_alert_while_it_is_still_open(command, tmp_path):
    (healthy := tmp_path / "healthy").write_text("fan\n" * 100)
    words = [command, "mine", "-", "--baseline", healthy, "--window=50"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(words, text=True, **pipes) as run:
        run.stdin.write("fan\n" * 40 + "fan smoke\n" * 20)
        run.stdin.flush()
        assert "smoke occurs more often" in run.stdout.readline()
        assert "1 alert, which still stands." in run.communicate()[0]


def test_python_gives_the_alerts_of_the_whole_run():
    healthy = [["fan"]] * 100
    result = mine([["fan"]] * 40 + [["fan", "smoke"]] * 20 + healthy, baseline=healthy, recent=10)
    assert [(each.state, each.items) for each in result.alerts] == [
        ("raised", ("smoke",)),
        ("cleared", ("smoke",)),
    ]
    assert repr(result).startswith("Alert at transaction") and not mine(healthy).alerts
    with pytest.raises(InputError, match="--recent needs"):
        mine(healthy, recent=10)
    with pytest.raises(TypeError):
        rules(healthy, baseline=healthy)


def test_a_second_try_with_more_memory_repeats_no_alert_and_drops_none(monkeypatch):
    healthy = [["fan", "pump"]] * 100
    varied = [["fan", "pump", f"n{n}"] for n in range(3000)]
    run = healthy + [["smoke"]] * 30 + varied + [["smoke"]] * 30
    once = [each.fields for each in mine(run, baseline=healthy).alerts]
    tries = [Budget("window", len(run), memory) for memory in (100_000, 4 << 20)]
    monkeypatch.setattr("cfpmine_host.api.run.budgets", lambda *_: tries)
    assert [each.fields for each in mine(run, baseline=healthy, verify=True).alerts] == once
    assert once[0]["at"] < 130 and once[-1]["at"] > 3130


def test_a_boards_log_of_alerts_alone_is_shown(cfpmine, tmp_path):
    done = cfpmine("show", save(tmp_path / "log", raised(["fan", "pump"], 7, "less")))
    assert done.stdout == (
        "Alert at transaction 7: fan and pump occur together less often than usual: in 10% of the "
        "last 20 transactions, against a usual 90% to 100%.\n\n1 alert, which still stands.\n"
    )


def test_an_alert_that_stood_before_the_recording_is_shown_once(cfpmine, tmp_path):
    earlier, later = raised(["fan"], 7), raised(["smoke"], 90)
    first, second = ({"type": "alerts", "standing": each} for each in ([earlier], [earlier, later]))
    capture = save(tmp_path / "capture", first, later, second, report_of([(["fan"], 5)]))
    shown = cfpmine("show", capture).stdout
    assert shown.startswith("Alert at transaction 7: fan") and shown.count("Alert at") == 2
    assert cfpmine("show", capture, "--format=csv").stderr.count("Alert at") == 2
    lines = cfpmine("show", capture, "--format=jsonl").stdout.splitlines()
    assert list(map(json.loads, lines[:3])) == [first, later, second]
    assert cfpmine("show", save(capture, first)).stdout.startswith("Alert at transaction 7: fan")


def heard(tmp_path, *messages):
    return assemble(decode([save(tmp_path / "capture", *messages).read_bytes()]))


def test_the_live_view_keeps_an_alert_in_sight_until_it_ends(tmp_path):
    view, console = LiveView("board"), Console(width=200, height=30)
    noise = [{"type": "event", "event": "unread"}] * 5

    def screen(*messages):
        for message in heard(tmp_path, *messages, *noise):
            view.add(message)
        with console.capture() as capture:
            console.print(view)
        return capture.get()

    assert "[red]x occurs more often" in screen(raised(["[red]x"], 5))
    assert "Alert" not in screen(cleared(["[red]x"], 9))
    assert "fan and pump" in screen({"type": "alerts", "standing": [raised(["fan", "pump"], 3)]})
    assert "Alert" not in screen({"type": "event", "event": "start"})


def test_a_checkpoint_carries_the_numbers_and_the_alerts_over_a_restart(tmp_path):
    restart = {"type": "event", "event": "start"}, {"type": "event", "event": "restored", "at": 90}
    after = cleared(["a"], 120), report_of([], 150, gaps=[90])
    history = History()
    for message in heard(tmp_path, raised(["a"], 50), report_of([], 100), *restart, *after):
        history.add(message)
    (episode,) = history.episodes.latest
    assert (episode.start, episode.end) == (50, 130) and episode.cleared
    assert [sample.at for sample in history.reports.kept] == [100, 160]
