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
        source.check()
        rows = [set(names) for names in source.transactions()]
        assert source.length == len(rows)
        wire = b"".join(source.blocks())
        limits = source.limits
    notes = "\n".join(source.notes)
    return SimpleNamespace(rows=rows, wire=wire, notes=notes, limits=limits, source=source)


def rows(text):
    """`a b / c / -` as sets."""
    return [set(line.split()) - {"-"} for line in text.split("/")]
