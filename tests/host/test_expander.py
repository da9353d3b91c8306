"""Shapes of code that the expander must keep the meaning of, and those that it must refuse."""

import pytest
from cfpmine_host.expander.modules import expanded
from cfpmine_host.expander.syntax import CannotExpand
from kernels.records import kernel


def counting(stop):
    number = 0
    while number != stop:
        number += 1
        yield number


def first_factor_pair(product, most):
    for one in counting(most):
        for other in counting(one):
            if one * other == product:
                return one, other
        if one == 7:
            continue
        product += 1
    return 0, product


def halved(number):
    if number & 1:
        return number
    number >>= 1
    return number if number > 3 else 0 - number


@kernel
def returns_from_nested_loops(product: int, most: int) -> int:
    one, other = first_factor_pair(product, most)
    one, other = other, one
    return one * 100 + other - product


@kernel
def changes_what_it_passed(stop: int, step: int, third: int, fourth: int) -> int:
    total = 0
    for number in counting(stop):
        stop += step  # The generator has its own copy.
        if number == third:
            break
        half = halved(number)
        total += half + number * fourth
    return total + stop


@pytest.mark.parametrize("source", [returns_from_nested_loops, changes_what_it_passed])
def test_the_expansion_gives_what_the_source_gives(source):
    namespace = {}
    exec("import micropython" + expanded(source), namespace)
    count = len(source.__annotations__) - 1
    for first in range(25):
        for second in range(10):
            arguments = (first, second, 9, 3)[:count]
            assert namespace[source.__name__](*arguments) == source(*arguments)


def breaks_and_returns(number):
    while number:
        if number == 3:
            break
        if number == 5:
            return 1
        number -= 1
    return 2


def works_after_its_yield(stop):
    while stop:
        yield stop
        stop -= 1


@kernel
def nests_a_long_helper(number: int) -> int:
    return halved(number) + 1


@kernel
def calls_a_tangled_helper(number: int) -> int:
    return breaks_and_returns(number)


@kernel
def skips_a_generators_work(stop: int) -> None:
    for _ in works_after_its_yield(stop):
        continue


@kernel
def makes_a_list(number: int) -> int:
    return [number]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (nests_a_long_helper, "a statement of its own"),
        (calls_a_tangled_helper, "break or return, not both"),
        (skips_a_generators_work, "ends in its yield"),
        (makes_a_list, "no such expression"),
    ],
)
def test_what_viper_has_no_equal_of_is_refused_with_its_place(source, cause):
    with pytest.raises(CannotExpand, match=f"(?s){cause}.*in {source.__name__}"):
        expanded(source)
