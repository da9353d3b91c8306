"""The progress bar: on standard error, in a terminal only, once a run has been quiet a while."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5


class _Bar:
    """There is one terminal, so there is one bar, which is hidden during all other output."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._shown: Progress | None = None
        self._quiet_since = 0.0

    def show(self, done: int, total: int) -> None:
        with self._lock:
            if self._shown:
                self._shown.update(self._shown.task_ids[0], completed=done)
            elif time.monotonic() - self._quiet_since >= _QUIET_SECONDS and sys.stderr.isatty():
                self._shown = _start(done, total)

    def hide(self) -> None:
        with self._lock:
            if self._shown:
                self._shown.stop()
            self._shown = None
            self._quiet_since = time.monotonic()

    @contextmanager
    def suspended(self) -> Iterator[None]:
        with self._lock:
            self.hide()
            yield
            sys.stdout.flush()


def _start(done: int, total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("Mining", total=total, completed=done)
    bar.start()
    return bar


BAR = _Bar()
