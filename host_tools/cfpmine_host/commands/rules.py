"""List association rules, with support, confidence and lift, from a file or a capture."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from math import ceil

from cfpmine_host import options, output
from cfpmine_host.commands.mine import add_mining_arguments, mine
from cfpmine_host.derive.lattice import TooMany
from cfpmine_host.derive.rules import Rule, find_rules, rule_basis
from cfpmine_host.errors import InputError
from cfpmine_host.output.bar import BAR
from cfpmine_host.output.capture import is_capture, messages_in
from cfpmine_host.output.notes import Notes, tell
from cfpmine_host.protocol import Message, Report


def add_arguments(parser: ArgumentParser) -> None:
    add_mining_arguments(parser)
    add = parser.add_argument_group("rules").add_argument
    add("--confidence", type=_confidence, default="80%", metavar="C", help="80%% (default), or 0.8")
    add("--lift", type=options.fraction, default="0", metavar="L", help="only rules with this lift")
    add("--containing", action="append", default=[], metavar="NAME", help="on either side")
    add("--top", type=output.positive, default=0, metavar="K", help="only the K surest rules")
    add("--all", action="store_true", help="also the rules that follow from others")
    output.add_format_arguments(parser)


def run(arguments: Namespace) -> int:
    printer = output.open_printer(arguments, several_reports=bool(arguments.every))
    notes = Notes(arguments.exact, promise_shown=arguments.format == "table")
    for message in _messages(arguments):
        with BAR.making_way():
            if isinstance(message, Report):
                basis, rules = _answer(message, arguments)
                printer.rules(basis, rules)
                notes.report(basis)
            else:
                notes.message(message)
                printer.message(message)
    notes.close()
    return 0


def _messages(arguments: Namespace) -> Iterable[Message]:
    if not is_capture(arguments.file):
        # Our --top and --containing choose among rules; the rules need every closed itemset.
        uncut = {"top": 0, "min_size": 1, "containing": [], "html": None}
        return mine(Namespace(**vars(arguments) | uncut))
    mining = ArgumentParser()
    add_mining_arguments(mining)
    for name, default in vars(mining.parse_args(["--", arguments.file])).items():
        if name != "support" and getattr(arguments, name) != default:
            raise InputError(
                f"{arguments.file} is a capture, mined already, so --{name.replace('_', '-')} "
                "cannot change it; leave that out, or give the data itself"
            )
    return deque((each for each in messages_in(arguments.file) if isinstance(each, Report)), 1)


def _answer(report: Report, arguments: Namespace) -> tuple[Report, list[Rule]]:
    basis, rules = _find(report, arguments)
    rules = [
        rule
        for rule in rules
        if rule.lift_max >= float(arguments.lift)
        and {*rule.antecedent, *rule.consequent}.issuperset(arguments.containing)
    ]
    asked = {
        "min_confidence": float(arguments.confidence),
        "min_lift": float(arguments.lift),
        "containing": arguments.containing,
        "top": arguments.top,
    }
    return replace(basis, header=basis.header | asked), rules[: arguments.top or None]


def _find(report: Report, arguments: Namespace) -> tuple[Report, list[Rule]]:
    """If the support was left to us, it doubles until the rules are few enough to list."""
    min_count = _min_count(arguments.support, report)
    basis = rule_basis(report, min_count)
    if basis.min_count > min_count:
        tell(
            f"the report holds only its top {report.top:,} itemsets, which tell the rules with a "
            f"count of {basis.min_count:,} or more; for others, record with a larger --top"
        )
    while True:
        try:
            return basis, find_rules(basis, arguments.confidence, arguments.all, arguments.limit)
        except TooMany:
            basis = rule_basis(report, 2 * basis.min_count)
            if arguments.support or arguments.all or not basis.itemsets:
                raise
            tell(f"too many rules to list, so trying --support {basis.min_count}")


def _min_count(support: str | None, report: Report) -> int:
    """A capture's support can be raised afterwards, but not lowered."""
    if not support:
        return report.min_count
    count = max(1, int(support) if support.isdecimal() else ceil(_share(support) * report.span))
    if count < report.min_count:
        raise InputError(
            f"the capture has no itemsets with a count below {report.min_count}; "
            "raise --support, or record with a lower one"
        )
    return count


def _confidence(text: str) -> Fraction:
    if (share := _share(text)) > 1:
        raise ArgumentTypeError(f"{text!r} is above 100%; write 80% or 0.8")
    return share


def _share(text: str) -> Fraction:
    """Exact, so that a rule right on the threshold is kept."""
    return Fraction(options.fraction(text.removesuffix("%"))) / (100 if "%" in text else 1)
