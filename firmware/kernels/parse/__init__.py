"""From the bytes of a line to the items of a transaction."""
