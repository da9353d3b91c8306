"""Present what the firmware says: answers on standard output, notes on standard error, a page."""
