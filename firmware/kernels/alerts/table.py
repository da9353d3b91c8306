"""The watch table: a baseline's checks, and the recent transactions that they count.

    | header | checks | names | ring | the baseline as JSON, for checkpoints |

It lies outside the block and knows items by name, so collections do not concern it. Each name has
a bit, and the table's own ring has a row of bits for each recent transaction. These are not the
block's ring and rows. cfpmine/alerts/table.py lays it out. Places are in bytes from its start.
"""

from kernels.records import Bytes, Half, Inline, Record, Shared, SharedHalf, Words

# Bit 0 is always set, and stands for any transaction. So many of the next bits, with the first
# names and checks, are lent to items that the baseline does not list.
UNLISTED = 24
NAME_BUCKETS = 32

# A check's `hold_off` counts down the transactions until it may raise an alert. While its alert
# stands, it has this value.
STANDING = 0xFFFF


class Check(Record):
    """Counts the recent transactions that have one bit and that have, or lack, a second."""

    # While its alert stands.
    evidence = Shared()  # That the change is over.
    level = Shared()  # Its running count during the change, in sixteenths.
    # How many more transactions must meet each of a pair's conditions without the other.
    first_wanted = Half()
    second_wanted = Half()

    first = SharedHalf()
    second = SharedHalf()  # Twice the bit, plus 1 if it has to be lacking.
    least = SharedHalf()  # Its counts in the baseline.
    mean = SharedHalf()
    most = SharedHalf()
    limit = SharedHalf()  # The highest count that raises no alert.

    count = SharedHalf()
    hold_off = SharedHalf()
    threshold = SharedHalf()  # The evidence that clears its alert, in transactions.
    next_due_at = SharedHalf()  # In the list that `watch_line` returns.


class Name(Record):
    next_at = Shared()  # In its bucket. Every bucket's list ends with all the unlisted names.
    bit = SharedHalf()
    room = SharedHalf()  # For the text.
    length = SharedHalf()
    text = Inline(Bytes)


class Watch(Record):
    recent = Shared()
    wait = Shared()  # How long a pair lets one of its items show a change first.
    names_at = Shared()
    ring_at = Shared()
    row_size = Shared()
    end_at = Shared()

    row_at = Shared()  # The newest row. The ring has one more than `recent`.
    blind = Shared()  # For so many transactions more, a new unlisted item's count may be too low.
    backoff = Shared()  # Counts down from a clearing. An alert meanwhile is slower to clear.
    threshold = Shared()  # That of the check which cleared last.
    buckets = Inline(Words, NAME_BUCKETS)

    @property
    def checks(self) -> Check:
        return Check(self + Watch.SIZE)

    def row_after(self, row_at: int) -> int:
        return self.ring_at if row_at + self.row_size == self.end_at else row_at + self.row_size


def bit_of(row: Bytes, bit: int) -> int:
    return row[bit >> 3] >> (bit & 7) & 1
