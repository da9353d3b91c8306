"""Check a running board, or saved output against the file that was sent."""

from argparse import ArgumentParser, Namespace

from cfpmine_host import reading
from cfpmine_host.api.itemsets import baseline_for
from cfpmine_host.api.options import ItemsetQuery, Mining
from cfpmine_host.api.run import respelled
from cfpmine_host.capture import read_capture
from cfpmine_host.commands import arguments as shared
from cfpmine_host.commands import reading_options
from cfpmine_host.device import open_port
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.observer import Observer
from cfpmine_host.output.words import and_alerts, counted
from cfpmine_host.protocol import BROKEN_REPORT, Failure, Question, Report
from cfpmine_host.verifier import check_capture, check_own_window, check_question


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the lines that were sent")
    parser.add_argument("capture", nargs="?", metavar="CAPTURE", help="the JSON Lines that came")
    parser.add_argument(
        "--support",
        metavar="S",
        help="with --port, the support to check at (default: the board's own setting)",
    )
    parser.add_argument("--summary", metavar="K", help="with --port, check a summary instead")
    shared.add_port(parser, "check this board against its own window")
    shared.add_baseline(parser)
    reading_options.add_arguments(parser)


def run(arguments: Namespace) -> int:
    mining, summary = Mining.of(vars(arguments)), ItemsetQuery.of(vars(arguments)).summary
    if mining.port and not (arguments.file or mining.baseline):
        _verify_board(mining.port, mining.timeout, mining.support, summary)
    elif arguments.capture and not (mining.port or mining.support or summary):
        options = reading_options.options_of(arguments)
        _verify_capture(arguments.file, options, mining, arguments.capture)
    else:
        raise InputError(
            "give either FILE and CAPTURE, or --port with an optional --support or --summary"
        )
    return 0


def _verify_board(port: str, timeout: float, support: str | None, summary: int) -> None:
    """One command brings the report and the window, so that both are of the same moment."""
    with open_port(port, timeout) as board:
        settings = board.settings()
        support = support or ("1" if summary else settings.support)
        question = Question(support, exact=True, summary=summary)
        said = board.command(f"{question.command()} window")
    failures = {message.kind for message in said if isinstance(message, Failure)}
    if "overrun" in failures:
        raise DeviceError(
            "the board ended its answer, so as to lose no sensor lines; "
            "raise --support, or pause the sensors"
        )
    if failures & {BROKEN_REPORT, "memory"}:
        raise DeviceError("the board's answer did not arrive whole; try again")
    # Periodic reports may be among these, but they bring no transactions.
    report = next((m for m in said if isinstance(m, Report) and m.transactions), None)
    if not report:
        raise DeviceError(
            "the board holds no transactions to check against: none has come yet, or it runs "
            "LC-CloStream with no window (`cfpmine watch` shows which)"
        )
    # Only `auto` lets the whole window go. The others shorten it when it does not fit.
    window = settings.window if settings.algorithm == "auto" else min(settings.window, report.span)
    check_question(report, question, window)
    check_own_window(report)
    print(
        f"Verified: an independent miner agrees with the board's "
        f"{counted(len(report.itemsets), 'itemset')} in transactions "
        f"{report.first:,} to {report.last:,}."
    )
    if report.lost:
        print(f"The sensor link has lost {counted(report.lost, 'line')}, which no window holds.")


def _verify_capture(file: str, options: reading.Options, mining: Mining, capture: str) -> None:
    baseline = baseline_for(file, options, mining, Observer())
    options, usual = (baseline.options, baseline.lines) if baseline else (options, None)
    with reading.open_source(file, options) as source:
        messages = (respelled(source, message) for message in read_capture(capture))
        verdict = check_capture(messages, source.transactions, source.length, usual)
    if not (verdict.right or verdict.alerts or verdict.unchecked):
        raise InputError(f"{capture} holds no report")
    if verdict.lost or verdict.unchecked:
        raise DeviceError(
            f"a lossy link, and no wrong answer found: {counted(verdict.lost, 'line')} of "
            f"{file} went unmined, {counted(verdict.right, 'report')} proved right "
            f"about the lines that arrived, and {verdict.unchecked:,} could not be checked"
        )
    checked = counted(verdict.right, "report") + and_alerts(verdict.alerts)
    print(f"Verified: an independent miner agrees with {checked}.")
