import pytest
from hypothesis import given
from hypothesis import strategies as st

from raytm.evaluation.edit_rate import term_edit_rate


def cost(reference, hypothesis):
    """Tokens are letters, and capitals in the reference mark the terms."""
    in_term = [letter.isupper() for letter in reference]
    return round(term_edit_rate(reference.lower(), hypothesis, in_term) * len(reference))


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("abCd", "abcd", 0),
        ("abCd", "axcd", 1),
        ("abCd", "abxd", 2),
        ("abCd", "abd", 2),
        ("abCd", "abccd", 1),
        ("abCd", "", 5),
        ("abcDEf", "defabc", 1),
        ("abcdefG", "defxabc", 3),
    ],
)
def test_losing_a_term_token_costs_two_and_any_other_edit_one(reference, hypothesis, expected):
    assert cost(reference, hypothesis) == expected


def test_an_empty_reference_is_matched_only_by_an_empty_hypothesis():
    assert term_edit_rate([], [], []) == 0
    assert term_edit_rate([], ["a", "b"], []) == 1


@given(st.text("abcABC", min_size=1, max_size=12), st.text("abcd", max_size=12))
def test_without_shifts_the_cost_is_the_weighted_edit_distance(reference, hypothesis):
    row = list(range(len(hypothesis) + 1))
    for letter in reference:
        weight = 1 + letter.isupper()
        above, row = row, [row[0] + weight]
        for j, other in enumerate(hypothesis):
            substitution = above[j] + weight * (letter.lower() != other)
            row.append(min(substitution, above[j + 1] + weight, row[j] + 1))
    assert cost(reference, hypothesis) <= row[-1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("raytm.evaluation.edit_rate._MAX_CANDIDATES", 0)
        assert cost(reference, hypothesis) == row[-1]
