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
_FIRST_ITEM = const(2)  # item 0 is none, and its mark is always 0
_UNRANKED = const(0x8000)  # until an adjustment ranks it, an item follows in order of arrival

# A window record: a run of equal transactions. It ends in its item list, which is the
# number of items and then the items, so that they are cells 1 to list[0].
_REPEATS = const(0)
_BACK = const(1)  # bytes back to the record before
_LEVEL = const(2)  # how deep an exact search has kept this record
_LENGTH = const(3)
_LIST = const(6)  # bytes before the item list
_HEADER = const(8)  # bytes before the first item

# Projection's table is its buckets, an eighth of it, and then its entries, which are known by
# their offsets in it. An entry's first word is its itemset, a bit for each item of X.
_ENTRY_STAMP = const(2)
_WEIGHT = const(3)  # transactions T for which T ∩ X is this itemset
_NEXT_WEIGHTED = const(4)
_BUCKET = const(5)
_NEXT_IN_BUCKET = const(6)
_NODE = const(7)
_ENTRY_SIZE = const(16)
_SCATTER = const(0x2C9277B5)  # an itemset's bucket is from the high bits of this times it

# Fields of the state. The block's address takes two, since it may be wider than a word.
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)  # offset of the row region
_FREE = const(3)  # link that starts the free list
_NODE_COUNT = const(4)  # nodes in the tree
_ROW_TOP = const(5)  # the item that the next new name gets
_OLDEST = const(6)  # offsets of records: the window's first,
_NEWEST = const(7)  # its last,
_UNMINED = const(8)  # the first that the tree has not had,
_DRAFT = const(9)  # and the one being read, which follows the window
_DRAFT_ROOM = const(10)  # how far _DRAFT may go
_HELD = const(11)  # transactions in the window
_WINDOW = const(12)  # how many it keeps
_UNCOUNTED = const(13)  # repeats of the newest record that the tree has yet to add
_GONE = const(14)  # repeats of the oldest record that have left, but are still counted
_OLDEST_STAMP = const(15)
_NEXT_STAMP = const(16)
_MODE = const(17)
_INTERRUPTED = const(18)  # the addition of _UNMINED ran out of nodes part of the way
_WALKS = const(19)  # additions to make by walking the tree before projection is tried again
_PROJECTING = const(20)  # 1 while an addition is by projection
_SWEPT = const(21)  # a sweep's record,
_CHANGE = const(22)  # what it adds,
_KEPT = const(23)  # and the least stamp, or f + delta, that it keeps
_ARRIVAL = const(24)  # for the next slide: _NEW, the draft; or how many repeats of the newest
_RUN_OPEN = const(25)  # the newest record may still take repeats
_QUOTA = const(26)  # transactions still to take before returning to the caller
_MAX_ITEMS = const(27)
_MAX_LINE = const(28)
_BUCKETS = const(29)  # index of the first hash bucket, in 16-bit cells of the state
_BUCKET_MASK = const(30)
_MULTIPLIER = const(31)  # the name hash's secret key
_ENTERED = const(32)  # the node that enter starts from and ends at,
_CELL = const(33)  # the cell of X that it starts at,
_CHOSEN = const(34)  # and which items it follows
_STEPPED = const(35)  # lines gather in the draft until the step is ended
_STOP = const(36)  # where the whole lines end in the caller's text,
_CURSOR = const(37)  # and where reading stopped
_MAX_NAME = const(38)
_NODE_ROOM = const(39)  # the last link that the region has
_ROW_ROOM = const(40)  # how far _ROW_TOP may go
_TABLE = const(41)  # offset of the spare bytes that projection borrows,
_TABLE_SIZE = const(42)  # how many they are: a power of two, or 0,
_TABLE_CLEAR = const(43)  # and whether its buckets are empty
_MISSES = const(44)  # projections in a row that met few records
_ERROR = const(45)  # LC-CloStream's threshold,
_ERROR_CODE = const(46)  # and its code as a delta
_LEVELS = const(47)  # index of the level table in the state
_PINNED = const(48)  # items below this one are never collected
_SCRATCH = const(49)

_ALL = const((1 << 30) - 1)  # as _CHOSEN
_NEW = const(1 << 16)  # as _ARRIVAL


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
