"""The errors that a caller can catch by name."""


class BadLine(ValueError):
    """A transaction was refused whole. The miner is as it was."""


class OutOfRoom(Exception):
    """With algorithm="cfp-mine", the budget is too small for the window.

    The transaction was taken, and reports stay exact for the span that they name.
    """


class StaleReport(RuntimeError):
    """The miner changed while a report was being read."""
