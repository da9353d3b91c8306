"""The live view of every board on a broker: a row each, and first those that need attention."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text

from cfpmine_host.mqtt.fleet import Fleet, Member
from cfpmine_host.output import styled, words

_LINES_AROUND = 8  # above and below the rows


class Overview:
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        fleet = self._fleet
        yield styled.link_state(str(fleet.broker), fleet.link_error)
        yield _line(words.printable(fleet.link_error), "dim")
        boards = sorted(fleet.boards.items(), key=lambda each: _urgency(*each))
        yield _line(_totals([board for _, board in boards]), "bold")
        rows = max(console.height - _LINES_AROUND, 1) if console.is_terminal else len(boards)
        if boards:
            yield Text()
            yield _table(boards[:rows])
        if boards[rows:]:
            yield _line(f"{len(boards) - rows:,} more do not fit", "dim")
        yield Text()
        yield _line("Ctrl-C to leave. End the URL with /NAME to see one board.", "dim")


def _line(text: str, style: str = "") -> Text:
    return Text(text, style, no_wrap=True, overflow="ellipsis")


def _urgency(name: str, board: Member) -> tuple[bool, bool, bool, list[tuple[bool, int, str]]]:
    parts = [*map(words.natural_order, name.split("-"))]
    return not board.standing, board.is_online, not board.warning, parts


def _totals(boards: list[Member]) -> str:
    problems = sum(bool(board.standing) for board in boards)
    offline = sum(not board.is_online for board in boards)
    warned = sum(bool(board.warning) for board in boards)
    totals = f"{words.counted(len(boards), 'board')}: {problems:,} with alerts, {offline:,} offline"
    return totals + f", {warned:,} with a warning" * bool(warned)


def _table(boards: list[tuple[str, Member]]) -> Table:
    table = Table(
        Column("board", max_width=24),
        "state",
        Column("transactions", justify="right"),
        Column("lost", justify="right"),
        Column("alert, warning or first pattern", ratio=1),
        box=None,
        header_style="dim",
        pad_edge=False,
        expand=True,
    )
    for name, board in boards:
        status = board.status
        table.add_row(
            _line(words.printable(name)),
            Text("online", "green") if board.is_online else Text("offline", "red"),
            _line(f"{status.last:,}" if status else ""),
            _line(f"{status.lost:,}" if status else "", "red" if status and status.lost else ""),
            _news(board),
        )
    return table


def _news(board: Member) -> Text:
    if alerts := board.standing:
        number = f"{len(alerts):,} alerts; " if len(alerts) > 1 else ""
        return _line(number + words.alert(alerts[0]), "bold red")
    if board.warning:
        return _line(f"Warning: {words.warning(board.warning)}", "bold yellow")
    if not (report := board.report) or not report.itemsets:
        return Text()
    first = report.itemsets[0]
    share = words.percent(first.count / report.span, first.count_max / report.span)
    return _line(f"{'' if report.exact else 'about '}{share}  {words.listed(first.items)}")
