"""Reading a small file with options as typed."""

import argparse
import shlex
from types import SimpleNamespace

from cfpmine_host import reading
from cfpmine_host.commands import reading_options


def options(typed=""):
    parser = argparse.ArgumentParser()
    reading_options.add_arguments(parser)
    return reading_options.options_of(parser.parse_args(shlex.split(typed)))


def read(path, content=None, typed="", **keywords):
    """What a file becomes. `rows` has a set of names a transaction."""
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    with reading.open_source(path, options(typed), **keywords) as source:
        rows = [set(names) for names in source.transactions()]
        assert source.length == len(rows)
        wire = b"".join(source.blocks())
    return SimpleNamespace(rows=rows, wire=wire, notes="\n".join(source.notes), source=source)


def rows(text):
    """`a b / c / -` as sets."""
    return [set(line.split()) - {"-"} for line in text.split("/")]
