"""Supports and epsilons as users give them, turned into whole numbers with no float error."""

from micropython import const

MILLION = const(1_000_000)  # Epsilon is held in millionths.
LARGEST_SMALL = const((1 << 30) - 1)  # The largest int that a board holds without allocating.
COUNTER_MASK = const(LARGEST_SMALL >> 1)  # Counters wrap here, so that two can be added.


def share_of(share: float | str, total: int, name: str = "support") -> tuple[int, bool]:
    """The whole part of `share` × `total`, and whether a fraction is left over.

    A float is read as the decimal that it prints as: 0.28 is 28/100.
    """
    text = str(share).strip().lower()
    percent = text.endswith("%")
    try:
        digits, _, exponent = (text[:-1] if percent else text).strip().partition("e")
        whole, _, decimals = digits.partition(".")
        places = len(decimals) + 2 * percent - int(exponent or "0")
        parts = int(whole + decimals, 10)
    except ValueError:
        parts = places = -1
    if parts < 0 or not 0 <= places < 400 or parts > 10**places:
        raise ValueError(f"{name} must be a share such as 0.1 or 10%")
    count, rest = divmod(parts * total, 10**places)
    return count, rest > 0


def is_count(support: float | str) -> bool:
    return str(support).strip().isdigit()


def min_count(support: float | str, transactions: int) -> int:
    """The smallest whole count that reaches `support` of so many transactions, at least 1."""
    if is_count(support):
        return max(1, int(support))
    count, more = share_of(support, transactions)
    # 5/6 prints as a little more than five sixths.
    if more and not (isinstance(support, float) and count / transactions >= support):
        count += 1
    return max(1, count)
