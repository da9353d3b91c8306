"""One transaction from many rows: those of a group, of a step's events, or of its held states."""

from collections.abc import Iterator
from decimal import Decimal

from cfpmine_host.reading.source import Source
from cfpmine_host.reading.table import Table

_PLACES_AT_ONCE = 8192
_EARLIER = "PARTITION BY said ORDER BY near.first ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"
_LINE = "array_to_string(list_sort(list_distinct(string_split(string_agg(item, ' '), ' '))), ' ')"


def merged(
    table: Table, rows: str, parts: str, source: Source, overlap: bool = False
) -> Iterator[str]:
    """Queries for the wire lines and their times. A reading has the level of its mean.

    Each of the `rows` is in the transactions at every `place` from its `first` to its `last`.
    `parts` selects what it gives there: the `time`, and either `words`, or a `number` with its
    `weight` and which `reading` of `Source.levels` it is, counted from 1.
    With `overlap`, rows have only words, and a place takes only one of those that say the same.
    """
    sensors = source.levels.items()
    names = table.bind([[source.pair(name, level) for level in e.names] for name, e in sensors])
    edges = table.bind([[*map(_just_above, some)] for some in source.levels.values()])
    passed = f"len(list_filter(({edges}::DOUBLE[][])[reading], lambda edge: mean > edge))"
    level = f"CASE WHEN mean NOT NULL THEN ({names}::TEXT[][])[reading][1 + {passed}] END"
    # A sort takes all the memory that there is, so it has a statement to itself.
    table.run(f"CREATE TABLE unsorted AS {rows}")
    table.run("CREATE TABLE spans AS FROM unsorted ORDER BY first; DROP TABLE unsorted")
    [(first, last)] = table.run("SELECT min(first), max(last) FROM spans")
    # DuckDB cannot move joined text to disk, so it gets a slice of the transactions at a time.
    for at in range(first, last + 1, _PLACES_AT_ONCE):
        end = at + _PLACES_AT_ONCE
        near = f"""SELECT * REPLACE (greatest(first, {at}) AS first, least(last, {end - 1}) AS last)
            FROM spans WHERE spans.first < {end} AND spans.last >= {at}"""
        if overlap:
            near = f"""SELECT said, greatest(first, max(last) OVER ({_EARLIER}) + 1) AS first, last
                FROM (SELECT DISTINCT said, first, last FROM ({near})) AS near"""
        yield f"""
            WITH placed AS (SELECT unnest(range(first, last + 1)) AS place, * FROM ({near})),
            items AS (
                SELECT place, time, weighted_avg(number, weight) mean, coalesce(words, {level}) item
                FROM (SELECT place, {parts} FROM placed) GROUP BY place, time, words, reading
            ) SELECT trim({_LINE}), time FROM items GROUP BY place, time ORDER BY place"""


def _just_above(edge: Decimal) -> float:
    """The margin keeps the mean of readings that are all on an edge from rounding past it."""
    return float(edge) + abs(float(edge)) * 1e-12
