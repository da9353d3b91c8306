"""Arguments that commands share. They stay text here, and `api.options` gives them their types."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from cfpmine_host.api.options import ALGORITHMS, LIMIT, SUMMARY, SUPPORT, parsed
from cfpmine_host.bundle import defaults
from cfpmine_host.commands import reading_options
from cfpmine_host.device import TIMEOUT
from cfpmine_host.output.answers import FORMATS, Presentation
from cfpmine_host.output.table import ROWS

if TYPE_CHECKING:
    from cfpmine_host.output.page import Page


def add_mining(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="lines or a log; - is standard input"
    )
    add = parser.add_argument_group("mining").add_argument
    add(
        "--window",
        metavar="N",
        help="mine the last N transactions, or a length of time such as 24h "
        "(default: the whole file; on a board, its own setting)",
    )
    add(
        "--memory",
        metavar="BYTES",
        help="the miner's whole budget, such as 48k (default: as much as the window needs; "
        "on a board, its own setting)",
    )
    add(
        "--support",
        metavar="S",
        help=f"a count (20), percentage (10%%) or fraction (0.1) (default {SUPPORT}%)",
    )
    add("--every", metavar="N", help="also report after every Nth transaction, or every 1h")
    add(
        "--algorithm",
        choices=ALGORITHMS,
        help="auto (default) is exact while the window fits; window keeps no tree; cfp-mine "
        "fails if its tree does not fit; lc-clostream covers the whole stream, with no window",
    )
    add(
        "--epsilon",
        metavar="E",
        help="LC-CloStream's error as a share of the stream (default 0: only what memory forces)",
    )
    add_exactness(parser)
    add("--verify", action="store_true", help="check every report with an independent miner")
    add_port(parser, "mine on this board")
    reading_options.add_arguments(parser)


def add_baseline(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("alerts").add_argument
    add("--baseline", metavar="HEALTHY", help="a log of what is usual, to hold FILE against")
    add(
        "--recent",
        metavar="N",
        help="how many of the latest transactions an alert goes by, or a length of time "
        f"(default {defaults.SETTINGS['recent']})",
    )


def add_exactness(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("exactness").add_argument
    add("--exact", action="store_true", help="an error rather than an approximate answer")
    add(
        "--approximate",
        action="store_true",
        help="LC-CloStream's table while it runs, though the window is held",
    )


def add_port(parser: ArgumentParser, purpose: str) -> None:
    add = parser.add_argument_group("board").add_argument
    add("--port", help=f"{purpose}: a serial port or a pyserial URL")
    add(
        "--timeout",
        default=TIMEOUT,
        metavar="TIME",
        help="give up on a board that is silent for this long, such as 30s (default %(default)gs)",
    )


def add_summary(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--summary",
        metavar="K",
        help=f"at most K patterns that explain the data, best first (a table's default: {SUMMARY}, "
        "unless another option chooses itemsets)",
    )


def add_narrowing(parser: ArgumentParser, top: str) -> None:
    add = parser.add_argument_group("narrowing").add_argument
    add("--top", metavar="K", help=f"only the K most frequent itemsets; {top}")
    add("--min-size", metavar="N", help="only itemsets of N items or more")
    add(
        "--containing",
        action="append",
        metavar="NAME",
        help="only itemsets with this item; may be repeated",
    )


def add_answer(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("answer").add_argument
    add("--maximal", action="store_true", help="only itemsets inside no other")
    add("--all", action="store_true", help="every frequent itemset, closed or not")
    add("--html", type=Path, metavar="PAGE", help="also tell the story of the run as a web page")
    add_format(parser, whole=f"a --top or a summary, which has up to {SUMMARY} by default")


def add_format(parser: ArgumentParser, whole: str = "a --top") -> None:
    add = parser.add_argument_group("format").add_argument
    add(
        "--format",
        choices=FORMATS,
        default="table",
        help="the table (default) shows the best rows; the others list everything",
    )
    add("--rows", metavar="N", help=f"rows in the table (default {ROWS}, or all of {whole})")
    add(
        "--limit",
        metavar="N",
        help=f"refuse an answer of more itemsets or rules than this (default {LIMIT:,})",
    )


def data_of(arguments: Namespace) -> str | list[str]:
    files: list[str] = arguments.files
    return files[0] if len(files) == 1 else files


def presentation_of(arguments: Namespace, each: bool) -> Presentation:
    return Presentation(
        format=arguments.format,
        each=each,
        watched=getattr(arguments, "baseline", None) is not None,
        **parsed(vars(arguments), "rows"),
    )


def page_of(arguments: Namespace) -> "Page | None":
    if not arguments.html:
        return None
    from cfpmine_host.output.page import Page  # Jinja takes longer to load than many a run

    return Page(arguments.html, arguments.files)
