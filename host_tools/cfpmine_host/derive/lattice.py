"""What a report says about itemsets that it does not list.

An itemset is as frequent as the most frequent closed itemset that contains it. Supports
and `top` both cut by count_max, so if a report lists any such itemset, it lists that one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import TypeVar

from cfpmine_host.errors import InputError, TooMany
from cfpmine_host.protocol import Itemset, Report

Items = tuple[str, ...]
Cover = int  # The listed itemsets that contain some itemset: bit n stands for Lattice.listed[n].
T = TypeVar("T")


class Lattice:
    def __init__(self, report: Report) -> None:
        self._report, self.span = report, report.span
        self._supports: dict[Items, Itemset] = {}
        self.listed = sorted(report.itemsets, key=lambda itemset: -itemset.count_max)
        self.everything: Cover = (1 << len(self.listed)) - 1
        rows: dict[str, bytearray] = defaultdict(lambda: bytearray(len(self.listed) // 8 + 1))
        for position, itemset in enumerate(self.listed):
            for item in itemset.items:
                rows[item][position // 8] |= 1 << position % 8
        self._covers = {item: int.from_bytes(rows[item], "little") for item in sorted(rows)}
        self.items = list(self._covers)

    def cover(self, items: Iterable[str]) -> Cover:
        cover = self.everything
        for item in items:
            cover &= self._covers.get(item, 0)
        return cover

    def members(self, cover: Cover) -> Iterator[Itemset]:
        """The itemsets in a cover, highest count_max first."""
        while cover:
            yield self.listed[(cover & -cover).bit_length() - 1]
            cover &= cover - 1

    def count_max(self, cover: Cover) -> int:
        return self.listed[(cover & -cover).bit_length() - 1].count_max if cover else 0

    def itemset(self, items: Items, cover: Cover) -> Itemset:
        """`items` with the bounds on its support; `cover` is its own, and is not empty."""
        count = 0
        for superset in self.members(cover):
            count = max(count, superset.count)
            if count >= superset.count_max:
                break
        return Itemset(items, count, self.count_max(cover))

    def support(self, items: Items) -> Itemset:
        """As `itemset`, for sorted items that are asked about again and again."""
        if items not in self._supports:
            self._supports[items] = self.itemset(items, self.cover(items))
        return self._supports[items]

    def look_up(self, items: Items) -> Itemset | None:
        """The support of any itemset, or None if the report does not tell it."""
        report, cover = self._report, self.cover(items)
        if not cover or len(items) < report.min_size or set(report.containing).difference(items):
            return None
        if report.kind == "maximal":
            return next((each for each in self.members(cover) if {*each.items} == {*items}), None)
        return self.itemset(items, cover)

    def supersets(
        self, base: Items, min_count: int = 1, min_size: int = 0, max_size: float = inf
    ) -> Iterator[tuple[Items, Cover]]:
        """Each proper superset of `base` that may reach `min_count`, once, with its cover.

        Those smaller than `min_size` come too, but only on the way to larger ones.
        """
        stack = [(base, self.cover(base), [item for item in self.items if item not in base])]
        while stack:
            items, cover, candidates = stack.pop()
            if len(items) >= max_size:
                continue
            fitting = [
                item
                for item in candidates
                if self.count_max(cover & self._covers[item]) >= min_count
            ]
            for position, item in enumerate(fitting):
                if len(items) + len(fitting) - position < min_size:
                    break
                larger = (*items, item), cover & self._covers[item]
                yield larger
                stack.append((*larger, fitting[position + 1 :]))


def require_closed(report: Report, answer: str, uncut_by: Sequence[str] = ()) -> None:
    """Refuse a report that lacks itemsets without which the answer would be wrong."""
    if kind := report.kind:
        raise InputError(
            f"{answer} come from closed itemsets, and this capture holds {kind!r} in their place; "
            "record it with plain `cfpmine mine FILE --format jsonl`"
        )
    cuts = {
        "--top": report.top,
        "--min-size": report.min_size > 1,
        "--containing": report.containing,
    }
    for cut in uncut_by:
        if cuts[cut]:
            raise InputError(
                f"{answer} need itemsets that {cut} left out of this report; "
                "record a report without it"
            )


def at_most(limit: int, things: Iterable[T], what: str, advice: str) -> Iterator[T]:
    """Pass `things` on, and give up as soon as they outnumber `limit`."""
    for seen, thing in enumerate(things):
        if seen == limit:
            raise TooMany(f"there are more than {limit:,} {what}: {advice}, or raise --limit")
        yield thing
