"""The manual's examples print what the manual shows.

In a `console` block, `$ cat FILE` gives a file's content and any other `$` line is run, in one
folder for each page, which has the demo's logs. In what is shown, `...` stands for any text.
A `python` block is run if a plain block follows it with its output. A block that follows
`<!-- not run: REASON -->` is left alone.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from cfpmine_host.bundle import FIRMWARE, STANDIN
from cfpmine_host.demo.pump import write_logs

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(
    r"(?P<skipped><!-- not run: [^>]+-->\s*)?"
    r"```(?:console\n(?P<console>.*?)|python\n(?P<python>(?:(?!```).)*)```\s*```\n(?P<output>.*?))```",
    re.DOTALL,
)


def examples(page):
    """Each command, and what it should print."""
    for example in EXAMPLE.finditer(page.read_text(encoding="utf-8")):
        if example["skipped"]:
            continue
        if example["python"]:
            yield [sys.executable, "-c", example["python"]], example["output"]
        else:
            yield from re.findall(
                r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", example["console"]
            )


def matches(shown, printed):
    return re.fullmatch(
        ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown))), printed, re.DOTALL
    )


def run(command, folder):
    environment = {
        **os.environ,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
        "PYTHONPATH": os.pathsep.join(map(str, [FIRMWARE, STANDIN])),
        "PYTHONUNBUFFERED": "1",
    }
    return subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.stem)
def test_examples_print_what_is_shown(page, tmp_path, micropython):
    for name in (".venv", "firmware", "examples", "host_tools"):
        (tmp_path / name).symlink_to(Path(sys.prefix) if name == ".venv" else ROOT / name)
    write_logs(tmp_path)
    write_logs(tmp_path / "build" / "demo")
    for command, shown in examples(page):
        given = isinstance(command, str) and re.fullmatch(r"cat (\S+)", command)
        if given and not (tmp_path / given[1]).exists():
            (tmp_path / given[1]).write_text(shown, encoding="utf-8")
        elif not matches(shown, printed := run(command, tmp_path)):
            assert printed == shown, command


def test_only_the_dots_stand_for_other_text():
    assert matches("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not matches("a.c\n", "abc\n")
    assert not matches("a\n", "a\nb\n")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
