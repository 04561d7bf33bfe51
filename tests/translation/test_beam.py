"""Which sentences get the wide beam."""

from math import log

import pytest

from raytm import Translator
from raytm.engines.engine import Abilities, Candidate, Engine, Score

NARROW = {
    "The door is open.": Candidate("La porte est ouverte.", score=log(0.9)),
    "The dog sleeps.": Candidate("Le chien court.", score=log(0.3)),
    "Take 5 mg.": Candidate("Prenez 6 mg.", score=log(0.9)),
    "She has a fever.": Candidate("Elle a une fièvre.", score=log(0.9)),
}
WIDE = ["La porte s'ouvre.", "Le chien dort.", "Prenez 5 mg.", "Elle a une pyrexie."]
REPAIRED = "Elle a de la pyrexie."


class BetterWhenWide(Engine):
    def __init__(self, is_pretrained):
        self.abilities, self.beams = Abilities(scoring=True, copying=is_pretrained), []

    def translate(self, segments, strategy):
        self.beams.append(strategy.beam)
        wide = dict(zip(NARROW, map(Candidate, WIDE), strict=True))
        answers = wide if strategy.beam == 5 else NARROW
        return [[answers.get(each.text, Candidate(REPAIRED))] for each in segments]

    def score(self, questions):
        return [Score(-1.0, 1, [-1.0] * len(each.spans)) for each in questions]


def translator_of(engine):
    return Translator(engine, {"fever": "pyrexie"}, source="en", target="fr")


@pytest.mark.parametrize(
    ("is_pretrained", "mode", "beam", "widened"),
    [
        (True, "guarantee", None, [False, True, True, False]),
        (True, "off", None, [False, True, True, False]),
        (True, "off", 2, [False] * 4),
        (True, "off", 5, [True] * 4),
        (False, "guarantee", None, [False, False, True, True]),
        (False, "off", None, [False, False, True, False]),
    ],
)
def test_only_doubt_widens_the_search_unless_a_beam_is_given(is_pretrained, mode, beam, widened):
    results = translator_of(BetterWhenWide(is_pretrained)).translate(
        [*NARROW], terms=mode, beam=beam
    )
    assert [result.text in WIDE for result in results] == widened


@pytest.mark.parametrize(("is_pretrained", "beam"), [(True, 2), (False, 3)])
def test_the_first_beam_depends_on_how_the_model_was_trained(is_pretrained, beam):
    translator_of(engine := BetterWhenWide(is_pretrained)).translate("The door is open.")
    assert engine.beams == [beam]


def test_a_sentence_that_waits_for_a_repair_is_not_searched_widely_first(monkeypatch):
    monkeypatch.setitem(NARROW, "She has a fever.", Candidate("Elle a une fièvre.", score=log(0.3)))
    result = translator_of(engine := BetterWhenWide(True)).translate("She has a fever.")
    assert result.text == REPAIRED
    assert 5 not in engine.beams
