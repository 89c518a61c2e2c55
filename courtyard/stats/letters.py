"""The compact letter display: two models share a letter exactly if they are not told apart."""

import itertools
import string

import numpy as np

_ALPHABET = string.ascii_letters + "".join(map(chr, range(0x3B1, 0x3B1 + 150)))


def letters(apart: np.ndarray) -> list[str]:
    """From a symmetric (models, models) matrix, with the best model first. It gets "a"."""
    models, alike = range(len(apart)), (~apart).tolist()
    sets: list[set[int]] = []
    for first, second in itertools.combinations_with_replacement(models, 2):
        if alike[first][second] and not any({first, second} <= one for one in sets):
            members = {first, second}
            for other in models:
                if all(alike[other][member] for member in members):
                    members.add(other)
            sets.append(members)
    return ["".join(_ALPHABET[n] for n, one in enumerate(sets) if model in one) for model in models]
