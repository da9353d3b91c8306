"""Check a running board, or saved output against the file that was sent."""

from argparse import ArgumentParser, Namespace

from cfpmine_host import options, reading
from cfpmine_host.commands import reading_options
from cfpmine_host.device import open_port
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.output.words import counted
from cfpmine_host.protocol import BROKEN_REPORT, Question, Report, read_capture
from cfpmine_host.verifier import check_capture, check_own_window, check_question


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the lines that were sent")
    parser.add_argument("capture", nargs="?", metavar="CAPTURE", help="the JSON Lines that came")
    parser.add_argument(
        "--support",
        type=options.support,
        metavar="S",
        help="with --port, the support to check at (default: the board's own setting)",
    )
    options.add_port_arguments(parser, "check this board against its own window")
    reading_options.add_arguments(parser)


def run(arguments: Namespace) -> int:
    if arguments.port and not arguments.file:
        _verify_board(arguments)
    elif arguments.capture and not (arguments.port or arguments.support):
        _verify_capture(arguments)
    else:
        raise InputError("give either FILE and CAPTURE, or --port with an optional --support")
    return 0


def _verify_board(arguments: Namespace) -> None:
    """One command brings the report and the window, so that both are of the same moment."""
    with open_port(arguments.port, arguments.timeout) as board:
        settings = board.ask("!set", "settings")
        question = Question(arguments.support or settings["support"], exact=True)
        said = board.command(f"{question.command()} window")
    if any(isinstance(m, dict) and m.get("error") in (BROKEN_REPORT, "memory") for m in said):
        raise DeviceError("the board's answer did not arrive whole; try again")
    # Periodic reports may be among these, but they bring no transactions.
    report = next((m for m in said if isinstance(m, Report) and m.transactions), None)
    if not report:
        raise DeviceError(
            "the board holds no transactions to check against: none has come yet, or it runs "
            "LC-CloStream with no window (`cfpmine watch` shows which)"
        )
    check_question(report, question, settings["window"])
    check_own_window(report)
    print(
        f"Verified: an independent miner agrees with the board's "
        f"{counted(len(report.itemsets), 'itemset')} in transactions "
        f"{report.first:,} to {report.last:,}."
    )
    if report.lost:
        print(f"The sensor link has lost {counted(report.lost, 'line')}, which no window holds.")


def _verify_capture(arguments: Namespace) -> None:
    with reading.open_source(arguments.file, reading_options.options_of(arguments)) as source:
        messages = (
            message.renamed(source.spelling) if isinstance(message, Report) else message
            for message in read_capture(arguments.capture)
        )
        verdict = check_capture(messages, source.transactions, source.length)
    if not verdict.right and not verdict.unchecked:
        raise InputError(f"{arguments.capture} holds no report")
    if verdict.lost or verdict.unchecked:
        raise DeviceError(
            f"a lossy link, and no wrong answer found: {counted(verdict.lost, 'line')} of "
            f"{arguments.file} went unmined, {counted(verdict.right, 'report')} proved right "
            f"about the lines that arrived, and {verdict.unchecked:,} could not be checked"
        )
    print(f"Verified: an independent miner agrees with {counted(verdict.right, 'report')}.")
