"""What a service is: a part of the program that a board loads only if it is switched on."""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .console import Console
    from .settings import Values
    from .station import Station


class Service:
    """Each module that SERVICES in settings.py names has a subclass of this, called `service`.

    It is made before the miner, when its setting is first on or its command is first given.
    It stays once made, so it has to go idle by itself if the setting is turned off.
    """

    def __init__(self, console: "Console", station: "Station") -> None:
        self.console, self.station = console, station

    def prepare(self, own: "Values") -> None:
        """A command is about to put these settings in force. The stack is deeper from then on."""

    def start(self, is_new_miner: bool) -> None:
        """Settings have been put in force. Raising refuses them."""

    def stop(self) -> None:
        """The miner is about to go, for other settings or because the loop is closing."""

    def turn(self) -> None:
        """Called in every turn of the loop. With nothing to do, it must not allocate."""

    def hear(self, event: "Values") -> None:
        """An event is about to be sent. If the heap runs out meanwhile, it comes again."""

    def command(self, words: "list[str]") -> "Values | None":
        """Carry out the service's `!` command, and return the reply."""
        raise ValueError("not understood; try !help")
