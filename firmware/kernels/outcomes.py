"""What a kernel tells plain Python when it cannot simply finish."""

DONE = 0

# The engine has something to do. Reading can then go on from the cursor.
DUE = 1
TREE_FULL = 2
LINES_FULL = 3
NAMES_FULL = 4

# The line at the cursor was not taken.
UNFINISHED = 5
COMMAND = 6
NOT_TEXT = 7
LONG_NAME = 8
MANY_ITEMS = 9
LONG_LINE = 10

# A step of a query gives the count of the itemset that it has found, or else one of these.
PAUSED = 0
ENDED = -1
