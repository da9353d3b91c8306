"""The whole firmware as one task of your own asyncio program, in place of main.py.

The UART, the console and the settings work as usual; your tasks read the miner between turns.
"""

import asyncio
import gc

gc.threshold(4096)  # or importing leaves no piece of heap large enough for the miner
from cfpmine.board.loop import Loop  # noqa: E402

gc.threshold(-1)


async def mine(loop: Loop) -> None:
    while True:
        busy = loop.poll()
        await asyncio.sleep(0 if busy else 0.005)


async def announce_habits(loop: Loop, seconds: float) -> None:
    """Say when another pair of sensors becomes the commonest. Publish it over MQTT, say."""
    known = None
    while True:
        await asyncio.sleep(seconds)
        # No await while a report is read: the miner would move on under it.
        for habit in loop.miner.report(top=1, min_size=2):
            if habit.items != known:
                known = habit.items
                print("commonest:", " + ".join(known))


async def main(loop: Loop, seconds: float = 10) -> None:
    await asyncio.gather(mine(loop), announce_habits(loop, seconds))


if __name__ == "__main__":
    board = Loop()
    try:
        asyncio.run(main(board))
    finally:
        board.close()  # stops the watchdog, so that mpremote can work after Ctrl-C
