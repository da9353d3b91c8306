"""Right answers by brute force, and streams that are the same on every interpreter."""


def closed_itemsets(transactions):
    """Every non-empty intersection of transactions, with its support."""
    transactions = [frozenset(transaction) for transaction in transactions]
    closed = set()
    for transaction in transactions:
        closed |= {frozenset(transaction & other) for other in closed}
        closed.add(transaction)
    return {itemset: support(itemset, transactions) for itemset in closed if itemset}


def support(itemset, transactions):
    return sum(1 for transaction in transactions if frozenset(itemset) <= frozenset(transaction))


def counts(report):
    itemsets = list(report)
    found = {frozenset(itemset.items): itemset.count for itemset in itemsets}
    assert len(found) == len(itemsets), "an itemset is reported twice"
    return found


def table(text):
    """{a,b} 2 and {a} 3 are "ab:2 a:3"."""
    return {frozenset(word.split(":")[0]): int(word.split(":")[1]) for word in text.split()}


def check(report, stream):
    """The report is right for the span that it names: exact, or within the three theorems."""
    assert report.last == len(stream), (report.last, len(stream))
    span = stream[report.first - 1 :]
    truth = closed_itemsets(span)
    frequent = {itemset: count for itemset, count in truth.items() if count >= report.min_count}
    if report.exact:
        assert counts(report) == frequent
        return
    reported = set()
    for itemset in report:  # Theorem 3
        items = frozenset(itemset.items)
        reported.add(items)
        assert 1 <= itemset.count <= truth[items] <= itemset.count_max
        assert itemset.count_max - itemset.count <= report.error
    assert report.complete == (report.error < report.min_count)
    for items, count in frequent.items() if report.complete else ():
        if items not in reported:
            assert any(items < other for other in reported)  # Theorem 2
            near = count - report.error
            assert any(items < other and truth[other] >= near for other in truth)  # Theorem 1


class Dice:
    def __init__(self, seed):
        self._state = seed * 7919 % 65537 + 1

    def below(self, limit):
        self._state = self._state * 75 % 65537 or 1
        return (self._state >> 2) % limit

    def transactions(self, count, items, percent):
        """Simulated: each of `items` sensors is active `percent` of the time."""
        return [
            [f"s{item}" for item in range(items) if self.below(100) < percent] for _ in range(count)
        ]


def as_text(transactions):
    return "".join((" ".join(transaction) or "-") + "\n" for transaction in transactions).encode()
