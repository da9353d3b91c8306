"""The sensor table: what the settings say of each sensor, and the line that is being translated.

Plain Python lays it out (parse/sensors.py). Places in it are in bytes from its start.
"""

from cfpmine.defaults import LEVELS

from kernels.characters import UNDERSCORE
from kernels.parse.names import bytes_differ
from kernels.parse.syntax import CR, LF, LINE_END, SEPARATOR, Syntax
from kernels.records import Bytes, Inline, Record, Shared, Word, kernel

# What a sensor's numbers become: on and off, themselves, nothing, or levels.
SWITCH = 0
TEXT = 1
IGNORED = 2
LEVELLED = 3

# How a line is written. Until its first field has been read, its style is 0.
ITEMS = 1  # door temp=21.5, by the rules of text.py
TIGHT = 2  # temp=21.5 door=1, where a space ends a name
SPACED = 3  # Soil humidity: 40, or JSON
COLUMNS = 4  # 21.5,1

# A byte's roles in a line of readings, as bits. A letter has none.
END = 1
DELIMITER = 2
BLANK = 4
ASSIGNS = 8
QUOTE = 16
DIGIT = 32
JOINS = 64  # Between digits it makes them a time, a date or an address.
SYMBOL = 128
ROLES = (b"\r\n", b",;|{}", b" \t", b":=", b"\"'", b"0123456789", b":.-+/T", b"!%(*+-./<>?")

# What a word means. The first five are the levels.
_LEVELS = LEVELS.split()
MID = 3
ON = 6
OFF = 7
NO_VALUE = 8
UNIT = 9
_WORDS = dict(enumerate(_LEVELS, 1)) | {
    ON: "on true yes",
    OFF: "off false no",
    NO_VALUE: "nan ovf inf null none na n/a err unknown unavailable",
    UNIT: "c f k v mv a ma w kw kwh pa hpa kpa bar mbar psi ppm ppb lx lux m cm mm m/s km/h s ms "
    "hz rpm db dbm g kg l rh deg degrees",
}
ENDING_SIZE = 7  # Each level's ending is its length, an equals sign and its word.
_LEVEL_ENDINGS = "".join(f"{len(word) + 1:c}={word:5}" for word in _LEVELS).encode()
_VOCABULARY = _LEVEL_ENDINGS + b"".join(
    bytes([meaning]) + word.encode() for meaning, words in _WORDS.items() for word in words.split()
)

SPACE = ord(" ")
LOWER_CASE = 0x20
NAME_GAP = CR  # It parts the names of a translation, since no line holds one.


class Place(Record):
    """One decimal place of a sensor. Each number is stored about the middle of its field."""

    total = Shared()  # Of the readings' digits in this place, with their signs and with no carry.
    edges = Inline(Bytes, 4)  # The digit of each of the sensor's edges.


class Sensor(Record):
    """Its places follow, from the highest, and then its name. The sensors form a ring."""

    next_at = Shared()
    count = Word()  # The readings in the totals.
    kind = Shared()
    name_length = Shared()
    edges = Shared()  # Two, or four if it has the levels below and above.
    top = Shared()  # The power of ten of the first place.
    size = Shared()  # The bytes of all the places.

    @property
    def places(self) -> Place:
        return Place(self + Sensor.SIZE)

    @property
    def name(self) -> Bytes:
        return Bytes(self + Sensor.SIZE + self.size)


class Table(Record):
    # The settings, which plain Python writes.
    takes_readings = Shared()
    columns = Shared()  # The sensors that follow the nameless one are these, in order.
    nameless_at = Shared()  # The sensor that stands for all that the settings leave out.
    sensor_at = Shared()  # The latest to be found. The next search starts from it.
    names_at = Shared()  # The translation.
    full = Shared()  # A translation that is longer than this stops at the end of its field,
    room = Shared()  # and one of this length is cut.

    # The line in hand. The host reads the shared fields.
    length = Shared()  # Of its translation.
    understood = Shared()  # Not 0 if it is a transaction.
    unreadable = Shared()  # Its values that were left out.
    stepped = Shared()  # If so, translating gives no levels, and sum_line gathers the readings.
    is_summing = Word()
    is_taken = Word()  # Not 0 if text.py has read all of its translation.
    style = Word()
    cells = Word()
    name_at = Word()  # Where the translation of the field in hand begins.

    roles = Inline(Bytes, 256)
    syntax_bytes = Inline(Bytes, Syntax.SIZE)
    endings = Inline(Bytes, len(_LEVEL_ENDINGS))
    words = Inline(Bytes, len(_VOCABULARY) - len(_LEVEL_ENDINGS) + 1)

    @property
    def syntax(self) -> Syntax:
        """For text.py to read the translation by."""
        return Syntax(self.syntax_bytes)

    @property
    def names(self) -> Bytes:
        return Bytes(self.names_at + self)

    @property
    def sensor(self) -> Sensor:
        return Sensor(self.sensor_at + self)

    def role(self, at: Bytes) -> int:
        return self.roles[at[0]]


# What every table holds besides the roles, and where.
CONSTANT_PARTS = (
    (Table.syntax_bytes.offset + LF, bytes([LINE_END])),
    (Table.syntax_bytes.offset + NAME_GAP, bytes([SEPARATOR])),
    (Table.endings.offset, _VOCABULARY),
)


@kernel
def put_text(table: Table, length: int, text: Bytes) -> None:
    """Add to the translation. In a name from a line of readings, `_` takes a separator's place."""
    replaced = 0 if table.style == ITEMS else BLANK | DELIMITER
    while length and table.length != table.room:
        table.names[table.length] = UNDERSCORE if table.role(text) & replaced else text[0]
        table.length += 1
        text = Bytes(text + 1)
        length -= 1


@kernel
def put_name(table: Table, length: int, text: Bytes) -> None:
    """Begin a field's translation with this name, and find its sensor."""
    put_text(table, length, text)
    name = Bytes(table.names + table.name_at)
    first = table.sensor_at
    while True:
        sensor = table.sensor
        if sensor.name_length == table.length - table.name_at:
            if not bytes_differ(sensor.name, name, sensor.name_length):
                return
        table.sensor_at = sensor.next_at
        if table.sensor_at == first:
            table.sensor_at = table.nameless_at
            return


@kernel
def meaning_of(table: Table, length: int, text: Bytes) -> int:
    """What the first word of text[:length] means, in any letter case; or 0."""
    at = table.words
    while at[0]:
        meaning = at[0]
        index = 0
        at = Bytes(at + 1)
        while index != length and at[index] == text[index] | LOWER_CASE:
            index += 1
        if at[index] < SPACE and (index == length or text[index] == SPACE):
            return meaning
        while at[0] > SPACE:
            at = Bytes(at + 1)
    return 0
