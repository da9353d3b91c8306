"""Markdown tables, and their places in docs/performance.md."""

import math
import re
from collections.abc import Iterable, Mapping

from .runs import ROOT

PAGE = ROOT / "docs" / "performance.md"

Row = Mapping[str, object]
Region = tuple[str, str]
"""The name of a marked region of the page, and its Markdown."""


def table(rows: Iterable[Row]) -> str:
    """The rows' keys are the columns, and a row may leave some out."""
    rows = list(rows)
    columns = list(dict.fromkeys(column for row in rows for column in row))
    rule = [
        "--:" if any(isinstance(row.get(column), int | float) for row in rows) else "---"
        for column in columns
    ]
    body = ([figure(row.get(column, "")) for column in columns] for row in rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (columns, rule, *body))


def figure(value: object) -> str:
    """Counts in full; measurements to three digits."""
    if isinstance(value, float) and value > 0:
        return f"{value:,.{max(2 - math.floor(math.log10(value)), 0)}f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"


def write(name: str, markdown: str) -> None:
    region = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", re.DOTALL)
    text, found = region.subn(lambda _: f"\n{markdown}\n\n", PAGE.read_text())
    assert found, f"{PAGE} has no region {name}"
    PAGE.write_text(text)
