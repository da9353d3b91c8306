"""Workbooks, JSON and DataFrames, which their libraries write out as CSV for the one reader."""

import csv
import io
import re
from typing import Any

from cfpmine_host.errors import InputError
from cfpmine_host.reading.files import File, Scratch, from_path
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import shown

_FLATTEN_JSON = """
    COPY (SELECT regexp_replace(COLUMNS(*)::VARCHAR, '^"(.*)"$', '\\1') FROM (
        SELECT unnest(record, recursive := true, keep_parent_names := true)
        FROM read_json({json}, sample_size = -1, map_inference_threshold = -1,
            field_appearance_threshold = 0, dateformat = '%Y-%m-%d', timestampformat = '%Y-%m-%d'
        ) record
    )) TO {csv} (FORMAT csv, FORCE_QUOTE *)"""


def as_text(file: File, source: Source) -> File:
    if file.suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        return _from_workbook(file, source)
    if file.suffix in (".parquet", ".zip"):
        raise InputError(f"{file.suffix} files cannot be read; unpack it, or save it as CSV")
    opening = file.opening()
    if re.search(rb'(?m)^\{"type": ?"(report|event|status|itemset)",.*"(event|first)"', opening):
        raise InputError(f"{file.label} is the firmware's output; use `cfpmine show`")
    if opening.count(0) * 3 > len(opening) > 4 and b"\0\0\0" not in opening:
        order = "be" if opening.startswith((b"\0", b"\xfe")) else "le"
        raise InputError(f"{file.label} is not UTF-8 text; give --encoding utf-16-{order}")
    is_json = file.suffix in (".json", ".jsonl", ".ndjson") or opening.startswith(b'{"')
    return _from_json(file, source.scratch) if is_json and opening.strip() else file


def from_frame(frame: Any, scratch: Scratch) -> File:
    frame = frame.to_pandas() if hasattr(frame, "to_pandas") else frame
    path = scratch.write()
    says_something = frame.index.dtype.kind == "M" or any(frame.index.names)
    frame.to_csv(path, index=says_something, quoting=csv.QUOTE_NONNUMERIC)
    return File("the DataFrame", from_path(path), first_line=-1, has_header=True)


def _from_workbook(file: File, source: Source) -> File:
    from python_calamine import CalamineError, load_workbook

    try:
        book = load_workbook(io.BytesIO(b"".join(file.chunks())))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
    except CalamineError as error:
        raise InputError(f"{file.label} cannot be read as a workbook: {error}") from None
    sheets.sort(key=lambda sheet: -sheet.height)
    if len(sheets) > 1:
        source.notes.append(f"only the longest sheet, {shown(sheets[0].name)}, is read")
    path = source.scratch.write()
    with path.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        for row in sheets[0].to_python(skip_empty_area=False):
            writer.writerow(f"{cell:.15g}" if isinstance(cell, float) else cell for cell in row)
    return File(file.label, from_path(path), ".csv")


def _from_json(file: File, scratch: Scratch) -> File:
    from cfpmine_host.reading.database import Database, Malformed

    json = scratch.write(block for _, block in file.blocks())
    path, database = scratch.write(), Database(scratch)
    try:
        database.run(
            _FLATTEN_JSON.format(json=database.bind(str(json)), csv=database.bind(str(path)))
        )
    except Malformed as error:
        place = re.search(r"line \d+|byte \d+", str(error))
        raise InputError(
            f"{file.label} is not JSON{f' near {place[0]}' if place else ''}"
        ) from None
    return File(file.label, from_path(path), first_line=0, has_header=True)
