"""The errors that a caller can catch by name."""


class BadLine(ValueError):
    """A transaction was refused whole. The miner is as it was."""


class OutOfRoom(Exception):
    """The budget is too small for the window, and the algorithm may not approximate.

    The transaction was taken, and reports stay exact for the span that they name.
    """


class Inexact(Exception):
    """An exact answer was asked for, but no window is held and the table has an error."""


class StaleReport(RuntimeError):
    """The miner changed while a report was being read."""
