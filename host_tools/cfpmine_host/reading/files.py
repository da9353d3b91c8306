"""Paths and pipes as blocks of whole UTF-8 lines, and the temporary folder."""

import codecs
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from cfpmine_host.errors import InputError
from cfpmine_host.reading.text import shown

LONGEST_LINE = 1 << 21
NOT_UTF_8 = "not UTF-8 text; give its --encoding, such as cp1252 or utf-16"

_CHUNK_BYTES = 1 << 16


class File(NamedTuple):
    """Each call of `chunks` starts at the top again, unless the file is a `live` pipe."""

    label: str
    chunks: Callable[[], Iterable[bytes]]
    suffix: str = ""
    live: bool = False
    first_line: int = 1
    has_header: bool = False

    def blocks(self) -> Iterator[tuple[int, bytes]]:
        """Whole LF-ended lines and the number of the first, without a byte-order mark."""
        number, rest, after_cr = self.first_line, b"", False
        for chunk in self.chunks():
            block = rest + (chunk.removeprefix(b"\n") if after_cr else chunk)
            if b"\r" in block:
                block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            end, after_cr = block.rfind(b"\n") + 1, chunk.endswith(b"\r")
            # A power cut leaves NUL bytes after the last line.
            block, rest = block[:end], block[end:].rstrip(b"\0")
            if len(rest) > LONGEST_LINE:
                raise self.refusal(number, f"longer than {LONGEST_LINE:,} bytes, which is the most")
            if block:
                yield number, block.removeprefix(codecs.BOM_UTF8)
                number += block.count(b"\n")
        if rest:
            yield number, rest.removeprefix(codecs.BOM_UTF8) + b"\n"

    def opening(self) -> bytes:
        return next(self.blocks(), (0, b""))[1]

    def refusal(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.label}: line {line}: {problem}")


class Scratch(ExitStack):
    """A temporary folder, which is made only if something has to be written."""

    _numbers = count()

    @cached_property
    def folder(self) -> Path:
        from tempfile import TemporaryDirectory

        return Path(self.enter_context(TemporaryDirectory(prefix="cfpmine-")))

    def write(self, chunks: Iterable[bytes] = ()) -> Path:
        path = self.folder / str(next(self._numbers))
        with path.open("wb") as file:
            file.writelines(chunks)
        return path

    def spool(self, chunks: Iterable[bytes]) -> File:
        return File("the transactions", from_path(self.write(chunks)))

    @contextmanager
    def reporting_faults(self) -> Iterator[None]:
        """Faults in reading the input are InputErrors already, so any other is this folder's."""
        try:
            yield
        except OSError as error:
            problem = f"cannot write to the temporary folder: {error.strerror or error}"
            raise InputError(f"{problem}; make room there, or set TMPDIR") from None


def open_file(
    path: str | os.PathLike[str],
    encoding: str | None,
    scratch: Scratch,
    can_stream: Callable[[File], bool],
) -> File:
    name = Path(path).name or str(path)
    label = "standard input" if path == "-" else shown(name)
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if path != "-" and os.path.isfile(path):
        stored = from_path(Path(path))
    else:
        pipe = _pipe(path)
        first = next(pipe, b"")
        # One line of cells may be a header, which only the rows below it can show.
        while first.count(b"\n") < (3 if b"," in first else 1) and len(first) < _CHUNK_BYTES:
            if not (more := next(pipe, b"")):
                break
            first += more
        if not encoding and first[:1] not in b"{\x1f" and can_stream(File(label, lambda: [first])):
            return File(label, lambda: chain([first], pipe), live=True)
        stored = from_path(scratch.write(chain([first], pipe)))
    return File(label, lambda: _decoded(stored(), encoding, label), suffix)


def from_path(path: Path) -> Callable[[], Iterator[bytes]]:
    """A log may grow meanwhile, so every pass stops at the size that it has now."""
    size = path.stat().st_size

    def chunks() -> Iterator[bytes]:
        with _reading(path), path.open("rb") as file:
            if file.peek(2).startswith(b"\x1f\x8b"):
                import gzip

                yield from iter(partial(gzip.GzipFile(fileobj=file).read, _CHUNK_BYTES), b"")
            else:
                yield from iter(lambda: file.read(min(_CHUNK_BYTES, size - file.tell())), b"")

    return chunks


def _pipe(path: str | os.PathLike[str]) -> Iterator[bytes]:
    if path == "-" and sys.stdin is None:
        raise InputError("standard input is closed")
    with _reading(path), open(0 if path == "-" else path, "rb", 0, closefd=path != "-") as pipe:
        yield from iter(partial(pipe.read, _CHUNK_BYTES), b"")


def _decoded(chunks: Iterable[bytes], encoding: str | None, label: str) -> Iterator[bytes]:
    try:
        yield from map(str.encode, codecs.iterdecode(chunks, encoding)) if encoding else chunks
    except UnicodeError:
        raise InputError(f"{label} is not {encoding} text; give another --encoding") from None


@contextmanager
def _reading(path: object) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', '') or error}") from None
