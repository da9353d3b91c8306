"""The records of a checkpoint: making them from a miner's memory, and the reverse."""
