"""List association rules, with support, confidence and lift, from a file or a capture."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from cfpmine_host import options, output
from cfpmine_host.commands.mine import add_mining_arguments, mine
from cfpmine_host.derive.rules import Rule, find_rules, rule_basis
from cfpmine_host.errors import InputError
from cfpmine_host.output.bar import BAR
from cfpmine_host.output.capture import is_capture, messages_in
from cfpmine_host.output.notes import Notes, tell
from cfpmine_host.protocol import Message, Report


def add_arguments(parser: ArgumentParser) -> None:
    add_mining_arguments(parser)
    add = parser.add_argument_group("rules").add_argument
    add("--confidence", type=_share, default="80%", metavar="C", help="80%% (default), or 0.8")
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
                printer.rules(*_answer(message, arguments))
                notes.report(message)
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
        if getattr(arguments, name) != default:
            raise InputError(
                f"{arguments.file} is a capture, mined already, so --{name.replace('_', '-')} "
                "cannot change it; leave that out, or give the data itself"
            )
    return deque((each for each in messages_in(arguments.file) if isinstance(each, Report)), 1)


def _answer(report: Report, arguments: Namespace) -> tuple[Report, list[Rule]]:
    basis = rule_basis(report)
    if basis.min_count != report.min_count:
        tell(
            f"the report holds only its top {report.top:,} itemsets, which tell the rules with a "
            f"count of {basis.min_count:,} or more; for others, record with a larger --top"
        )
    rules = [
        rule
        for rule in find_rules(basis, arguments.confidence, arguments.all, arguments.limit)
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


def _share(text: str) -> Fraction:
    """Exact, so that a rule right on the threshold is kept."""
    share = Fraction(options.fraction(text.removesuffix("%"))) / (100 if "%" in text else 1)
    if share > 1:
        raise ArgumentTypeError(f"{text!r} is above 100%; write 80% or 0.8")
    return share
