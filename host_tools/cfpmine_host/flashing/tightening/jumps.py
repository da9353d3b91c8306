"""Rules that shorten the paths through a function."""

from .flow import drop_unused_labels, label_indexes, replace_runs, successors
from .instructions import CONDITIONS, Code, Instruction, jump, label, opposite


def tidy_jumps(code: Code) -> Code:
    code = drop_unused_labels(drop_unreachable(thread_jumps(skip_known_tests(code))))
    return drop_unused_labels(replace_runs(code, fall_through))


def skip_known_tests(code: Code) -> Code:
    """A constant that is at once compared with another always goes one way, so it can jump."""
    labels = label_indexes(code)
    fresh = max((name or 0 for name in labels), default=0) + 1
    result: Code = []
    for index, instruction in enumerate(code):
        result.append(instruction)
        match instruction:
            case ("mov", place, (int(value),), _):
                test = _landing(code, labels, index + 1)
                match code[test]:
                    case ("eq" | "ne" as op, _, (tested, int(other)), target) if tested == place:
                        is_taken = (value == other) == (op == "eq")
                        result.append(jump(target if is_taken else fresh + test))
            case ("eq" | "ne", *_):
                result.append(label(fresh + index))
    return result


def thread_jumps(code: Code) -> Code:
    """Labels and jumps do nothing, so a branch can go straight to where they lead."""
    labels = label_indexes(code)
    return [
        each
        if each.label is None or each.op == "label"
        else each._replace(label=code[_landing(code, labels, labels[each.label]) - 1].label)
        for each in code
    ]


def _landing(code: Code, labels: dict[int | None, int], index: int) -> int:
    """The first instruction from here that does something, or the jump of an empty loop."""
    taken = set()
    while code[index].op in ("label", "jump") and index not in taken:
        if code[index].op == "jump":
            taken.add(index)
            index = labels[code[index].label]
        index += 1
    return index


def drop_unreachable(code: Code) -> Code:
    """What no path from the entry reaches never runs."""
    following = successors(code)
    reached, waiting = set(), [0]
    while waiting:
        if (index := waiting.pop()) not in reached:
            reached.add(index)
            waiting += following[index]
    return [code[index] for index in sorted(reached)]


def fall_through(run: Code) -> tuple[int, Code] | None:
    """Going to the next instruction needs no branch, and going round a jump is its opposite."""
    first = run[0]
    if first.label is not None and first.op != "label" and run[1:2] == [label(first.label)]:
        return 1, []
    if first.op in CONDITIONS and run[1].op == "jump" and run[2:3] == [label(first.label)]:
        return 2, [Instruction(opposite(first.op), "", first.operands, run[1].label)]
    return None
