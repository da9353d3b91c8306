"""`mine()` and `rules()`, as a notebook calls them."""

import json
import subprocess
import sys
from dataclasses import fields
from datetime import datetime, timedelta
from pathlib import Path

import pandas
import pytest
from cfpmine_host import InputError, Itemset, MiningWarning, mine, reading, rules
from cfpmine_host.api.notebook import Options
from cfpmine_host.api.options import Mining
from mlxtend.frequent_patterns import association_rules, fpgrowth

NOTEBOOK = Path(__file__).resolve().parents[2] / "examples" / "notebook.ipynb"
HOUSE = [["door", "lamp"], ["door", "lamp"], ["door", "lamp", "whole milk"], ["door"], ["tap"]]


@pytest.fixture(scope="module")
def notebook():
    """The names that the example notebook leaves behind."""
    names = {}
    for cell in json.loads(NOTEBOOK.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    return names


@pytest.fixture(scope="module")
def mlxtends_itemsets(notebook):
    office = notebook["office"]
    one_hot = office[["lamp", "window", "occupied"]].copy()
    for name, (low, high) in notebook["edges"].items():
        one_hot[f"{name}=low"] = office[name] <= low
        one_hot[f"{name}=mid"] = (office[name] > low) & (office[name] <= high)
        one_hot[f"{name}=high"] = office[name] > high
    return fpgrowth(one_hot, min_support=0.02, use_colnames=True)


def supports(frame):
    return dict(zip(frame["itemsets"], frame["support"], strict=True))


def measures(frame):
    sides = zip(frame["antecedents"], frame["consequents"], strict=True)
    figures = frame[["support", "confidence", "lift"]].round(9).to_numpy().tolist()
    return dict(zip(sides, figures, strict=True))


def test_the_notebooks_itemsets_are_mlxtends(notebook, mlxtends_itemsets):
    theirs = supports(mlxtends_itemsets)
    assert len(theirs) > 50
    assert supports(notebook["frequent"]) == pytest.approx(theirs)
    closed = {
        items: support
        for items, support in theirs.items()
        if not any(items < other and support == theirs[other] for other in theirs)
    }
    assert supports(notebook["patterns"].to_pandas()) == pytest.approx(closed)


def test_the_notebooks_rules_are_mlxtends(notebook, mlxtends_itemsets):
    theirs = measures(association_rules(mlxtends_itemsets, min_threshold=0.9))
    signs = measures(notebook["signs"].to_pandas())
    assert signs and signs.items() <= theirs.items()
    assert {consequent for _, consequent in signs} == {frozenset(["occupied"])}
    every = rules(
        notebook["office"], support=0.02, confidence=0.9, level=notebook["edges"], all=True
    )
    assert measures(every.to_pandas()) == theirs


def test_mlxtend_makes_rules_of_our_frame(notebook, mlxtends_itemsets):
    ours, theirs = (association_rules(each) for each in (notebook["frequent"], mlxtends_itemsets))
    assert measures(ours) == measures(theirs)


def test_the_notebook_speaks_in_clock_time_and_says_what_levels_mean(notebook):
    sunday = notebook["sunday"]
    assert (sunday.transactions, sunday.first_time) == (288, datetime(2024, 3, 17))
    assert sunday.last_time - sunday.first_time == timedelta(hours=23, minutes=55)
    assert sunday.levels["temp=high"] == "above 21.5"


def test_a_result_is_a_sequence_best_first_that_prints_as_the_table(capfd):
    found = mine(HOUSE, support=2)
    assert list(found) == [Itemset(("door",), 4, 4), Itemset(("door", "lamp"), 3, 3)]
    assert (len(found), found[-1].count, found.exact, found.transactions) == (2, 3, True, 5)
    assert repr(found).splitlines()[-1].split() == ["3", "60.0%", "door,", "lamp"]
    assert capfd.readouterr() == ("", "")


def test_a_path_a_frame_and_lists_give_the_same_answer(tmp_path):
    names = ["door", "lamp", "whole milk", "tap"]
    frame = pandas.DataFrame([{name: name in row for name in names} for row in HOUSE])
    frame.to_csv(path := tmp_path / "house.csv", index=False)
    answers = [list(mine(data)) for data in (HOUSE, iter(HOUSE), frame, path, str(path))]
    assert Itemset(("door", "lamp", "whole milk"), 1, 1) in answers[0]
    assert answers == [answers[0]] * 5


@pytest.mark.parametrize(
    ("support", "min_count"),
    [(3, 3), ("3", 3), (0.6, 3), ("60%", 3), (1.0, 5), (1e-7, 1), (1 / 3, 2)],
)
def test_a_support_is_a_count_a_fraction_or_a_percentage(support, min_count):
    assert mine(HOUSE, support=support).min_count == min_count


def test_every_keeps_the_earlier_reports():
    found = mine(HOUSE, window=2, every=2)
    assert [(each.first, each.last) for each in (*found.earlier, found)] == [(1, 2), (3, 4), (4, 5)]


def test_empty_frames_keep_their_columns():
    assert list(mine(HOUSE, support=5).to_pandas()) == ["support", "itemsets", "count"]
    columns = ["antecedents", "consequents", "support", "confidence", "lift", "count"]
    assert list(rules(HOUSE, support=5).to_pandas()) == columns


def test_an_approximate_answer_warns_and_carries_its_bounds():
    rows = [["a", "b"], ["a"]] * 20
    with pytest.warns(MiningWarning, match="Approximate"):
        found = mine(rows, algorithm="lc-clostream", epsilon=0.1, support="50%")
    assert not found.exact and "count_max" in found.to_pandas() and "Approximate" in repr(found)


def test_a_mistyped_name_warns_with_the_nearest():
    with pytest.warns(MiningWarning, match="no such item: Lamp; the nearest: lamp"):
        assert not rules(HOUSE, consequent="Lamp")


@pytest.mark.parametrize(
    ("options", "failure", "message"),
    [
        ({"support": 20.0}, InputError, "above 100%"),
        ({"support": True}, InputError, "--support"),
        ({"window": -1}, InputError, "--window"),
        ({"algorithm": "apriori"}, InputError, "one of auto"),
        ({"maximal": True, "all": True}, InputError, "exclude"),
        ({"min_support": 0.1}, TypeError, "min_support"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, failure, message):
    with pytest.raises(failure, match=message):
        mine(HOUSE, **options)


def test_the_typed_keywords_are_the_options():
    options = {*Mining._fields, *(field.name for field in fields(reading.Options))}
    assert {*Options.__annotations__, "baseline", "recent"} == options


def test_importing_and_mining_lines_load_no_heavy_library(tmp_path):
    (tmp_path / "lines").write_text("a b\n")
    script = (
        "import sys, cfpmine_host; assert 'cfpmine_host.reading' not in sys.modules\n"
        "from cfpmine_host.cli import main\n"
        "cfpmine_host.mine('lines'), main(['mine', 'lines']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert not {"pandas", "duckdb", "rich", "jinja2", "serial", "rattler"} & set(loaded.split())
