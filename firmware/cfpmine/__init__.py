"""cfpmine: the closed itemsets of a stream of transactions, in fixed memory."""

from .errors import BadLine, Inexact, OutOfRoom, StaleReport
from .limits import Limits as check_settings
from .miner import Miner

__all__ = ("BadLine", "Inexact", "Miner", "OutOfRoom", "StaleReport", "check_settings")
__version__ = "0.2.0"
