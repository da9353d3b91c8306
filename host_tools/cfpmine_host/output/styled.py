"""A table in a terminal: in colour, with long rows wrapped.

Cells are rich `Text`, never strings, so that no name is read as markup.
"""

import rich.table
from rich.console import Console
from rich.text import Text

from cfpmine_host.output import words
from cfpmine_host.output.table import Table
from cfpmine_host.protocol import Alert


def print_table(table: Table) -> None:
    console = Console()
    console.print(heading(table))
    if table.total:
        with console.capture() as capture:
            console.print(body(table))
        print(*(line.rstrip() for line in capture.get().splitlines()), sep="\n")
    for remark in table.advice() + table.legend:
        console.print(Text(remark, "dim"))


def alert(message: Alert) -> Text:
    text = Text(words.describe(message))
    text.highlight_regex("^Alert", "bold red")
    text.highlight_regex("^Cleared", "green")
    return text


def print_alert(message: Alert) -> None:
    Console().print(alert(message), soft_wrap=True)


def link_state(place: str, link_error: str) -> Text:
    """The first line of a live view."""
    state = ("not connected", "bold red") if link_error else ("connected", "green")
    return Text.assemble(("cfpmine", "bold"), f"  {words.printable(place)}  ", state)


def heading(table: Table) -> Text:
    title, promise = table.heading()
    text = Text.assemble(title, (promise, "green" if words.sound(table.report) else "yellow"))
    text.highlight_regex(f"^.*?{table.noun}s?", "bold")
    return text


def body(table: Table) -> rich.table.Table:
    columns = rich.table.Column(no_wrap=True), rich.table.Column(overflow="fold")
    grid = rich.table.Table.grid(*columns, padding=(0, 2))
    for number, (figures, names) in enumerate(table.rows()):
        text = Text(names)
        text.highlight_words([" => "], "cyan")
        grid.add_row(Text(figures), text, style=None if number else "dim")
    return grid
