"""Change the files on a board. Each is checked before it takes the place of the old one."""

import errno
import hashlib
import itertools
from collections.abc import Mapping
from pathlib import PurePosixPath

from mpremote.transport_serial import SerialTransport

from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.flashing.build import PACKAGE_ON_BOARD

_MAIN = "/main.py"
_MAIN_DIGEST = "/cfpmine_main.sha256"  # of the main.py that we wrote: any other is the user's
_DEFAULTS = "/cfpmine_board.json"
_STAGING = "/cfpmine_staging"
_CHUNK = 1024

# Runs on the board. A path is a file, a folder or absent. Both walks print at each step, since
# a board that stays silent is given up on.
_HELPERS = """
import binascii, hashlib, os
def walk(path):
    try:
        is_folder = os.stat(path)[0] & 0x4000
    except OSError:
        return
    if is_folder:
        for name in os.listdir(path):
            yield from walk(path + '/' + name)
    yield path, is_folder
def digests(root):
    for path, is_folder in walk(root):
        if not is_folder:
            digest = hashlib.sha256()
            with open(path, 'rb') as file:
                while block := file.read(512):
                    digest.update(block)
            print(binascii.hexlify(digest.digest()).decode(), path[len(root):])
def remove(root):
    for path, is_folder in walk(root):
        (os.rmdir if is_folder else os.remove)(path)
        print(path)
"""


class Installer:
    """The user's settings are in none of the files that it writes."""

    def __init__(self, repl: SerialTransport) -> None:
        self._repl = repl
        repl.exec(_HELPERS)

    def back_up_main(self, main: bytes, replace: bool) -> str | None:
        """Set a main.py of the user's aside, if allowed to, and return its new path."""
        if not self._repl.fs_exists(_MAIN):
            return None
        ours = {_digest(main).encode()}
        if self._repl.fs_exists(_MAIN_DIGEST):
            ours.add(bytes(self._repl.fs_readfile(_MAIN_DIGEST)))
        if self._digests(_MAIN)[""].encode() in ours:
            return None
        if not replace:
            raise InputError(
                "the board has a main.py of your own, so nothing was changed. Add --replace-main "
                "to set it aside, or use --mip to install only the library beside it."
            )
        backups = (f"{_MAIN}.{number}.bak" for number in itertools.count(1))
        backup = next(path for path in backups if not self._repl.fs_exists(path))
        self._repl.exec(f"os.rename({_MAIN!r}, {backup!r})")
        return backup

    def install(self, modules: Mapping[str, bytes], defaults: bytes, main: bytes) -> None:
        inside = {path.removeprefix(PACKAGE_ON_BOARD): code for path, code in modules.items()}
        self._replace(f"/{PACKAGE_ON_BOARD}", inside)
        self.put(_DEFAULTS, defaults)
        self.put(_MAIN, main)
        self.put(_MAIN_DIGEST, _digest(main).encode())

    def put(self, path: str, content: bytes) -> None:
        self._replace(path, {"": content})

    def _replace(self, root: str, files: Mapping[str, bytes]) -> None:
        """Make `root` hold just `files`, which are keyed by what follows `root` in their path.

        Viper checks no bounds, so modules of two versions must never meet: the whole package is
        written elsewhere first, and a copy that is cut short leaves the old one running.
        """
        wanted = {path: _digest(content) for path, content in files.items()}
        if self._digests(root) == wanted:
            return
        self._repl.exec(f"remove({_STAGING!r})")
        try:
            for path, content in files.items():
                self._make_parents(_STAGING + path)
                self._repl.fs_writefile(_STAGING + path, content, chunk_size=_CHUNK)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            self._repl.exec(f"remove({_STAGING!r})")
            raise DeviceError(
                f"the board has too little free space for {root}. Remove some of its files "
                "(`mpremote tree -s` lists them) and flash again."
            ) from None
        if self._digests(_STAGING) != wanted:
            raise DeviceError(f"{root} was damaged on its way. Check the cable and flash again.")
        self._make_parents(root)
        self._repl.exec(f"remove({root!r}); os.rename({_STAGING!r}, {root!r})")

    def _make_parents(self, path: str) -> None:
        for folder in reversed(PurePosixPath(path).parents[:-1]):
            if not self._repl.fs_exists(str(folder)):
                self._repl.fs_mkdir(str(folder))

    def _digests(self, root: str) -> dict[str, str]:
        lines = self._repl.exec(f"digests({root!r})").decode().splitlines()
        return {path: digest for digest, path in (line.split(" ", 1) for line in lines)}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
