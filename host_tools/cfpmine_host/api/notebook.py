"""`mine()` and `rules()`: the two commands as functions, for notebooks and programs."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import fields
from datetime import timedelta
from typing import Any, TypedDict, TypeVar, Unpack

from cfpmine_host import reading
from cfpmine_host.api.itemsets import derived, mine_closed
from cfpmine_host.api.options import ItemsetQuery, Mining, RuleQuery
from cfpmine_host.api.results import Itemsets, MiningWarning, Rules
from cfpmine_host.api.rules import RuleReport, mine_rules
from cfpmine_host.observer import Observer
from cfpmine_host.output import table, words
from cfpmine_host.protocol import Alert, Report

Answer = TypeVar("Answer", Itemsets, Rules)


class Options(TypedDict, total=False):
    """The keywords that both functions take: the fields of Mining, and of reading.Options."""

    support: int | float | str | None
    window: int | str | timedelta | None
    every: int | str | timedelta
    memory: int | str | None
    algorithm: str
    epsilon: float | str
    exact: bool
    approximate: bool
    verify: bool
    port: str | None
    timeout: float | str | timedelta
    limit: int

    kind: str
    encoding: str
    separator: str
    decimal: str
    skip: int
    names: Sequence[str]
    missing: Sequence[str]
    columns: Sequence[str]
    ignore: Sequence[str]
    where: Sequence[str] | Mapping[str, object]
    text: Sequence[str]
    level: Sequence[str] | Mapping[str, Sequence[float]]
    group: Sequence[str]
    step: str | timedelta
    time: str
    end: str
    duration: str
    time_format: str
    trim: bool


def mine(
    data: reading.Data,
    *,
    summary: int | None = None,
    top: int | None = None,
    min_size: int = 1,
    containing: str | Iterable[str] = (),
    maximal: bool = False,
    all: bool = False,
    baseline: reading.Data | None = None,
    recent: int | str | timedelta | None = None,
    **options: Unpack[Options],
) -> Itemsets:
    """The closed itemsets of a path, several paths, a DataFrame or lists of names.

    The options are those of `cfpmine mine`. `support` is a count (20), a fraction (0.05) or a
    percentage ("5%", the default). `all=True` gives every frequent itemset, closed or not.
    `summary=10` gives at most ten that explain the data, best first. With `baseline`, which is
    healthy data, the result's `alerts` tell where `data` departs from it.
    """
    given = dict(summary=summary, top=top, min_size=min_size, containing=containing)
    query = ItemsetQuery.of(dict(options, **given, maximal=maximal, all=all))
    how_to_read, mining = _typed(options, baseline=baseline, recent=recent)
    notes = _Notes()
    with closing(mine_closed(data, how_to_read, mining, query, notes)) as messages:
        said = [message for message in messages if isinstance(message, Alert | Report)]
    reports = [derived(each, query, mining.limit) for each in said if isinstance(each, Report)]
    answers = [Itemsets(report, table.best_first(report)) for report in reports]
    answers[-1].alerts = [each for each in said if isinstance(each, Alert)]
    return _last(answers, reports, notes)


def rules(
    data: reading.Data,
    *,
    confidence: float | str | None = None,
    lift: float | None = None,
    containing: str | Iterable[str] = (),
    consequent: str | Iterable[str] = (),
    max_size: int | None = None,
    sort: str | None = None,
    top: int | None = None,
    informative: bool = False,
    all: bool = False,
    **options: Unpack[Options],
) -> Rules:
    """The association rules of the same data as `mine` takes, or of a capture.

    The options are those of `cfpmine rules`. `confidence` is a fraction (0.8, the default) or a
    percentage. `consequent` asks for the rules that conclude just that item, or those items.
    `informative=True` gives the choice and order of the command's table.
    """
    given = dict(confidence=confidence, lift=lift, containing=containing, consequent=consequent)
    choice = dict(max_size=max_size, sort=sort, top=top, informative=informative, all=all)
    query = RuleQuery.of(given | choice)
    how_to_read, mining = _typed(options)
    notes = _Notes()
    with closing(mine_rules(data, how_to_read, mining, query, notes)) as messages:
        found = [message for message in messages if isinstance(message, RuleReport)]
    return _last([Rules(*each) for each in found], [each.basis for each in found], notes)


class _Notes(Observer):
    def __init__(self) -> None:
        self.notes: list[str] = []
        self.warnings: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)

    def warning(self, text: str) -> None:
        self.notes.append(text)
        self.warnings.append(text)


def _typed(options: Mapping[str, Any], **own: object) -> tuple[reading.Options, Mining]:
    for_reading = {each.name for each in fields(reading.Options)}
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"no option is called {min(unknown)!r}")
    given = {name: options[name] for name in for_reading if options.get(name) is not None}
    return reading.Options(**given), Mining.of({**options, **own})


def _last(answers: list[Answer], reports: list[Report], notes: _Notes) -> Answer:
    if doubtful := [report for report in reports if not words.sound(report)]:
        notes.warning(words.promise(doubtful[-1]))
    for warning in notes.warnings:
        warnings.warn(warning, MiningWarning, stacklevel=3)
    answer = answers.pop()
    answer.earlier, answer.notes = answers, notes.notes
    return answer
