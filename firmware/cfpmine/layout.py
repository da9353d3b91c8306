"""The memory layout that all kernels share.

MicroPython folds a const() only within its own module, and in viper anything else is a
dictionary look-up. So nothing imports this module: each one repeats the names it uses,
and a test holds them to the values here.

A miner's budget is two buffers. `state` is an array of 32-bit words:

    | fields | scratch | hash buckets | levels |

The block holds four regions, whose borders move as the data demands (see arena.py):

    | nodes | item rows | window records, draft | text |

A *link* is a node's index; link 0 is none. An *item* is the index of its row's first
16-bit cell in the row region, always even. An *offset* counts bytes from the block's start.
"""

from micropython import const

# A node: six 16-bit cells. The first two are also read as one word, its *value*, which
# is 0 unless the path from the top of the tree to this node is a closed itemset.
#   CFP-Mine:      expiry stamp << 16 | count
#   LC-CloStream:  (f + delta) << 8 | delta's code
_COUNT = const(0)
_STAMP = const(1)
_ITEM = const(2)  # 0 in a node that has left the tree; odd while an addition has visited it
_CHILD = const(3)  # the first child; children are in item order
_SIBLING = const(4)
_NEXT = const(5)  # the next node of the same item, or of the free list
_NODE_SIZE = const(12)

# An ItemTable row has a node's shape, and then the item's name, padded to four bytes.
# Its _CHILD is the item's node at the top of the tree and its _NEXT starts the item's chain.
_MARK = const(0)  # any kernel's to use, and 0 between kernels
_NAME_LENGTH = const(1)  # never 0, so that a visited node's odd item reads as marked
_RANK = const(2)  # the item's place in the order of paths
_SAME_HASH = const(4)
_FIRST_ITEM = const(2)
_UNRANKED = const(0x8000)  # until an adjustment ranks it, an item follows in order of arrival

# A window record: a run of equal transactions, with the items in order of rank.
_LENGTH = const(0)
_REPEATS = const(1)
_LEVEL = const(2)  # how deep an exact search has kept this record
_HEADER = const(3)

# Fields of the state. The block's address takes two, since it may be wider than a word.
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)  # offset of the row region
_FREE = const(3)  # link that starts the free list
_NODE_COUNT = const(4)  # nodes in the tree
_NODE_ROOM = const(5)  # the last link that the region has
_ROW_TOP = const(6)  # the item that the next new name gets
_ROW_ROOM = const(7)  # how far _ROW_TOP may go
_OLDEST = const(8)  # offsets of records: the window's first,
_NEWEST = const(9)  # its last,
_UNMINED = const(10)  # the first that the tree has not had,
_DRAFT = const(11)  # and the one being read, which follows the window
_DRAFT_ROOM = const(12)  # how far _DRAFT may go
_HELD = const(13)  # transactions in the window
_WINDOW = const(14)  # how many it keeps
_UNCOUNTED = const(15)  # repeats of the newest record that the tree has yet to add
_UNSUBTRACTED = const(16)  # repeats of the oldest record that the tree has yet to subtract
_OLDEST_STAMP = const(17)
_NEXT_STAMP = const(18)
_MODE = const(19)
_ENTRY_VALUE = const(20)  # LC-CloStream's value for an itemset with no known past
_INTERRUPTED = const(21)  # the addition of _UNMINED ran out of nodes part of the way
_CURSOR = const(22)  # where reading has got to in the caller's text
_QUOTA = const(23)  # transactions still to take before returning to the caller
_MAX_ITEMS = const(24)
_MAX_NAME = const(25)
_MAX_LINE = const(26)
_MULTIPLIER = const(27)  # the name hash's secret key
_BUCKETS = const(28)  # index of the first hash bucket, in 16-bit cells of the state
_BUCKET_MASK = const(29)
_STEPPED = const(30)  # lines gather in the draft until the step is ended
_LEVELS = const(31)  # index of the level table in the state
_PINNED = const(32)  # items below this one are never collected
_RUN_OPEN = const(33)  # the newest record may still take repeats
_SCRATCH = const(34)

# Modes: what the tree holds.
_CFP_MINE = const(0)
_LC_CLOSTREAM = const(1)
_NO_TREE = const(2)  # nothing; the window alone gives the answers

# Why reading stopped.
_DONE = const(0)
_TREE_FULL = const(1)
_WINDOW_FULL = const(2)
_NAMES_FULL = const(3)
_SKIPPED = const(4)
_COMMAND = const(5)
_NOT_TEXT = const(6)
_LONG_NAME = const(7)
_MANY_ITEMS = const(8)
_LONG_LINE = const(9)
