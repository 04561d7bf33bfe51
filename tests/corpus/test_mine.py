import polars as pl

from raytm.corpus.mine import find_mined
from raytm.glossary.mining import PhraseTable
from raytm.languages.language import Language

ENGLISH, FRENCH = Language.of("en"), Language.of("fr")


def test_mined_phrases_are_whole_unique_words_and_the_best_of_an_overlap():
    table = [("dry cough", "toux sèche", 0.8), ("cough", "toux", 0.9), ("flu", "grippe", 0.5)]
    phrases = PhraseTable(pl.DataFrame(table, ["source", "target", "score"], orient="row"), ENGLISH)
    pairs = [
        ("Flu, a dry cough", "Toux sèche et l'grippe"),
        ("a cough and a cough", "une toux"),
        ("flu", "antigrippe"),
        ("dry, cough", "toux sèche"),
        ("", ""),
    ]
    mined = find_mined(pl.DataFrame(pairs, ["source", "target"], orient="row"), phrases, FRENCH)
    assert [[tuple(span.values()) for span in row] for row in mined.to_list()] == [
        [("Flu", "grippe", 0, 3, 16, 22), ("dry cough", "toux sèche", 7, 16, 0, 10)],
        [],
        [],
        [("cough", "toux", 5, 10, 0, 4)],
        [],
    ]
