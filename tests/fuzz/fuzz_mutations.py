"""Mutations of inputs. The same seed and the same inputs always give the same ones."""

import random
import re

from fuzz_targets import TARGETS, unpack

VALUE = re.compile(rb'-?[0-9]+|"[^"]*"|\[[^][]*\]|\{[^{}]*\}')
NUMBERS = [-1, *range(6), *(2**bits + step for bits in (7, 16, 24, 30, 32) for step in (-1, 0))]
VALUES = [b"%d" % number for number in NUMBERS] + b'0.5 1e99 null true "" "a" [] [0] {}'.split()


def mutate(chance, text, donor):
    at, start = chance.randint(0, len(text)), chance.randint(0, len(donor))
    match chance.randrange(6):
        case 0:
            text[at : at + 1] = [chance.randrange(256)]
        case 1 if at < len(text):
            text[at] ^= 1 << chance.randrange(8)
        case 2 | 3 if value := VALUE.search(text, at):  # JSON stays JSON.
            other = VALUE.search(donor, start) if chance.random() < 0.3 else None
            text[value.start() : value.end()] = other[0] if other else chance.choice(VALUES)
        case 4:
            text[at:at] = donor[start : start + chance.randint(1, 40)]
        case _:
            text[at : at + chance.randint(0, 4)] = donor[start : start + chance.randint(0, 6)]


def mutations(corpus, seed, count, shares=None):
    """`shares` has a weight for each target's name. Without it, all are alike."""
    chance = random.Random(seed)
    names = [name for name, _ in TARGETS]
    texts = {name: [] for name in names}
    for data in corpus:
        name, _, text, _ = unpack(data)
        texts[name].append(text)
    for name in chance.choices(names, shares and [shares[name] for name in names], k=count):
        text = bytearray(chance.choice(texts[name]))
        for _ in range(chance.choice((1, 1, 1, 2, 2, 4))):
            mutate(chance, text, chance.choice(texts[name]))
        yield bytes([names.index(name), chance.randrange(256)]) + text
