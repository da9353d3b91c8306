"""What must be true of a miner's memory between calls, read through the kernels' own layout."""

from collections import Counter
from functools import cache

from cfpmine_host.expander.source import import_kernels


@cache
def source_of(form):
    return import_kernels(form)


class Block:
    """A miner's memory, with the parts of the kernels' source that can read it."""

    def __init__(self, miner):
        source = source_of("wide" if miner._limits.is_wide else "narrow")
        self.layout, self.cell = source.layout, source.CELL
        self.block, self.regions = miner._engine.block, miner._room.regions
        self.is_searching = miner._engine.search is not None
        memory = self.memory = self.layout.Memory(self.block.address)
        self.rows = dict(source.rows.all_rows(memory))
        self.lines = dict(source.rows.all_lines(memory, memory.draft_ref))
        self.items_of = lambda line: list(source.rows.items_of(memory, line))
        self.ring = [memory.ring[slot] for slot in range(memory.window)]

    def follow(self, link, field):
        links = []
        while link:
            assert self.memory.first_link <= link < self.memory.end_link > len(links)
            links.append(link)
            link = getattr(self.memory.node(link), field)
        return links


def check_invariants(miner):
    block = Block(miner)
    check_regions(block)
    check_names(block)
    check_window(block)
    if block.memory.mode != block.layout.NO_TREE:
        check_nodes(block, check_tree(block))
        check_stamps(block)


def check_regions(block):
    memory, regions, cell = block.memory, block.regions, block.cell
    node = block.layout.Node.SIZE
    has_nodes = memory.mode != block.layout.NO_TREE
    borders = [
        memory.first_item * cell,
        memory.next_item * cell,
        memory.last_item * cell,
        *([memory.first_link * node, memory.end_link * node] if has_nodes else []),
        memory.lines_at,
        memory.lines_at + memory.last_ref * 4 + regions._draft_bytes(),
        memory.workspace_at,
        memory.workspace_at + memory.table_size,
        memory.ring_at,
        memory.ring_at + memory.window * cell,
        regions.text_at,
        regions.text_at + regions.text_length,
        block.block.size,
    ]
    assert borders == sorted(borders)
    assert memory.draft.items - memory <= memory.workspace_at
    assert len(block.block.data) == block.block.size + 4 <= block.block.budget + 4
    assert not any(block.block.data[memory.workspace_at :][: memory.table_size // 8])


def check_names(block):
    memory, rows = block.memory, block.rows
    names = [bytes(row.name[i] for i in range(row.name_length)) for row in rows.values()]
    assert len(set(names)) == len({row.rank for row in rows.values()}) == len(rows)
    assert not any(row.mark for row in rows.values())
    bits = [1 << row.bit for row in rows.values() if row.bit]
    assert sum(bits) == sum(set(bits)) == memory.used_bits
    assert len(bits) == memory.bit_owners
    assert sorted(hashed(memory.name_buckets, memory.name_bucket_mask, memory.row)) == list(rows)


def hashed(buckets, mask, record):
    for bucket in range(mask + 1):
        number = buckets[bucket]
        while number:
            yield number
            number = record(number).same_hash


def check_window(block):
    """Each line is stored once, in one spelling, and weighs what the ring says."""
    memory, lines = block.memory, block.lines
    contents = []
    for line in lines.values():
        items = block.items_of(line)
        assert len(set(items)) == len(items) <= memory.longest and set(items) <= set(block.rows)
        assert not any(block.rows[line.items[i]].bit for i in range(line.listed))
        contents.append(frozenset(items))
    assert len(set(contents)) == len(lines)
    if not block.is_searching:
        found = hashed(memory.line_buckets, memory.line_bucket_mask, memory.line)
        assert sorted(found) == list(lines)
    occurrences = Counter(filter(None, block.ring))
    assert occurrences == {ref: line.weight for ref, line in lines.items() if line.weight}
    assert all(block.ring[memory.next_slot - age] for age in range(1, memory.held + 1))
    assert occurrences.total() == memory.held


def check_stamps(block):
    """Under CFP-Mine, the tree knows each line by one of its occurrences, and has counted it."""
    memory = block.memory
    for ref, line in () if block.is_searching else block.lines.items():
        assert line.stamp or not line.owed
        if memory.mode == block.layout.CFP_MINE:
            assert bool(line.weight) == bool(line.stamp) == (line.weight > line.owed)
            if line.stamp:
                age = memory.newest_stamp - line.stamp + 1
                assert 1 <= age <= memory.held and block.ring[memory.next_slot - age] == ref


def check_tree(block):
    """Ranks rise along paths and among siblings, counts fall, and every leaf is closed."""
    memory = block.memory
    lossy = memory.mode == block.layout.LC_CLOSTREAM
    waiting = []
    for item, row in block.rows.items():
        if row.top:
            assert (memory.node(row.top).item, memory.node(row.top).sibling) == (item, 0)
            waiting.append((row.top, 1 << 24))
    links = []
    while waiting:
        link, above = waiting.pop()
        links.append(link)
        node = memory.node(link)
        count = node.count_max if lossy else node.count
        assert count < above
        assert count or node.child
        if lossy:
            assert count > memory.error or not node.value
        else:
            assert bool(count) == bool(node.stamp) and node.stamp <= memory.newest_stamp
        children = block.follow(node.child, "sibling")
        ranks = [block.rows[memory.node(each).item].rank for each in [link, *children]]
        assert ranks == sorted(set(ranks))
        waiting += [(child, count or above) for child in children]
    assert len(links) == memory.node_count
    return links


def check_nodes(block, in_tree):
    """Each node is in the tree, dead in a chain, or free: exactly one of them, once."""
    memory = block.memory
    chained, dead = [], []
    for item, row in block.rows.items():
        for link in block.follow(row.chain, "next_in_chain"):
            assert memory.node(link).item in (item, 0)
            (chained if memory.node(link).item else dead).append(link)
    assert sorted(chained) == sorted(in_tree)
    unused = dead + block.follow(memory.free_link, "next_in_chain")
    assert sorted(in_tree + unused) == list(range(memory.first_link, memory.end_link))
    assert not any(node.value or node.item or node.child for node in map(memory.node, unused))
