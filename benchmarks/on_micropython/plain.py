"""CFP-Mine with objects and dicts, as sections 3.1 to 3.4 of the paper word it.

It is the yardstick for the firmware's arrays and kernels, so it does no work that it can spare:
it never adjusts, and so keeps neither the ItemTable's counts nor its chains.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Items = tuple[str, ...]


class Node:
    def __init__(self, item: str, parent: "Node | None") -> None:
        self.item = item
        self.parent = parent
        self.count = 0  # stays 0 unless the path to here is a closed itemset
        self.children: dict[str, Node] = {}


class PlainMiner:
    def __init__(self, window: int) -> None:
        self.window = window
        self.held: list[Items] = []
        self.root = Node("", None)
        self.order: dict[str, int] = {}

    def feed(self, text: str) -> None:
        for line in text.splitlines():
            self.slide(line.split())

    def slide(self, names: list[str]) -> None:
        for name in names:
            if name not in self.order:
                self.order[name] = len(self.order)
        self.held.append(tuple(sorted(set(names), key=self.order.__getitem__)))
        self.add(self.held[-1])
        if len(self.held) > self.window:
            self.delete(self.held.pop(0))

    def add(self, transaction: "Items") -> None:
        waiting = self.intersections(transaction, True)
        waiting.setdefault(transaction, 0)
        for itemset, count in waiting.items():
            if itemset:
                self.node_of(itemset).count = count + 1

    def delete(self, transaction: "Items") -> None:
        supersets = self.intersections(transaction, False)
        supersets.pop((), None)
        for itemset, superset_count in supersets.items():
            node = self.node_of(itemset)
            node.count -= 1
            if node.count == superset_count:
                node.count = 0
                while node.parent and not node.count and not node.children:
                    del node.parent.children[node.item]
                    node = node.parent

    def intersections(self, transaction: "Items", of_subsets: bool) -> "dict[Items, int]":
        """Each closed itemset's intersection with the transaction, and the highest count behind it.

        Unless `of_subsets`, an itemset that lies inside the transaction counts as 0. So this is
        the paper's waitingCIs for an addition, and the counts of its superCIs for a deletion.
        """
        members = set(transaction)
        highest: dict[Items, int] = {}

        def visit(parent: Node, above: "Items", counts: bool) -> None:
            for node in parent.children.values():
                if node.item in members:
                    common, counted = above + (node.item,), counts
                else:
                    common, counted = above, True
                if node.count and common:
                    count = node.count if counted else 0
                    if count > highest.get(common, -1):
                        highest[common] = count
                if node.children:
                    visit(node, common, counted)

        visit(self.root, (), of_subsets)
        return highest

    def node_of(self, itemset: "Items") -> Node:
        node = self.root
        for item in itemset:
            if item not in node.children:
                node.children[item] = Node(item, node)
            node = node.children[item]
        return node

    def closed(self) -> "Iterator[tuple[Items, int]]":
        stack: list[tuple[Node, Items]] = [(self.root, ())]
        while stack:
            node, items = stack.pop()
            if node.count:
                yield items, node.count
            stack += [(child, items + (item,)) for item, child in node.children.items()]
