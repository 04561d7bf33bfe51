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


class BetterWhenWide(Engine):
    abilities = Abilities(scoring=True)

    def translate(self, segments, strategy):
        wide = dict(zip(NARROW, map(Candidate, WIDE), strict=True))
        return [[(wide if strategy.beam == 5 else NARROW)[each.text]] for each in segments]

    def score(self, questions):
        return [Score(-1.0, 1, [-1.0] * len(each.spans)) for each in questions]


@pytest.mark.parametrize(
    ("mode", "beam", "widened"),
    [
        ("guarantee", None, [False, True, True, True]),
        ("off", None, [False, True, True, False]),
        ("off", 2, [False] * 4),
        ("off", 5, [True] * 4),
    ],
)
def test_only_doubt_widens_the_search_unless_a_beam_is_given(mode, beam, widened):
    translator = Translator(BetterWhenWide(), {"fever": "pyrexie"}, source="en", target="fr")
    results = translator.translate([*NARROW], terms=mode, beam=beam)
    assert [result.text in WIDE for result in results] == widened
