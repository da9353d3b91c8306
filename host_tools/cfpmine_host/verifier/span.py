"""The true counts and closed itemsets of some transactions, by LCM on bitmaps.

Nothing here is shared with the firmware: no tree, no increments, no code.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from cfpmine_host.errors import InputError

Transaction = Collection[str]

_MAX_BITS = 8 << 30
_NONZERO_BYTE = re.compile(b"[^\0]")
_BITS_OF = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]
_BITS_A_ROW = 4096  # of a bitmap, that are counted in the time that reading one row takes


class Index:
    """For each name, a bitmap of the rows that hold it: bit i stands for row i."""

    def __init__(self, rows: Sequence[Collection[str]]) -> None:
        if len(set().union(*rows)) * len(rows) > _MAX_BITS:
            raise InputError(
                "this span has too many different lines and names to verify in a gigabyte; "
                "raise --support, or verify a shorter --window"
            )
        size = len(rows) // 8 + 1
        flags: defaultdict[str, bytearray] = defaultdict(lambda: bytearray(size))
        for number, row in enumerate(rows):
            byte, bit = number // 8, 1 << number % 8
            for name in row:
                flags[name][byte] |= bit
        self.columns = {name: int.from_bytes(flags.pop(name), "little") for name in list(flags)}
        self._every_row = (1 << len(rows)) - 1

    def rows_with(self, names: Iterable[str]) -> int:
        rows = self._every_row
        for name in names:
            rows &= self.columns.get(name, 0)
        return rows


class Span(Index):
    """Sensors repeat themselves, so equal transactions share one row, which has a weight."""

    def __init__(self, transactions: Iterable[Transaction]) -> None:
        weighted = Counter(transactions).most_common()
        self._rows = [row for row, _ in weighted]
        self._weights = [weight for _, weight in weighted]
        super().__init__(self._rows)
        # Plane k marks the rows whose weight has bit k. Heavy rows come first, so that the
        # higher planes are short numbers.
        self._planes = [
            (k, int("".join("01"[weight >> k & 1] for _, weight in reversed(weighted)), 2))
            for k in range(weighted[0][1].bit_length() if weighted else 0)
        ]

    def count(self, rows: int) -> int:
        """How many transactions these rows stand for."""
        total = 0
        for k, plane in self._planes:
            total += (rows & plane).bit_count() << k
        return total

    def closure(self, rows: int) -> frozenset[str]:
        """The names common to these rows, of which there must be at least one."""
        any_one = self._rows[rows.bit_length() - 1]
        return frozenset(name for name in any_one if self.columns[name] & rows == rows)

    def closed(
        self, min_count: int, containing: Iterable[str] = ()
    ) -> Iterator[tuple[frozenset[str], int]]:
        """Each closed itemset that reaches `min_count` and holds `containing`, with its count.

        An itemset grows by one name of higher rank than its last, and is then closed. If closing
        brings in a name of lower rank, the result is reached by way of that name instead: so each
        itemset comes up once, and none need be remembered.
        """
        rarest_first = sorted(self.columns, key=lambda name: self.count(self.columns[name]))
        rank = {name: place for place, name in enumerate(rarest_first)}
        rows = self.rows_with(containing)
        if self.count(rows) < min_count:
            return
        stack = [(self.closure(rows), rows, -1, set(rank))]
        while stack:
            items, rows, last_rank, candidates = stack.pop()
            if items:
                yield items, self.count(rows)
            if rows.bit_count() < len(candidates) * (1 + rows.bit_length() // _BITS_A_ROW):
                candidates = candidates & self._frequent_in(rows, min_count)
            extensions = {
                name: narrowed
                for name in candidates
                if rank[name] > last_rank
                and name not in items
                and self.count(narrowed := rows & self.columns[name]) >= min_count
            }
            frequent = set(extensions)
            for name, narrowed in extensions.items():
                grown = self.closure(narrowed)
                if min(grown - items, key=rank.__getitem__) == name:
                    stack.append((grown, narrowed, rank[name], frequent))

    def _frequent_in(self, rows: int, min_count: int) -> set[str]:
        """Where rows are few, reading them is quicker than trying each name's bitmap."""
        counts: defaultdict[str, int] = defaultdict(int)
        flags = rows.to_bytes(rows.bit_length() // 8 + 1, "little")
        for match in _NONZERO_BYTE.finditer(flags):
            for bit in _BITS_OF[flags[match.start()]]:
                number = 8 * match.start() + bit
                weight = self._weights[number]
                for name in self._rows[number]:
                    counts[name] += weight
        return {name for name, count in counts.items() if count >= min_count}


def without_rare_names(
    weights: Counter[Transaction], min_count: int, kept: Iterable[str]
) -> Counter[Transaction]:
    """The same transactions with only the names that reach `min_count`, and those in `kept`.

    No count or closure changes for an itemset that reaches `min_count`.
    """
    counts: defaultdict[str, int] = defaultdict(int)
    for row, weight in weights.items():
        for name in row:
            counts[name] += weight
    names = frozenset(name for name, count in counts.items() if count >= min_count).union(kept)
    if names.issuperset(counts):
        return weights
    reduced: Counter[Transaction] = Counter()
    for row, weight in weights.items():
        reduced[tuple(sorted(names.intersection(row)))] += weight
    return reduced
