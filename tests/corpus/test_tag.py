import polars as pl
import pytest

from raytm.corpus.tag import show_tags
from raytm.languages.language import Language

ENGLISH = Language.of("en")


@pytest.mark.parametrize(("style", "shown"), [("mask", "MASK MASK"), ("tada", "dry cough")])
def test_tags_are_shown_in_the_papers_notation(style, shown):
    spans = [(1, 2, 11, "toux {sèche}"), (1, 16, 25, "x")]
    tags = pl.DataFrame(spans, ["row", "start", "end", "target"], orient="row")
    assert show_tags(
        pl.Series(["plain", "é dry cough and dry cough."]), tags, style, ENGLISH
    ).to_list() == [
        None,
        f"é <S> {shown} <C> toux {{sèche}} </C> and <S> {shown} <C> x </C>.",
    ]
