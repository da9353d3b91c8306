"""Make home.txt, a simulated week in a home: python -m cfpmine_host.demo.simulate"""

import random
from collections.abc import Iterator

from cfpmine_host.demo import SAMPLE

STEPS_AN_HOUR = 12
STEPS_A_DAY = 24 * STEPS_AN_HOUR
DAYS = 7
PARTY_DAY = 2  # counted from 0
PARTY_HOURS = (19, 23)

# From what hour, until what hour, and which sensors are on.
_ROUTINES = [
    (0, 6.5, "bed heater night_light"),
    (6.5, 7, "bathroom_fan boiler shower"),
    (7, 8, "kettle radio toaster"),
    (9, 12, "computer desk_chair desk_lamp"),
    (12, 13, "extractor hob kitchen_light"),
    (14, 16.5, "computer desk_chair desk_lamp"),
    (18, 19, "extractor hob kitchen_light"),
    (19.5, 22.5, "floor_lamp sofa tv"),
    (23, 24, "bed heater night_light"),
]
_STRAYS = ["cat_flap", "fridge_door", "front_door", "hall_motion"]
_SENSORS = sorted({*_STRAYS, *(name for *_, names in _ROUTINES for name in names.split())})

_SEED = 1
_LATENESS_HOURS = 0.25
_STRAY_CHANCE = 0.03
_PARTY_CHANCE = 0.5


def week() -> Iterator[str]:
    """A line for every five minutes. At the party, any sensor may be on with any other."""
    chance = random.Random(_SEED)
    for day in range(DAYS):
        late = [chance.uniform(0, _LATENESS_HOURS) for _ in _ROUTINES]
        for step in range(STEPS_A_DAY):
            hour = step / STEPS_AN_HOUR
            if day == PARTY_DAY and PARTY_HOURS[0] <= hour < PARTY_HOURS[1]:
                active = [name for name in _SENSORS if chance.random() < _PARTY_CHANCE]
            else:
                active = [
                    names
                    for (start, end, names), delay in zip(_ROUTINES, late, strict=True)
                    if start + delay <= hour < end
                ]
                active += [name for name in _STRAYS if chance.random() < _STRAY_CHANCE]
            yield f"{' '.join(active) or '-'}\n"


if __name__ == "__main__":
    SAMPLE.write_text("# A simulated home; simulate.py makes this file.\n" + "".join(week()))
