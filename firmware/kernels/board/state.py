"""What an inbox shares with its kernels."""

from kernels.records import Record, Shared, Word


class Sieve(Record):
    # What kind of input it is.
    answers_enquiries = Shared()
    is_checked = Shared()

    # Where the whole lines end, and where the unfinished one does.
    ready = Shared()
    end = Shared()
    spoiled = Word()  # Whether the unfinished line has a hole, and is counted already.

    lost = Shared()  # Lines, since the count was last taken.

    # For checked lines.
    expected = Word()  # The next sequence number plus one, or 0 until there has been a first.
    dropped = Word()  # The lines that we dropped since the last sound one.
