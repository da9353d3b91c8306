"""What must be true of a miner's memory between calls, read straight from its bytes."""

from types import SimpleNamespace

from cfpmine import layout

L = SimpleNamespace(**{name[1:]: value for name, value in vars(layout).items() if name.isupper()})


class Memory:
    def __init__(self, miner):
        self.arena = miner._arena
        self.state = self.arena.state
        self.cells = memoryview(bytes(self.arena.block)).cast("H")
        self.items = list(self.arena.items())

    def node(self, link):
        return self.cells[link * 6 : link * 6 + 6]

    def row(self, item):
        return self.cells[self.state[L.ROWS] // 2 + item :]

    def follow(self, link, cell):
        links = []
        while link:
            assert link <= self.state[L.NODE_ROOM] >= len(links), "a list strays or loops"
            links.append(link)
            link = self.node(link)[cell]
        return links

    def records(self):
        at = self.state[L.OLDEST]
        while at < self.state[L.DRAFT]:
            record = self.cells[at // 2 :]
            yield at, record, list(record[L.HEADER // 2 :][: record[L.LENGTH]])
            at += L.HEADER + 2 * record[L.LENGTH]
        assert at == self.state[L.DRAFT]


def check_invariants(miner):
    memory = Memory(miner)
    check_regions(memory)
    check_names(memory)
    check_nodes(memory, check_tree(memory))
    check_window(memory)


def check_regions(memory):
    state, arena = memory.state, memory.arena
    borders = [
        (state[L.NODE_ROOM] + 1) * L.NODE_SIZE,
        state[L.ROWS],
        state[L.ROWS] + 2 * state[L.ROW_TOP],
        state[L.ROWS] + 2 * state[L.ROW_ROOM],
        state[L.OLDEST],
        state[L.NEWEST],
        state[L.DRAFT],
        state[L.DRAFT_ROOM],
        state[L.DRAFT_ROOM] + 2 * (L.HEADER + state[L.MAX_ITEMS]),
        state[L.TABLE],
        state[L.TABLE] + state[L.TABLE_SIZE],
        arena.text_at,
        arena.text_at + arena.text_length,
        arena.size,
        len(arena.block),
    ]
    assert borders == sorted(borders)
    assert len(arena.block) == arena.size + 4 <= arena.budget + 4
    assert not any(memory.node(0))


def check_names(memory):
    state = memory.state
    names = [memory.arena.name(item) for item in memory.items]
    assert len(set(names)) == len(names)
    assert len({memory.row(item)[L.RANK] for item in memory.items}) == len(names)
    assert not any(memory.row(item)[L.MARK] for item in memory.items)
    hashed = []
    buckets = memoryview(state).cast("B").cast("H")[state[L.BUCKETS] :]
    for item in buckets[: state[L.BUCKET_MASK] + 1]:
        while item:
            hashed.append(item)
            item = memory.row(item)[L.SAME_HASH]
    assert sorted(hashed) == memory.items


def check_tree(memory):
    """Ranks rise along paths and among siblings, counts fall, and every leaf is closed."""
    lossy = memory.state[L.MODE] == L.LC_CLOSTREAM
    waiting = []
    for item in memory.items:
        if top := memory.row(item)[L.CHILD]:
            assert (memory.node(top)[L.ITEM], memory.node(top)[L.SIBLING]) == (item, 0)
            waiting.append((top, 1 << 24))
    links = []
    while waiting:
        link, above = waiting.pop()
        links.append(link)
        node = memory.node(link)
        count = node[L.STAMP] << 8 | node[L.COUNT] >> 8 if lossy else node[L.COUNT]
        assert count < above
        assert count or node[L.CHILD]
        if lossy:
            assert count > memory.state[L.ERROR] or not node[L.COUNT] | node[L.STAMP]
        elif count:
            assert memory.state[L.OLDEST_STAMP] <= node[L.STAMP] < memory.state[L.NEXT_STAMP]
        else:
            assert not node[L.STAMP]
        children = memory.follow(node[L.CHILD], L.SIBLING)
        ranks = [memory.row(memory.node(each)[L.ITEM])[L.RANK] for each in [link, *children]]
        assert ranks == sorted(set(ranks))
        waiting += [(child, count or above) for child in children]
    assert len(links) == memory.state[L.NODE_COUNT]
    return links


def check_nodes(memory, in_tree):
    """Each node is in the tree, dead in a chain, or free: exactly one of them, once."""
    chained, dead = [], []
    for item in memory.items:
        for link in memory.follow(memory.row(item)[L.NEXT], L.NEXT):
            assert memory.node(link)[L.ITEM] in (item, 0)
            (chained if memory.node(link)[L.ITEM] else dead).append(link)
    assert sorted(chained) == sorted(in_tree)
    unused = dead + memory.follow(memory.state[L.FREE], L.NEXT)
    assert sorted(in_tree + unused) == list(range(1, memory.state[L.NODE_ROOM] + 1))
    assert not any(any(memory.node(link)[: L.SIBLING]) for link in unused)


def check_window(memory):
    state = memory.state
    held = -state[L.GONE]
    before = None
    known = set(memory.items)
    for at, record, items in memory.records():
        assert len(set(items)) == len(items) and set(items) <= known
        assert before is None or at - record[L.BACK] == before
        before = at
        held += record[L.REPEATS]
    assert before in (None, state[L.NEWEST])
    assert held == state[L.HELD]
    assert state[L.UNMINED] == state[L.DRAFT]
