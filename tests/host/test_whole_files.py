"""With no window given, the answer is of the whole file: exact, or saying that it is not."""

import json
import random

import pytest
from cfpmine_host import DeviceError, MiningWarning, mine
from cfpmine_host.api import budget
from cfpmine_host.demo.pump import write_logs


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    """Simulated: 3,000 lines, few of them alike."""
    chance = random.Random(1)
    lines = (" ".join(f"s{n}" for n in range(14) if chance.random() < 0.4) for _ in range(3000))
    path = tmp_path_factory.mktemp("whole") / "varied.txt"
    path.write_text("".join(f"{line or '-'}\n" for line in lines))
    return path


def header_of(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines() if '"report"' in line][-1]


@pytest.mark.parametrize("options", [[], ["--memory", "16m"], ["--memory", "64g"]])
def test_a_long_file_is_mined_whole_and_with_no_tree(cfpmine, options):
    lines = "early\n" * 8000 + "late\n" * 8001
    done = cfpmine("mine", "-", "--format", "jsonl", "--verify", *options, stdin=lines)
    header = header_of(done)
    assert (header["first"], header["last"], header["exact"]) == (1, 16_001, True)
    assert header["algorithm"] == "window" and '["early"],"count":8000' in done.stdout


def test_a_hundred_thousand_names_are_mined_exactly():
    rows = [[f"n{n}", f"group{n % 3}"] for n in range(100_000)]
    found = mine(rows, exact=True, verify=True)
    assert [each.count for each in found] == [33_334, 33_333, 33_333]


def test_room_has_all_its_itemsets(cfpmine, data):
    done = cfpmine("mine", data / "streams/room.txt", "--support=5%", "--verify")
    heading = done.stdout.splitlines()[0]
    assert heading.startswith("22,913 closed itemsets in transactions 1 to 10,000,")
    assert heading.endswith("Exact.")


@pytest.mark.filterwarnings("ignore::cfpmine_host.MiningWarning")
@pytest.mark.parametrize("stream", ["room", "pump"])
@pytest.mark.parametrize(("algorithm", "memory"), [("window", "64k"), ("auto", "80k")])
def test_a_boards_budget_holds_ten_thousand_lines(data, stream, algorithm, memory):
    path = data / f"streams/{stream}.txt"
    found = mine(path, window=10_000, algorithm=algorithm, memory=memory, verify=True)
    assert (found.first, found.last, found.exact) == (1, 10_000, True)


@pytest.mark.filterwarnings("ignore::cfpmine_host.MiningWarning")
def test_more_memory_never_gives_less(varied):
    answers = [mine(varied, memory=f"{kib}k", verify=True) for kib in (8, 16, 32, 128, 65_536)]
    assert {(each.first, each.last) for each in answers} == {(1, 3000)}
    errors = [each.error for each in answers]
    assert errors == sorted(errors, reverse=True) and errors[0] and answers[-2].exact


def test_a_file_that_outgrows_the_memory_gets_a_labelled_answer_and_advice_that_works(
    cfpmine, varied
):
    done = cfpmine("mine", varied, "--memory", "12k", "--support", 10)
    assert "transactions 1 to 3,000" in done.stdout and "Approximate" in done.stdout
    assert "does not fit in 12 KiB" in done.stderr and "leave out --memory" in done.stderr
    assert "--algorithm window and no --memory" in done.stderr
    assert "Exact." in cfpmine("mine", varied, "--algorithm", "window").stdout


@pytest.mark.parametrize("exact", [[], ["--exact"]])
def test_a_table_that_dropped_nothing_is_exact_and_needs_no_advice(cfpmine, tmp_path, exact):
    write_logs(tmp_path)
    done = cfpmine("mine", tmp_path / "today.csv", "--memory=4k", "--verify", *exact)
    assert done.returncode == 0 and done.stdout.splitlines()[0].endswith("Exact.")
    assert "so LC-CloStream mines it" in done.stderr and "exact" not in done.stderr


@pytest.mark.parametrize(
    ("option", "wanted"), [("--exact", "exact answer"), ("--summary=5", "summary")]
)
def test_a_refusal_names_what_was_asked_for_and_why_it_cannot_be_had(
    cfpmine, varied, option, wanted
):
    done = cfpmine("mine", varied, "--memory=12k", option)
    assert f"no {wanted}, since the file does not fit in 12 KiB; leave out --memory" in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        "--memory 12k --exact",
        "--memory 12k --exact --window 3000",
        "--memory 12k --algorithm window",
        "--algorithm lc-clostream --epsilon 0.01 --exact",
    ],
)
def test_exact_is_an_error_rather_than_an_approximate_or_a_shorter_answer(cfpmine, varied, options):
    done = cfpmine("mine", varied, *options.split())
    assert (done.returncode, done.stdout) == (3, "") and "memory" in done.stderr


def test_a_second_try_repeats_no_report(varied):
    with pytest.warns(MiningWarning):
        found = mine(varied, memory="16k", every=100, top=1, verify=True)
    assert [each.last for each in (*found.earlier, found)] == list(range(100, 3001, 100))
    assert found.earlier[0].exact and not found.exact


def test_a_file_that_outgrows_the_first_try_gets_the_memory_that_it_needs(varied, monkeypatch):
    tried = []

    def memory_for(transactions, text_bytes):
        tried.append(text_bytes)
        return 1 << 20 if text_bytes == varied.stat().st_size else 16 << 10

    monkeypatch.setattr(budget, "_FIRST_TRY_TEXT", 1)
    monkeypatch.setattr(budget, "memory_for", memory_for)
    assert mine(varied, verify=True).exact and len(tried) == 2


def test_past_the_most_memory_the_advice_is_not_more_memory(varied, monkeypatch):
    monkeypatch.setattr(budget.defaults, "MOST_MEMORY", 16 << 10)
    monkeypatch.setattr(budget, "TABLE_MEMORY", 16 << 10)
    with pytest.raises(
        DeviceError, match="past the limits of a window; mine its end with --window"
    ):
        mine(varied, exact=True)


def test_a_held_window_is_exact_unless_the_table_is_asked_for(varied):
    options = {"window": 500, "memory": "24k", "support": "20%", "verify": True}
    exact = mine(varied, **options)
    assert exact.exact and exact.transactions == 500
    with pytest.warns(MiningWarning, match="Approximate"):
        assert not mine(varied, approximate=True, **options).exact
