"""Markup through a whole translation: with the real T5, and with an engine that writes nonsense."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raytm import Translator
from raytm.core.errors import InputError
from raytm.engines.engine import Candidate, Engine
from raytm.engines.spec import EngineSpec
from raytm.segments.markup import read_markup

TERMS = {
    "dry cough": "toux sèche",
    "Crohn's disease": "maladie de Crohn",
    "dashboard": "tableau de bord",
    "save as": "enregistrer sous",
    "file name": "nom du fichier",
    "_id": "_id",
}
# Each line, and what its translation must hold.
LINES = {
    "She has a <b>dry</b> cough.": "toux <b>sèche</b>",
    "She has a dry&nbsp;cough.": "toux&nbsp;sèche",
    r"She has a dry\ncough.": r"toux\nsèche",
    "It is Crohn&#39;s disease.": "maladie de Crohn",
    "Open the dash\xadboard.": "tableau de bord",
    "Open the <b>dashboard</b>.": "le <b>tableau de bord</b>.",
    "Open the [dashboard](a.md).": "le [tableau de bord](a.md).",
    "Save &as": "&Enregistrer sous",
    "_File name": "Nom du _fichier",
    "Set the _id field.": " _id",
    "I saw a <b>red</b> <i>car</i> in the street.": "<i>voiture</i> <b>rouge</b>",
    "{count, plural, one {# day} other {# days}}": (
        "{count, plural, one {# jour} other {# jours}}"
    ),
    "You have {n, number} messages, $name.": "{n, number} messages, $name",
    "Send [X7X] to $NAME$ for $t(key).": "[X7X] à $NAME$ pour $t(key)",
    "<0>Click here</0> to start.": "ici</0> pour",
    "{% if x %}Hello {name}{% endif %}": "{% if x %}Bonjour {name}{% endif %}",
    "The family 👨‍👩‍👧 is at home.": "👨‍👩‍👧 est à la maison",
    "Run `pip install` and edit /etc/app.conf.": "`pip install` et éditez /etc/app.conf",
    r"The house is small.\nThe garden is big.": r"La maison est petite.\nLe jardin est grand.",
    "The patients<sup>1</sup> had 10<sup>6</sup> cells.": "patients<sup>1</sup> avaient 10<sup>6",
    "<p>One is here. <b>Two is there. Three</b> is gone.</p>": "là. Trois</b>",
}


@pytest.fixture(scope="module")
def translations():
    try:
        translator = Translator("hf:google-t5/t5-small", TERMS, source="en", target="fr")
    except InputError:
        pytest.skip("T5 cannot be downloaded")
    return dict(zip(LINES, translator.translate(LINES.keys()), strict=True))


@pytest.mark.parametrize("line", LINES)
def test_only_the_words_change(translations, line):
    result = translations[line]
    assert (LINES[line] in result.text, result.flags) == (True, []), result.text


def test_a_term_is_found_through_its_markup(translations):
    found = [line[t.start : t.end] for line, result in translations.items() for t in result.terms]
    assert found == [
        *["dry</b> cough", "dry&nbsp;cough", r"dry\ncough", "Crohn&#39;s disease", "dash\xadboard"],
        *["dashboard", "dashboard", "Save &as", "File name", "_id"],
    ]


class Babbler(Engine):
    """Writes from none to six words and the placeholders, and aligns them at random."""

    def translate(self, segments, strategy):
        results = []
        for segment in segments:
            chance = random.Random(segment.text)
            words = chance.choices(["un", "deux", "trois,", "l'eau", "!"], k=chance.randint(0, 6))
            words += (each.targets[0] for each in segment.constraints)
            results.append([Candidate(" ".join(words))])
        return results

    def align(self, pairs):
        chance = np.random.default_rng(0)
        return [chance.random((len(b.spans), len(a.spans))) ** 9 for a, b in pairs]


class BabblerSpec(EngineSpec):
    def engines(self):
        return {"copy": Babbler}


PHRASES = st.recursive(
    st.sampled_from(["one", " two ", "Three. ", " (four), ", "<br/>", "a&nbsp;b", " {x} ", " "]),
    lambda inner: (
        st.lists(inner, max_size=4).map("".join)
        | st.builds("<{0}>{1}</{0}>".format, st.sampled_from("biu"), inner)
    ),
    max_leaves=12,
)


@settings(max_examples=300)
@given(PHRASES)
def test_every_code_comes_back_once_and_well_nested_whatever_the_engine_writes(line):
    def codes(text):
        return Counter((code.original, code.kind) for code in read_markup(text).codes)

    assert codes(Translator(BabblerSpec(copy=True)).translate(line).text) == codes(line)
