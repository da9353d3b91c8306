"""The console's language as typed values: questions to ask, and reports and notices in answer."""

from cfpmine_host.protocol.decoding import BROKEN_REPORT, TOO_MANY, Message, assemble, decode
from cfpmine_host.protocol.itemsets import Itemset, ItemsetLines
from cfpmine_host.protocol.notices import (
    Ack,
    Alert,
    Event,
    Failure,
    InForce,
    Notice,
    Standing,
    Status,
    Sync,
)
from cfpmine_host.protocol.reports import Question, Report

__all__ = [
    "BROKEN_REPORT",
    "TOO_MANY",
    "Ack",
    "Alert",
    "Event",
    "Failure",
    "InForce",
    "Itemset",
    "ItemsetLines",
    "Message",
    "Notice",
    "Question",
    "Report",
    "Standing",
    "Status",
    "Sync",
    "assemble",
    "decode",
]
