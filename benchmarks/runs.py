"""Run a probe on MicroPython. No figure comes back unless the verifier passes its answer."""

import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.protocol import Message, Notice, Report, assemble, decode
from cfpmine_host.protocol.fields import Fields
from cfpmine_host.runtime import find_micropython
from cfpmine_host.verifier import Verifier

from .workloads import Stream

ROOT = Path(__file__).resolve().parent.parent
_HEAP = "128M"

_verified: list[tuple[Stream, Report]] = []


@dataclass(frozen=True)
class Run:
    report: Report
    figures: Fields

    @property
    def micros(self) -> float:
        return float(self.figures["micros"])

    @property
    def per_line(self) -> float:
        return self.micros / self.report.last

    @property
    def stayed(self) -> bool:
        """Whether CFP-Mine ran from the first line to the last."""
        return not self.figures["status"]["switches"]


def micropython() -> Path:
    if found := find_micropython():
        return found
    raise SystemExit("The benchmarks need a Unix port of MicroPython with viper; none runs here.")


def script(probe: str, **arguments: object) -> str:
    """The program that calls a probe, such as "probes.feed"."""
    module = probe.partition(".")[0]
    return f"from benchmarks.on_micropython import {module}\n{probe}(**{arguments!r})"


def on_unix_port(probe: str, stream: Stream, **arguments: object) -> Run:
    return read_run(printed_by(probe, stream, **arguments), stream)


def printed_by(probe: str, stream: Stream, **arguments: object) -> bytes:
    program = script(probe, path=str(stream.path), **arguments)
    command: list[str | Path] = [micropython(), "-X", f"heapsize={_HEAP}", "-c", program]
    environment = os.environ | {"MICROPYPATH": f"{ROOT}:{FIRMWARE}"}
    return subprocess.check_output(command, env=environment)


def best_of(runs: int, probe: str, stream: Stream, **arguments: object) -> Run:
    return quickest(on_unix_port(probe, stream, **arguments) for _ in range(runs))


def quickest(runs: Iterable[Run]) -> Run:
    return min(runs, key=lambda run: run.micros)


def read_run(printed: bytes, stream: Stream) -> Run:
    messages = list(assemble(decode(printed.splitlines())))
    figures = messages[-1]
    assert isinstance(figures, Notice) and figures.fields["type"] == "figures"
    return Run(verified_report(messages, stream), figures.fields)


def verified_report(messages: Iterable[Message], stream: Stream) -> Report:
    """The one report among `messages`, which must be right about the end of the stream."""
    (report,) = (message for message in messages if isinstance(message, Report))
    assert report.last == stream.length, f"{stream.name}: only {report.last} lines were mined"
    if (stream, report) not in _verified:  # repeated runs give the same answer
        Verifier(stream.transactions).check(report)
        _verified.append((stream, report))
    return report


def emulation(name: str) -> ModuleType:
    """A module of tests/boards, which has the emulators."""
    if (folder := str(ROOT / "tests" / "boards")) not in sys.path:
        sys.path.append(folder)
    return import_module(name)
