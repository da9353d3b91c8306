"""The block of memory: getting it, sharing it among the regions, and handing it back."""
