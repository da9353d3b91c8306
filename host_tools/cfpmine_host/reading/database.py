"""DuckDB, kept to the temporary folder. Users' text reaches it only as files and parameters."""

import re
from collections.abc import Iterator
from typing import Any

import duckdb

from cfpmine_host.errors import InputError
from cfpmine_host.reading.files import Scratch

Malformed = duckdb.InvalidInputException

# Beyond this, DuckDB moves data to the temporary folder. Each thread and column needs buffers.
_MEGABYTES, _MEGABYTES_A_COLUMN, _THREADS = 256, 1, 2


class Database:
    def __init__(self, scratch: Scratch, columns: int = 0) -> None:
        self._values: list[object] = []
        self._connection = scratch.enter_context(duckdb.connect(config={"threads": _THREADS}))
        self.run("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false")
        self.run(f"SET memory_limit = '{_MEGABYTES + _MEGABYTES_A_COLUMN * columns}MB'")
        self.run(f"SET temp_directory = {self.bind(str(scratch.folder / 'spill'))}")
        self.run(f"SET allowed_directories = {self.bind([str(scratch.folder)])}")
        self.run("SET enable_external_access = false; SET python_enable_replacements = false")
        self.run("SET TimeZone = 'UTC'; SET enable_progress_bar = false")

    def bind(self, value: object) -> str:
        """The parameter that stands for `value` in any later statement."""
        self._values.append(value)
        return f"$p{len(self._values) - 1}"

    def run(self, sql: str) -> list[Any]:
        return [row for rows in self.batches(sql) for row in rows]

    def batches(self, sql: str) -> Iterator[list[Any]]:
        used = {f"p{number}": self._values[int(number)] for number in re.findall(r"\$p(\d+)", sql)}
        try:
            result = self._connection.execute(sql, used)
            yield from iter(lambda: result.fetchmany(512), [])
        except duckdb.IOException as error:
            raise OSError(str(error).rpartition(": ")[2]) from None
        except RuntimeError as error:  # DuckDB raises this in place of a signal's exception
            raise KeyboardInterrupt if "interrupted" in str(error) else error from None
        except duckdb.OutOfMemoryException:
            raise InputError("memory or the temporary folder is full; split the file") from None

    def close(self) -> None:
        self._connection.close()
