"""A name, a value or a setting that a program gives, as the text that a person would type."""

from .limits import ON_BOARD


def as_typed(value: object) -> str:
    """MicroPython may print the float 0.07 as 0.07000000000000001, so that gets fewer digits."""
    text = value.decode() if isinstance(value, bytes) else str(value)
    if type(value) is float:
        short = "%.*g" % (7 if ON_BOARD else 15, value)
        if len(short) < len(text) - 2:
            return short
    return text
