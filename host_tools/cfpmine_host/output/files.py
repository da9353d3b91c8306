"""The files that we write. None is left half written, and none replaces a file of the user's."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cfpmine_host.capture import is_capture
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.output.formats import as_json_lines
from cfpmine_host.protocol import Message

_PAGE_MARK = " · cfpmine</title>".encode()
_HEAD_BYTES = 4096


def check_page_path(page: Path, *in_use: str | Path) -> None:
    """Refuse now what would otherwise fail, or cost the user a file, after a long run."""
    if page.is_dir() or not page.parent.is_dir():
        raise InputError(f"cannot write {page}: give --html a file in a folder that exists")
    taken = any(page.resolve() == Path(path).resolve() for path in in_use)
    if taken or (page.is_file() and (_is_standard_stream(page) or not _is_page(page))):
        raise InputError(
            f"--html would overwrite {page}, which is not a page of cfpmine's; "
            "give the page another name"
        )


def write_whole(path: Path, content: bytes) -> None:
    """If this fails, an earlier file of that name is as it was."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, which has nothing to lose
            path.write_bytes(content)
        else:
            _replace(path.resolve(), content)
    except OSError as error:
        raise _write_error(path, error) from error


@contextmanager
def recording(path: Path) -> Iterator[Callable[[Message], None]]:
    """Give a function that adds a message to the capture at `path`, whole or not at all."""
    if path.is_file() and path.stat().st_size and not is_capture(path):
        raise InputError(f"--record would add to {path}, which is no capture; give another name")
    try:
        file = path.open("a+b", buffering=0)
    except OSError as error:
        raise _write_error(path, error) from error

    def append(data: bytes) -> None:
        size = os.fstat(file.fileno()).st_size
        try:
            while data:
                data = data[file.write(data) :]
        except OSError as error:
            with suppress(OSError):
                file.truncate(size)
            raise _write_error(path, error) from error

    with file:
        with suppress(OSError):  # an empty file has no last byte
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":  # a power cut tore the last line
                append(b"\n")
        yield lambda message: append(as_json_lines(message))


def _is_page(path: Path) -> bool:
    """An empty file counts, since scripts make one to reserve its name."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return not head or (head.lstrip().startswith(b"<!doctype html>") and _PAGE_MARK in head)


def _is_standard_stream(path: Path) -> bool:
    streams = filter(None, (sys.__stdin__, sys.__stdout__, sys.__stderr__))
    return any(os.path.samestat(path.stat(), os.fstat(each.fileno())) for each in streams)


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".cfpmine-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _write_error(path: Path, error: OSError) -> Exception:
    kind = InputError if isinstance(error, PermissionError | FileNotFoundError) else DeviceError
    return kind(f"cannot write {path}: {error.strerror}")
