"""Numbers to levels: a reading of 21.5, or the mean of a step's readings, is low, mid or high.

With four edges, as a baseline has, it may also be below or above.

Numbers are the decimals that they spell, never floats, so that every board and the host agree on
one that lies on an edge. Readings are added up digit by digit. Their mean is above an edge if
their sum is above that many times the edge, so nothing is ever divided.
"""

from kernels.characters import LETTER_E, MINUS, NOUGHT, PLUS, POINT
from kernels.parse.sensors import DIGIT, LOWER_CASE, MID, Place, Sensor, Table
from kernels.records import Bytes, kernel

# Fields have no sign, so these stand for 0 in a total, in an edge's digit and in a power of ten.
NO_TOTAL = 1 << 28
NO_DIGIT = 9
NO_POWER = 1 << 15
NEITHER = 2  # The truth of a number that is not 0 or 1.

_MOST_READINGS = 1 << 23  # In one mean, so that no total passes 30 bits.
_EXPONENT_LIMIT = 1 << 16


def scan_number(table: Table, text: Bytes) -> tuple[Bytes, int, int]:
    """Where the number at `text` ends, if there is one; its first digit's power; its truth."""
    at = _past_sign(text)
    power = -1
    digits = truth = 0
    whole = 1  # 0 once past the point.
    while table.role(at) & DIGIT or (at[0] == POINT and whole):
        if at[0] == POINT:
            whole = 0
        else:
            digits = 1
            power += whole
            if at[0] != NOUGHT or (truth and whole):
                truth = NEITHER if truth or at[0] != NOUGHT + whole else 1
        at = Bytes(at + 1)
    if not digits:
        return text, 0, 0
    exponent = 0
    if at[0] | LOWER_CASE == LETTER_E:
        at, exponent = _scan_exponent(table, at)
    if truth and (exponent or text[0] == MINUS):
        truth = NEITHER
    return at, power + exponent, truth


def _past_sign(at: Bytes) -> Bytes:
    return Bytes(at + int(at[0] == MINUS or at[0] == PLUS))


def _scan_exponent(table: Table, end: Bytes) -> tuple[Bytes, int]:
    """With no digits after it, the letter at `end` is no part of the number."""
    sign = Bytes(end + 1)
    at = _past_sign(sign)
    exponent = 0
    while table.role(at) & DIGIT:
        if exponent < _EXPONENT_LIMIT:
            exponent = exponent * 10 + at[0] - NOUGHT
        end = at = Bytes(at + 1)
    return end, -exponent if sign[0] == MINUS else exponent


def add_reading(sensor: Sensor, at: Bytes, end: Bytes, power: int) -> None:
    """The last place, or the first, stands for the digits that lie beyond the places."""
    if sensor.count == _MOST_READINGS:
        return
    sensor.count += 1
    sign = -1 if at[0] == MINUS else 1
    offset = (sensor.top - NO_POWER - power) * Place.SIZE
    while at != end and at[0] | LOWER_CASE != LETTER_E:
        digit = at[0] - NOUGHT
        at = Bytes(at + 1)
        if digit > 0:
            last = sensor.size - Place.SIZE
            nearest = last if offset > last else offset if offset > 0 else 0
            Place(sensor.places + nearest).total += sign * digit
            if offset < 0 or nearest == last:
                break
        if digit >= 0:
            offset += Place.SIZE


@kernel
def take_level(sensor: Sensor) -> int:
    """The level of the mean of the readings so far, which are then forgotten; 0 for none."""
    count = sensor.count
    if not count:
        return 0
    edge = sensor.edges
    level = MID - (edge >> 1)
    while edge:
        edge -= 1
        excess = _excess(sensor, edge, count)
        level += int(excess > 0)
    sensor.count = 0
    place = sensor.places
    while place != sensor.places + sensor.size:
        place.total = NO_TOTAL
        place = Place(place + Place.SIZE)
    return level


def _excess(sensor: Sensor, edge: int, count: int) -> int:
    """It has the sign of sum - count * edge. Later places can change it by under 2 * count."""
    excess = 0
    place, end = sensor.places, sensor.places + sensor.size
    while place != end and excess <= 2 * count and excess >= -2 * count:
        excess = excess * 10 + place.total - NO_TOTAL - (place.edges[edge] - NO_DIGIT) * count
        place = Place(place + Place.SIZE)
    return excess
