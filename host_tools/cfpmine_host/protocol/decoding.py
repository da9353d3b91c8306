"""From the firmware's bytes to messages: `assemble(decode(lines))`."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from cfpmine_host.protocol.fields import Fields, names
from cfpmine_host.protocol.itemsets import ItemsetLines
from cfpmine_host.protocol.notices import Failure, Notice, notice
from cfpmine_host.protocol.reports import Report

Message = Report | Notice
Part = ItemsetLines | Fields

BROKEN_REPORT = "broken-report"
"""The kind of the failure that stands in for a report of which some lines never arrived."""
TOO_MANY = "too-many"
"""The kind of the failure that stands in for a report with more itemsets than the limit."""

_ENDING_A_REPORT = ("stopped", "overrun", "memory")
_ITEMSET = b'{"type":"itemset",'
_END_OF_ITEMSETS = re.compile(b"\n(?!%b)" % re.escape(_ITEMSET))


def decode(pieces: Iterable[bytes]) -> Iterator[Part]:
    """The protocol's objects in pieces of whole lines, which may hold boot messages and noise.

    Itemsets are nearly all of the output, so a run of them is cut out in one step, undecoded.
    """
    for piece in pieces:
        text = piece if piece.endswith(b"\n") else piece + b"\n"
        start = 0
        while start < len(text):
            if text.startswith(_ITEMSET, start) and (last := _END_OF_ITEMSETS.search(text, start)):
                end = last.end()
                yield ItemsetLines(text[start:end])
            else:
                end = text.index(b"\n", start) + 1
                if fields := _object(text[start:end]):
                    yield ItemsetLines(text[start:end]) if fields["type"] == "itemset" else fields
            start = end


def assemble(
    parts: Iterable[Part], lossless: bool = False, limit: Callable[[], int] = lambda: sys.maxsize
) -> Iterator[Message]:
    """Gather each report's lines into a Report, and pass everything else on as a Notice.

    A report that arrives in part becomes a BROKEN_REPORT failure, never a shorter answer, and
    the tail of one that began before we listened is dropped. Only from a `lossless` link are
    itemsets passed on undecoded, since decoding is what shows damage.
    """
    draft: _Draft | None = None
    for part in parts:
        if isinstance(part, ItemsetLines):
            if draft and draft.add(part) > limit():
                yield draft.failure(TOO_MANY, f"the answer has more than {limit():,} itemsets")
                draft = None
        elif part["type"] == "report":
            if draft:
                yield draft.broken()
            draft = _Draft(part)
        elif part["type"] == "transaction":
            if draft:
                draft.add_transaction(part)
        elif part["type"] == "end":
            if draft:
                yield draft.finish(part, lossless)
            draft = None
        else:
            if part["type"] == "error" and part.get("error") in _ENDING_A_REPORT:
                draft = None
            yield notice(part)
    if draft:
        yield draft.broken()


def _object(line: bytes) -> Fields | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) and isinstance(value.get("type"), str) else None


class _Draft:
    """A report whose end has not come yet."""

    def __init__(self, header: Fields) -> None:
        self._header = header
        self._texts: list[bytes] = []
        self._count = 0
        self._transactions: list[tuple[str, ...]] = []

    def add(self, lines: ItemsetLines) -> int:
        """Returns the number of itemsets so far."""
        self._texts.append(lines.text)
        self._count += len(lines)
        return self._count

    def add_transaction(self, fields: Fields) -> None:
        with suppress(TypeError):
            self._transactions.append(names(fields.get("items")))

    def finish(self, end: Fields, lossless: bool) -> Message:
        lines = ItemsetLines(b"".join(self._texts))
        with suppress(TypeError, ValueError):
            report = Report.from_header(self._header)
            if report.summary and any(each.expected is None for each in lines.decoded):
                return self.broken()
            if end.get("itemsets") == (self._count if lossless else len(lines.decoded)):
                itemsets = lines if lossless else lines.decoded
                return replace(report, itemsets=itemsets, transactions=self._transactions)
        return self.broken()

    def broken(self) -> Failure:
        return self.failure(BROKEN_REPORT, "part of a report was lost or damaged on its way here")

    def failure(self, kind: str, message: str) -> Failure:
        at = {"at": last} if isinstance(last := self._header.get("last"), int) else {}
        return Failure({"type": "error", "error": kind, **at, "message": message})
