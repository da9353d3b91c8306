"""Which columns say when a row starts and ends, and SQL that reads them as microseconds."""

import re
from datetime import datetime
from typing import NamedTuple

from cfpmine_host.errors import InputError
from cfpmine_host.reading import clock
from cfpmine_host.reading.clock import DAY, EPOCH, MICROSECONDS_IN, UTC_EPOCH, unix_unit
from cfpmine_host.reading.columns import Column, sample_columns
from cfpmine_host.reading.levels import sample_size
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.text import listed, quoted, shown

END = "end|ended|stop|stopped|off|to|until|finish|cleared"

_TIME = "time|timestamp|datetime|date|epoch|ts|uptime|elapsed|millis|micros"
_SPAN = "start|begin|end|stop|from|to|on|off|at"
_TIME_PART = f"{_TIME}|{_SPAN}|t|s|ms|sec|seconds|unix|utc|stamp|last|changed|updated"
_UNIT_WORDS = {"ms": "ms|millis|milliseconds", "us": "us|micros", "ns": "ns", "h": "h|hours"}
_UNIT_WORDS |= {"min": "mins?|minutes", "s": "s|sec|seconds", "d": "days?"}
_CLOCKS = ["%H:%M:%S", "%H:%M:%S.%n", "%H:%M", "%H:%M:%S,%n", "%I:%M:%S %p", "%I:%M %p"]
_CLOCKS += ["%I:%M:%S.%n %p", "%I:%M:%S%p", "%I:%M%p"]
_DATE_IN_DIGITS = r"(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6})?"
_SPREADSHEET_1970 = 25_569  # a spreadsheet counts days from the end of 1899


class Time(NamedTuple):
    """`epoch` is what the microseconds count from, if the times have dates."""

    sql: str
    epoch: datetime | None


def is_time(column: Column, columns: list[Column]) -> bool:
    """Numbers are times only under a fitting name; `response_time` is a reading."""
    if not column.numbers:
        return bool(column.time_patterns)
    if column.is_named("year|month|day|hour|minute|second"):
        return {"year", "month"} <= {other.words for other in columns}
    if unix_unit(column.numbers):
        return column.has_word(_TIME_PART) or _rises(column)
    if not column.is_named(rf"(\b({_TIME_PART})\b ?)+"):
        return column.has_word(_TIME) and _rises(column)
    if column.has_word(f"{_TIME}|{_SPAN}"):  # but a switch may be named `on`, or a basket's `date`
        return not set(column.numbers) <= {0, 1} or (column.has_word(_TIME) and column.filled < 3)
    # A column named `t` is as often a temperature, which unlike a stopwatch starts far from zero.
    from_zero = _rises(column) and column.opening[0] * 2 <= column.opening[1]
    return from_zero and not any(other.time_patterns for other in columns)


def find_span(found: list[Column], options: Options) -> list[Column]:
    """The start and any end. A date and a clock time in two columns are joined."""
    start, end = ([c for c in found if c.is_among([n])] for n in (options.time, options.end))
    free = [c for c in start or found if c not in end and "duration" not in c.words]
    dates = [
        c for c in free if c.time_patterns and not re.search("%[CH]", "".join(c.time_patterns))
    ]
    moments = []
    for column in free:
        if dates and is_clock(column):
            alike = [date for date in dates if date.has_word(END) == column.has_word(END)]
            moments.append(_joined([(alike or dates)[0], column], options))
        elif column not in dates:
            moments.append(column)
    moments = sorted(moments or dates, key=lambda column: column.has_word(END))
    ends = [column.has_word(END) for column in moments]
    if len(moments) != 1 and (end or ends != [False, True]):
        names = listed(column.name for column in moments or found)
        raise InputError(f"there are several times ({names}); choose with --time and --end")
    return [*moments, _joined(end, options)] if end else moments


def read_span(columns: list[Column], options: Options) -> list[Time]:
    """Raises InputError, naming the line, for a time that cannot be read or a start without one."""
    order = _date_order(columns, options)
    times = [_from_numbers(c, options) if c.numbers else _from_text(c, order) for c in columns]
    for column, time in zip(columns, times, strict=True):
        has_gaps = column.refuse_unread(time.sql, "is not a time; correct it, or see --time-format")
        if has_gaps and column is columns[0]:
            column.table.refuse(f"{time.sql} IS NULL", f"no time in {shown(column.name)}")
    if columns[1:] and (is_clock(columns[1]) or columns[0].parts[0] in columns[1].parts[:-1]):
        # An end with no date of its own, such as 00:10 after 23:50, is on the next day.
        start, end = (time.sql for time in times)
        times[1] = Time(f"({start} + {remainder(f'{end} - {start}', DAY)})", None)
    return times


def read_duration(column: Column) -> str:
    """A bare number has the unit in the column's name, or is seconds."""
    text = f"replace({column.text}, ',', '.')" if column.decimal_comma else column.text
    number = f"TRY_CAST({text} AS DOUBLE) * {MICROSECONDS_IN[_named_unit(column) or 's']}"
    # 10:30 may be hours and minutes, or minutes and seconds.
    interval = (
        f"CASE WHEN {text} NOT SIMILAR TO '[^:]*:[^:]*' THEN TRY_CAST({text} AS INTERVAL) END"
    )
    length = _whole(f"coalesce({number}, epoch({interval}) * 1e6)")
    column.refuse_unread(length, "is not a duration, such as 90, 30m or 00:20:00")
    return length


