"""The governor decides when to give something up for lack of room, and when to try for it again.

It is a state machine and nothing more. The engine tells it what has happened, and carries out the
action that it returns.

                 shortage                  shortage, once the table is small
    CFP_MINE ───────────────► LOSSY ───────────────────────────────► LOSSY_ALONE
       ▲                      │   ▲                                   │      ▲
       │ the tree fits  retry │   │ it does not                 retry │      │ shortage
       │                      ▼   │                 retry             ▼      │
       └───────────────── REBUILDING ◄─────────────────────────────── REFILLING

Where LC-CloStream is not allowed, WINDOW_ALONE takes the place of LOSSY. With algorithm "window"
or "lc-clostream", the governor never leaves WINDOW_ALONE or LOSSY_ALONE.
"""

from micropython import const

# States
CFP_MINE = const(0)
LOSSY = const(1)  # LC-CloStream, with the window.
LOSSY_ALONE = const(2)
REFILLING = const(3)  # LC-CloStream, while a window that was let go fills again.
REBUILDING = const(4)  # CFP-Mine's tree is being built from the window.
WINDOW_ALONE = const(5)

# Actions
NOTHING = const(0)
GO_LOSSY = const(1)
DROP_TREE = const(2)
EVICT = const(3)
DROP_WINDOW = const(4)
SHORTEN_WINDOW = const(5)
REFILL_WINDOW = const(6)
REBUILD_TREE = const(7)

_LONGEST_BACKOFF = const(6)  # Windows between one try at returning and the next.


class Governor:
    def __init__(self, algorithm: str, window: int) -> None:
        self._may_approximate = algorithm in ("auto", "lc-clostream")
        self._window = window
        self.state = {"lc-clostream": LOSSY_ALONE, "window": WINDOW_ALONE}.get(algorithm, CFP_MINE)
        self._backoff = 0  # In windows. It doubles with each failure.
        self.until_retry = -1  # In transactions, or -1 if nothing is to be tried.

    def holds_window(self) -> bool:
        return self.state not in (LOSSY_ALONE, REFILLING)

    def is_lossy(self) -> bool:
        return self.state in (LOSSY, LOSSY_ALONE, REFILLING)

    def on_transactions(self, count: int) -> None:
        if self.until_retry > 0:
            self.until_retry -= count

    def on_shortage(self, nodes: int, table_is_small: bool, held: int) -> int:
        """Collecting has not left enough room. What is the least that can be given up?"""
        if self.state in (CFP_MINE, REBUILDING):
            return self._leave_cfp_mine()
        if self.state == WINDOW_ALONE:
            return SHORTEN_WINDOW if held > 1 else NOTHING
        if self.state != LOSSY_ALONE and table_is_small and self._window > 1:
            if self.state == REFILLING:
                self._back_off()
            self.state = LOSSY_ALONE
            return DROP_WINDOW
        return EVICT if nodes else NOTHING

    def on_retry(self) -> int:
        """`until_retry` has reached 0."""
        self.until_retry = -1
        if self.state == CFP_MINE:
            self._backoff = 0  # The last return has lasted.
            return NOTHING
        if self.state == LOSSY_ALONE:
            self.state = REFILLING
            self.until_retry = self._window
            return REFILL_WINDOW
        self.state = REBUILDING
        return REBUILD_TREE

    def on_rebuilt(self, is_roomy: bool) -> int:
        """The rebuild is over. A tree that only just fits would soon be full again."""
        if self.state != REBUILDING:
            return NOTHING
        if self._backoff and not is_roomy:
            return self._leave_cfp_mine()
        self.state = CFP_MINE
        self.until_retry = _LONGEST_BACKOFF * self._window
        return NOTHING

    def on_growth(self) -> None:
        """The block has grown, so what failed before may fit now."""
        self._backoff = 0
        self.until_retry = min(self.until_retry, self._window)

    def _leave_cfp_mine(self) -> int:
        self._back_off()
        self.state = LOSSY if self._may_approximate else WINDOW_ALONE
        return GO_LOSSY if self._may_approximate else DROP_TREE

    def _back_off(self) -> None:
        self._backoff = min(2 * self._backoff or 1, _LONGEST_BACKOFF)
        self.until_retry = self._backoff * self._window
