"""What a run has to say besides its answers."""


class Observer:
    """Ignores it all. A command prints it, and a notebook keeps it with the result."""

    def note(self, text: str) -> None:
        """Something that was decided on the user's behalf."""

    def warning(self, text: str) -> None:
        """The answer is probably not the one that the user had in mind."""

    def progress(self, done: int, total: int | None) -> None:
        """So many transactions have been mined, of a total that a live stream does not have."""

    def verified(self, reports: int, itemsets: int, alerts: int) -> None:
        """An independent miner has agreed with the whole run."""
