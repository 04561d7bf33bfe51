from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from raytm.glossary.assignment import assign_places
from raytm.glossary.entries import Found


def places(spans):
    return [Found("", start, end, inflected=False) for start, end in spans]


def assigned(*candidates, taken=(), rearrange=False):
    chosen = assign_places([*map(places, candidates)], taken=places(taken), rearrange=rearrange)
    return [place and (place.start, place.end) for place in chosen]


def test_each_term_in_turn_takes_its_first_free_place():
    assert assigned([(0, 3), (8, 9)], [(2, 5), (5, 7)], [(0, 3)]) == [(0, 3), (5, 7), None]


def test_longer_term_keeps_its_place_from_the_term_inside_it():
    assert assigned([(0, 6)], [(0, 12)], rearrange=True) == [None, (0, 12)]


def test_terms_move_for_one_that_has_no_other_choice():
    chain = [(0, 2), (3, 5)], [(3, 5), (6, 8)], [(0, 2)]
    assert assigned(*chain, rearrange=True) == [(3, 5), (6, 8), (0, 2)]


def test_taken_place_is_never_given_up():
    assert assigned([(0, 2)], [(1, 3), (4, 6)], taken=[(0, 2)], rearrange=True) == [None, (4, 6)]


def test_term_that_is_wanted_more_often_than_it_stands_gets_every_place():
    spans = [(at, at + 1) for at in range(200)]
    assert assigned(*[spans] * 400, rearrange=True) == spans + [None] * 200


_SPAN = st.builds(lambda at, size: (at, at + size), st.integers(0, 12), st.integers(1, 4))


@given(st.lists(st.lists(_SPAN, max_size=3), max_size=6), st.booleans())
def test_places_are_candidates_and_never_overlap(candidates, rearrange):
    chosen = assigned(*candidates, rearrange=rearrange)
    assert all(span in [*spans, None] for span, spans in zip(chosen, candidates, strict=True))
    assert all(a[1] <= b[0] for a, b in combinations(sorted(filter(None, chosen)), 2))
