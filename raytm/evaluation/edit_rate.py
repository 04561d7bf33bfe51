"""TERm: the translation edit rate, with edits to the reference's terms at twice the cost."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rapidfuzz.distance import LCSseq, Levenshtein

# The limits of sacreBLEU's search for shifts.
_MAX_SHIFT_LENGTH = 10
_MAX_SHIFT_DISTANCE = 50
_MAX_CANDIDATES = 1000

_Shift = tuple[int, int, int]
"""Swaps the neighbouring runs of tokens `[first:middle]` and `[middle:last]`."""


def term_edit_rate(
    reference: Sequence[str], hypothesis: Sequence[str], in_term: Sequence[bool]
) -> float:
    """The cost of turning the hypothesis into the reference, for each reference token.

    Substituting or omitting a token that is `in_term` costs 2; any other edit or a shift costs 1.
    """
    if not reference:
        return float(bool(hypothesis))
    # Against omitting and inserting everything, pairing two tokens saves 1, or 2 if they are
    # equal, or 3 if they are also in a term. Spelling each token as three symbols (one that all
    # share, and two of its own, of which the reference has the second only in a term) makes the
    # greatest saving a longest common subsequence, which RapidFuzz finds in microseconds.
    symbols = {
        token: f"\0{chr(2 * number + 1)}{chr(2 * number + 2)}"
        for number, token in enumerate(dict.fromkeys([*reference, *hypothesis]))
    }
    goal = "".join(symbols[t][: 2 + term] for t, term in zip(reference, in_term, strict=True))
    goal_tokens = "".join(symbols[token][1] for token in reference)
    current = "".join(symbols[token] for token in hypothesis)

    saving, shifts, budget = LCSseq.similarity(goal, current), 0, _MAX_CANDIDATES
    while candidates := dict.fromkeys(islice(_shifts(goal_tokens, current[1::3]), budget)):
        budget -= len(candidates)
        shifted = [
            current[: 3 * a] + current[3 * b : 3 * c] + current[3 * a : 3 * b] + current[3 * c :]
            for a, b, c in candidates
        ]
        savings = [LCSseq.similarity(goal, candidate) for candidate in shifted]
        if max(savings) <= saving:
            break
        saving = max(savings)
        current = shifted[savings.index(saving)]
        shifts += 1
    return (len(reference) + sum(in_term) + len(hypothesis) - saving + shifts) / len(reference)


def _shifts(reference: str, hypothesis: str) -> Iterator[_Shift]:
    """The moves that bring a misplaced run of tokens to where the reference has it."""
    reference_right, hypothesis_right = [False] * len(reference), [False] * len(hypothesis)
    # For each gap between reference tokens, the gap in the hypothesis that is aligned with it.
    gaps = [0] * (len(reference) + 1)
    for edit, i, i_end, j, j_end in Levenshtein.opcodes(reference, hypothesis).as_list():
        for offset in range(1, i_end - i + 1):
            gaps[i + offset] = min(j + offset, j_end)
        if edit == "equal":
            reference_right[i:i_end] = hypothesis_right[j:j_end] = [True] * (i_end - i)

    for start, token in enumerate(hypothesis):
        place = max(start - _MAX_SHIFT_DISTANCE, 0) - 1
        while (place := reference.find(token, place + 1, start + _MAX_SHIFT_DISTANCE + 1)) >= 0:
            for length in range(1, min(_MAX_SHIFT_LENGTH, len(hypothesis) - start) + 1):
                end = start + length
                if not reference.startswith(hypothesis[start:end], place):
                    break
                if all(hypothesis_right[start:end]) or all(reference_right[place : place + length]):
                    continue
                for gap in dict.fromkeys(gaps[place : place + length + 1]):
                    if gap < start:
                        yield gap, start, end
                    elif gap > end:
                        yield start, end, gap
