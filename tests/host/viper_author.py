"""Random viper functions, for testing what is done to their machine code."""

import random

CONSTANTS = (0, 0, 1, 1, 2, 7, 8, 12, 31, 32, 255, 256, 257, 65535, 0x12345678, -1, -256, -70000)
COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")


class Author:
    """Writes a random function of the kinds of statement that kernels are made of."""

    def __init__(self, seed, portable=False):
        self.portable = portable  # Chips disagree about shifts by 32 or more.
        self.dice = random.Random(seed)
        self.pick = self.dice.choice
        self.variables = "abcdefgh"[: self.dice.randint(2, 8)]

    def function(self, name, statements):
        lines = [f"{variable} = {self.pick(CONSTANTS)}" for variable in self.variables[2:]]
        lines += [*self.block(statements, 0), f"return {self.value(2)}"]
        return f"{name}(a: int, p: int, b: int) -> int:\n" + "".join(f" {x}\n" for x in lines)

    def block(self, statements, depth):
        return [line for _ in range(statements) for line in self.statement(depth)]

    def statement(self, depth):
        def inner():
            return [" " + line for line in self.block(self.dice.randint(1, 3), depth + 1)]

        match self.dice.randrange(9 if depth < 3 else 6):
            case 0 | 1 | 2 | 3:
                return [f"{self.pick(self.variables)} = {self.value(self.dice.randrange(4))}"]
            case 4:
                return [f"{self.cell(1)} = {self.value(2)}"]
            case 5:
                index, width = self.pick(self.variables), self.pick([8, 16, 32])
                return [f"{index} &= 63", f"ptr{width}(p)[{index}] = {self.value(0)}"]
            case 6:
                return [f"if {self.test(2)}:", *inner(), "else:", *inner()]
            case 7:
                return [f"if {self.test(2)}:", *inner(), *self.pick([[], [], [" return a"]])]
        turn = f"turn{depth}"
        loop = [f"{turn} = 3", f"while {turn}:", f" {turn} -= 1", *inner()]
        return [*loop, f" if {self.test(1)}: {self.pick(['break', 'continue'])}", *inner()]

    def cell(self, depth):
        index = self.pick([0, 0, 1, 31, 32, 70, 100, 400, 600, f"{self.value(depth)} & 63"])
        base = self.pick(["p", "p", "p + 4", f"p + ({self.value(depth)} & 60)"])
        return f"ptr{self.pick([8, 16, 32])}({base})[{index}]"

    def test(self, depth):
        match self.dice.randrange(6 if depth else 3):
            case 0:
                return f"{self.pick(self.variables)} {self.pick('^-&')} {self.value(depth)}"
            case 1 | 2:
                kind = self.pick(["int", "int", "uint"])
                left, right = self.value(depth), self.value(depth)
                return f"{kind}({left}) {self.pick(COMPARISONS)} {kind}({right})"
            case 3:
                return f"not ({self.test(depth - 1)})"
        return f"({self.test(depth - 1)}) {self.pick(['and', 'or'])} ({self.test(depth - 1)})"

    def value(self, depth):
        if not depth:
            return self.pick([*self.variables, *[f"int({self.pick(CONSTANTS)})"] * 2])
        left, right = self.value(depth - 1), self.value(self.dice.randrange(depth))
        shifts = [0, 1, 31, f"({right} & 31)"] if self.portable else [0, 1, 31, 32, right]
        return self.pick(
            [f"({left} {operator} {right})" for operator in "++--*&|^"]
            + [f"({left} {self.pick(['<<', '>>'])} {self.pick(shifts)})"]
            + [f"int(uint({left}) >> {self.pick([5, *shifts])})", f"({self.pick('-~')}{left})"]
            + [f"({left} {self.pick(['//', '%'])} ({right} | 1))", f"int(other({left}, {right}))"]
            + [f"int({left} < {right})", f"({left} if {self.test(0)} else {right})"]
            + [f"int({self.cell(depth - 1)})"]
        )
