"""A whole product: a Wi-Fi board that watches three switches, and tells when something is unusual.

It keeps the last 24 hours, a minute to a transaction, through power cuts. It takes its first day
as its baseline, and then raises alerts. Set the pins in SWITCHES for your board. Then
install it, with your own names and passwords:

    cfpmine flash --board BOARD --set wifi=home:PASSWORD mqtt=mqtt://USER:PASSWORD@HOST/cellar
    mpremote mip install umqtt.simple + cp examples/on_a_wall.py :main.py + reset

BOARD is picow, esp32-wifi or esp32c3-wifi. Only the first needs umqtt.simple to be installed.
The console works as usual. `!baseline` there learns a new baseline from the last 24 hours.
"""

import gc

from machine import Pin

gc.threshold(4096)  # or importing leaves no piece of heap large enough for the miner
from cfpmine.board.loop import Loop, Store  # noqa: E402

gc.threshold(-1)

# Each switch closes its pin to ground. These pins suit a Pico W. On an ESP32 or an ESP32-C3 some of
# them belong to the flash chip: use 18, 19 and 21 on the first, and 3, 6 and 7 on the second.
SWITCHES = {"pump": 10, "flow": 11, "leak": 12}
SETTINGS = {
    "uart": -1,  # no lines come from outside
    "step": 60,  # a switch counts for a minute if it was closed at any time in it
    "window": 24 * 60,
    "memory": 10 * 1024,  # ample for a few switches, and it leaves heap for the network
    "max_name": 15,  # alerts keep room for names that they have yet to see
    "recent": 30,  # alerts judge the last half hour
    "summary": 5,
    "save": 15 * 60,  # a power cut costs at most this many seconds of the window
    "watchdog": 1,
}
SAMPLE_MS = 20


def learn_first_day(loop: Loop) -> None:
    """The baseline is stored, so this happens once in the board's life."""
    station = loop.station
    if loop.miner.last >= station.values["window"] and "baseline" not in station.own:
        try:
            station.service("baseline").command([])
        except (MemoryError, ValueError) as error:
            station.announce({"type": "error", "error": "baseline", "message": str(error)})


def main() -> None:
    pins = {name: Pin(number, Pin.IN, Pin.PULL_UP) for name, number in SWITCHES.items()}
    store = Store()
    store.defaults = dict(store.defaults, **SETTINGS)  # what `!set` stores still overrides them
    loop = Loop(store=store)
    minute = 0
    try:
        while True:
            loop.miner.add([name for name in pins if not pins[name].value()])
            loop.poll(SAMPLE_MS)
            if minute != loop.miner.last:
                minute = loop.miner.last
                learn_first_day(loop)
    except KeyboardInterrupt:
        loop.close()  # stops the watchdog, so that mpremote can work


if __name__ == "__main__":
    main()
