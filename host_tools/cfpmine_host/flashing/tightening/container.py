"""The .mpy container, version 6, copied through with only its viper code replaced."""

from collections.abc import Callable
from io import BytesIO

from .instructions import UnknownForm

_BYTECODE, _VIPER = 0, 2
_HAS_CHILDREN = 4
_FIRST_WITH_LENGTH, _STR, _BYTES, _TUPLE = 5, 5, 6, 10


def rewrite_viper(mpy: bytes, architecture: int, rewrite: Callable[[bytes], bytes]) -> bytes:
    if not mpy.startswith(b"M\x06" + bytes([architecture << 2 | 3])):
        if mpy.startswith(b"M\x06\x00"):  # It has no machine code.
            return mpy
        raise UnknownForm("this is not an .mpy file of version 6.3 for this architecture")
    stream = BytesIO(mpy)
    stream.read(4)
    names, constants = _read_number(stream), _read_number(stream)
    for _ in range(names):
        length, is_built_in = divmod(_read_number(stream), 2)
        stream.read(0 if is_built_in else length + 1)
    for _ in range(constants):
        _skip_constant(stream)
    return mpy[: stream.tell()] + _copy_function(stream, rewrite)


def _skip_constant(stream: BytesIO) -> None:
    kind = stream.read(1)[0]
    if kind == _TUPLE:
        for _ in range(_read_number(stream)):
            _skip_constant(stream)
    elif kind >= _FIRST_WITH_LENGTH:
        stream.read(_read_number(stream) + (kind in (_STR, _BYTES)))


def _copy_function(stream: BytesIO, rewrite: Callable[[bytes], bytes]) -> bytes:
    length, flags = divmod(_read_number(stream), 8)
    code, tail = stream.read(length), b""
    if flags & ~_HAS_CHILDREN != _BYTECODE:
        tail = stream.read(1)
        if flags & ~_HAS_CHILDREN != _VIPER or tail != b"\0":
            raise UnknownForm("the module has machine code that is not plain viper")
        code = rewrite(code)
    if flags & _HAS_CHILDREN:
        children = _read_number(stream)
        tail += _number(children)
        tail += b"".join(_copy_function(stream, rewrite) for _ in range(children))
    return _number(len(code) * 8 + flags) + code + tail


def _read_number(stream: BytesIO) -> int:
    value = 0
    while (byte := stream.read(1)[0]) & 0x80:
        value = (value | byte & 0x7F) << 7
    return value | byte


def _number(value: int) -> bytes:
    """Seven bits a byte, highest first, with the top bit set in all but the last."""
    digits = [value & 0x7F]
    while value := value >> 7:
        digits.append(value & 0x7F | 0x80)
    return bytes(reversed(digits))
