"""Constrained search on models with random weights: whatever is met here, the search did."""

import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from raytm import Glossary, Translator
from raytm.checks.source import Constraint
from raytm.decoding.automaton import BANNED, SAID_TWICE, Alphabet, Automaton
from raytm.glossary.entries import Entry
from raytm.model.folder import ModelFolder
from raytm.nn.controls import EOS

WORDS = ["alpha", "bravo", "charlie", "delta", "echo"]
TARGET_WORDS = st.sampled_from(
    ["de", "la", "fièvre", "toux", "l'hôpital", "COVID-19", "10⁶", "Ωμέγα", "疫苗", "(a)", "C++"]
) | st.text("abdeéøЖ", min_size=1, max_size=6)
TARGETS = st.lists(
    st.lists(TARGET_WORDS, min_size=1, max_size=3).map(" ".join), min_size=1, max_size=2
)


@pytest.fixture(scope="module")
def model(untrained):
    return untrained()


@pytest.fixture(scope="module")
def translator(model):
    return Translator(model, terms="force", beam=2)


def count_words(phrase, text):
    letter = r"[^\W_\u4e00-\u9fff⁶]"
    left = f"(?<!{letter})" * bool(re.match(letter, phrase[0]))
    right = f"(?!{letter})" * bool(re.match(letter, phrase[-1]))
    return len(re.findall(left + re.escape(phrase) + right, text, re.IGNORECASE))


# Each example is a search, so shrinking a failure would take many minutes.
@settings(max_examples=60, phases=[Phase.generate])
@given(st.dictionaries(st.sampled_from(WORDS), TARGETS, min_size=1, max_size=4), st.booleans())
def test_force_meets_every_constraint(translator, terms, repeated):
    words = [*terms, *list(terms)[:repeated]]
    line = {
        "text": "see " + " and ".join(words),
        "terms": [{"source": source, "targets": targets} for source, targets in terms.items()],
    }
    result = translator.translate(line)
    assert [term.status for term in result.terms] == ["forced"] * len(words), result.text
    for source, targets in terms.items():
        assert sum(count_words(t, result.text) for t in targets) >= words.count(source), result


def test_sentences_with_0_1_and_5_constraints_come_out_as_they_do_alone(model):
    glossary = Glossary({word: f"{word[::-1]} bis" for word in WORDS}, "en", "fr")
    translator = Translator(model, glossary, terms="force")
    lines = ["nothing here", "one alpha here", " or ".join(WORDS)]
    together = translator.translate(lines)
    assert [len(result.terms) for result in together] == [0, 1, 5]
    assert together == [translator.translate(line) for line in lines]


@pytest.mark.parametrize("options", [{}, {"joint": False}, {"moses": True}, {"style": "none"}])
def test_placeholders_come_back_once_each_and_in_order(untrained, options):
    source = "Click <b>Save</b> to keep %s of %d in {folder}, see https://x.org/a-b/ for fever"
    result = Translator(untrained(**options)).translate(source)
    kept = ["<b>", "</b>", "%s", "%d", "{folder}", "https://x.org/a-b/"]
    assert [result.text.count(each) for each in kept] == [1] * len(kept), result.text
    assert result.text.index("<b>") < result.text.index("</b>")
    assert result.text.index("%s") < result.text.index("%d")
    assert not [flag for flag in result.flags if flag.kind in ("term", "placeholder")]


def test_a_chinese_term_is_forced_without_spaces(untrained):
    model = untrained("zh-Hans", more=["我们接种疫苗。", "他发烧了。"] * 50)
    result = Translator(model, {"vaccine": "新冠疫苗", "fever": "發燒"}).translate(
        "a vaccine, a fever"
    )
    assert "新冠疫苗" in result.text
    assert "发烧" in result.text
    assert [term.status for term in result.terms] == ["forced", "forced"]


def test_a_miss_is_flagged_where_nothing_repairs_it(model):
    result = Translator(model, terms="tag").translate("She has a fever.")
    assert [(term.status, term.translation) for term in result.terms] == [("missed", None)]
    assert "term" in [flag.kind for flag in result.flags]


def test_output_that_never_ends_is_flagged(model):
    assert "length" in [flag.kind for flag in Translator(model).translate("Go on.").flags]


def test_a_random_choice_varies_by_line_and_not_by_run(untrained):
    translator = Translator(untrained(choose="random"), {"fever": ["fièvre", "pyrexie"]})
    lines = [" " * spaces + "fever" for spaces in range(20)]
    results = [result.text.strip() for result in translator.translate(lines)]
    assert set(results) == {"fièvre", "pyrexie"}
    assert results == [translator.translate(line).text.strip() for line in lines]


@pytest.mark.parametrize(
    ("wanted", "banned", "text", "met", "cost"),
    [
        (["toux"], [], "la toux.", 1, 0),
        (["toux"], [], "l'toux", 1, 0),
        (["toux"], [], "antitoux touxe", 0, 0),
        (["toux"], [], "toux et toux", 1, SAID_TWICE),
        (["toux", "toux"], [], "toux et toux", 2, 0),
        (["toux", "toux sèche"], [], "toux sèche", 1, 0),
        (["toux", "toux sèche"], [], "toux sale, toux sèche", 2, 0),
        (["de de la"], [], "de de de la", 1, 0),
        (["toux sèche"], ["toux"], "une toux sèche", 1, 0),
        (["toux sèche"], ["toux"], "une toux sale", 0, BANNED),
        (["masque"], ["masque facial"], "un masque facial", 1, BANNED),
        ([], ["mal"], "une maladie", 0, 0),
        ([], ["mal"], "Mal", 0, BANNED),
    ],
)
def test_the_automaton_counts_whole_words_once(model, wanted, banned, text, met, cost):
    subwords = ModelFolder.open(model).vocabulary.target
    constraints = [Constraint(Entry("x", (target,)), 0, 1, (target,)) for target in wanted]
    automaton = Automaton(constraints, banned, Alphabet(subwords))
    state, total = automaton.start, 0
    for piece in [*subwords.encode(text), EOS]:
        state, paid = automaton.step(state, piece)
        total += paid
    assert (len(state.met), total) == (met, cost)
