"""A bounded search for amounts that add up to a deposit."""

from collections.abc import Iterator, Sequence
from itertools import islice

_MOST_FOR_EVERY_SUBSET = 14
_MOST_FOUND = 3

Indexes = tuple[int, ...]


def adding_up_to(target: int, amounts: Sequence[int]) -> list[Indexes]:
    """A few sets of these positive amounts, by index, which is enough to tell none from one from several.

    Among many amounts some subset fits by chance, so there only pairs and unbroken runs are tried.
    """
    usable = [index for index, amount in enumerate(amounts) if amount <= target]
    values = [amounts[index] for index in usable]
    if sum(values) < target:
        return []
    search = _subsets if len(values) <= _MOST_FOR_EVERY_SUBSET else _pairs_and_runs
    found = islice(search(target, values), _MOST_FOUND)
    return [tuple(usable[position] for position in positions) for positions in found]


def _subsets(target: int, values: list[int]) -> Iterator[Indexes]:
    """Meets in the middle: each sum of the first half looks for its complement in the second."""
    middle = len(values) // 2
    first_sums, second_sums = _subset_sums(values[:middle]), _subset_sums(values[middle:])
    complements = set(second_sums)
    for first_bits, first_sum in enumerate(first_sums):
        if target - first_sum not in complements:
            continue
        for second_bits, second_sum in enumerate(second_sums):
            if first_sum + second_sum == target:
                bits = first_bits | second_bits << middle
                yield tuple(index for index in range(len(values)) if bits >> index & 1)


def _subset_sums(values: list[int]) -> list[int]:
    """The bits of a sum's index say which values are in it."""
    sums = [0]
    for value in values:
        sums += [total + value for total in sums]
    return sums


def _pairs_and_runs(target: int, values: list[int]) -> Iterator[Indexes]:
    seen: dict[int, int] = {}
    start = run_total = 0
    for index, value in enumerate(values):
        if value == target:
            yield (index,)
        if target - value in seen:
            yield seen[target - value], index
        seen[value] = index
        run_total += value
        while run_total > target:
            run_total -= values[start]
            start += 1
        if run_total == target and index - start >= 2:
            yield tuple(range(start, index + 1))