def remainder(number: str, divisor: int) -> str:
    """As Python's %, which unlike SQL's is never negative."""
    return f"((({number}) % {divisor} + {divisor}) % {divisor})"


def _whole(microseconds: str) -> str:
    return f"CASE WHEN abs({microseconds}) < 1e17 THEN ({microseconds})::BIGINT END"


def _joined(parts: list[Column], options: Options) -> Column:
    name, text = " and ".join(c.name for c in parts), " || ' ' || ".join(c.text for c in parts)
    [joined] = sample_columns(parts[0].table, {name: f"({text})"}, options)
    joined.parts = parts
    return joined if parts[1:] else parts[0]


def is_clock(column: Column) -> bool:
    return bool(column.time_patterns) and not re.search("%[d1]", column.time_patterns[0])


def _rises(column: Column) -> bool:
    return len(set(column.opening)) > 2 and column.opening == sorted(column.opening)


def _named_unit(column: Column) -> str | None:
    return next((unit for unit, words in _UNIT_WORDS.items() if column.has_word(words)), None)


def _from_numbers(column: Column, options: Options) -> Time:
    given = options.time_format if options.time_format in (*clock.UNIX_UNITS, "days") else None
    if not given and all(re.fullmatch(_DATE_IN_DIGITS, cell) for cell in column.sample):
        written = "%Y%m%d%H%M%S"[: len(column.sample[0]) - 2]
        return Time(f"epoch_us(try_strptime({column.text}, '{written}'))", EPOCH)
    named = _named_unit(column)  # After a week, a board's millis look like Unix seconds.
    unit = given or (named if named in clock.UNIX_UNITS else unix_unit(column.numbers) or named)
    if not unit and clock.are_in_our_era(column.numbers, 1, _SPREADSHEET_1970):
        problem = f"the time {min(column.numbers)} may be a spreadsheet's day number or seconds"
        raise InputError(f"{problem}; give --time-format days or --time-format s")
    number = column.as_double()
    if unit == "days":  # spreadsheets round their fractions: 10:00 may be a hair before ten
        return Time(_whole(f"round(({number} - {_SPREADSHEET_1970}) * {DAY}, -5)"), EPOCH)
    epoch = UTC_EPOCH if unit and unit == unix_unit(column.numbers) else None
    return Time(_whole(f"{number} * {MICROSECONDS_IN[unit or 's']}"), epoch)


def _from_text(column: Column, order: str) -> Time:
    """A time with an offset becomes UTC; one without is taken as written, in no time zone."""
    written = "\n".join(column.time_patterns[:8])
    if len(zones := sorted(set(re.findall(r"%C ([A-Z]+)", written)))) > 1:
        advice = "replace each with its offset, such as -08:00"
        raise InputError(f"{shown(column.name)} has several time zones ({listed(zones)}); {advice}")
    patterns = re.sub("%([123])", lambda part: "%" + order[int(part[1]) - 1], written).split("\n")
    # A format that fails is slow, so the likelier ones go first.
    has_fraction = bool(re.search(r":\d\d[.,]\d", "".join(column.sample[:1])))
    clocks = sorted(_CLOCKS, key=lambda form: ("%n" in form) != has_fraction)
    formats = [pattern.replace("%C", form) for form in clocks for pattern in patterns]
    formats += [re.sub("[ T]%C", "", p) for p in patterns if re.search("[ T]%C", p)]  # for midnight
    # Given a list of formats, DuckDB lets one row's offset leak into the next. So each has a call.
    tries = []
    for form in dict.fromkeys(filter(None, formats)):
        kind = "TIMESTAMPTZ" if "%z" in form else "TIMESTAMP"  # The first is three times as slow.
        tries.append(f"epoch_us(try_strptime({column.text}, {column.table.bind(form)})::{kind})")
    sql = f"coalesce({', '.join([*tries, 'NULL::BIGINT'])})"
    if not re.search("%[Yy3]", written):  # DuckDB puts these in 1900
        return Time(f"({sql} - epoch_us(DATE '1900-01-01'))", None)
    return Time(sql, UTC_EPOCH if re.search("%z|Z|UTC|GMT", written) else EPOCH)


def _date_order(columns: list[Column], options: Options) -> str:
    """The order of dates such as 01/02/24: the one in which the most of them exist."""
    unclear = [column for column in columns if "%1" in "".join(column.time_patterns)]
    given = options.time_format if options.time_format in ("dmy", "mdy", "ymd") else None
    if given or not unclear or "%1.%2.%Y" in unclear[0].time_patterns[0]:
        return given or "dmy"
    column, read = unclear[0], {}
    for order in ["dmy", "mdy"] + ["ymd"] * ("%3" in column.time_patterns[0]):
        times = [_from_text(one, order).sql for one in unclear]
        counts = " + ".join(f"count({time})" for time in times)
        days = f"max(greatest({', '.join(times)}) // {DAY}) - min({times[0]} // {DAY})"
        rows = column.some_rows(sample_size())
        [read[order]] = column.table.run(f"SELECT {counts}, {days} FROM {rows}")
    best = [order for order in read if read[order][0] == max(read.values())[0]]
    if best[1:]:
        advice = " or ".join(f"--time-format {order}" for order in best)
        doubt = f"the order of dates such as {quoted(column.sample[0])} is unclear"
        if read[best[0]][1]:  # within a single day, every order gives the same transactions
            raise InputError(f"{doubt}; give {advice}")
        column.table.notes.append(f"{doubt}, and is taken as {best[0]}")
    return best[0]
