"""Prove reports right or wrong, with a miner that shares no code with the firmware."""

from cfpmine_host.verifier.capture import check_capture
from cfpmine_host.verifier.difference import Difference
from cfpmine_host.verifier.header import check_question
from cfpmine_host.verifier.run import RunVerifier
from cfpmine_host.verifier.stream import Verifier, check_own_window

__all__ = [
    "Difference",
    "RunVerifier",
    "Verifier",
    "check_capture",
    "check_own_window",
    "check_question",
]
