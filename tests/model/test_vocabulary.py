import pytest
from hypothesis import given
from hypothesis import strategies as st

from raytm.languages.spacing import tidy
from raytm.model.folder import ModelFolder
from raytm.model.subwords import SPACE
from raytm.model.vocabulary import Tag
from raytm.nn.controls import EOS, MASK, NEVER_WRITTEN, TARGET_START, TERM_END, TERM_START


@pytest.fixture(scope="module")
def vocabulary(untrained):
    return ModelFolder.open(untrained()).vocabulary


@pytest.mark.parametrize(
    "text",
    [
        "10⁶ CFU/mL, 5 µg, m², ½ ™",
        'l\'hôpital & "co"',
        "a - b ( c ) d- e",
        "▁ 😀 疫苗",
        "<S> MASK </s> <unk>",
    ],
)
def test_text_comes_back_unchanged_and_spells_no_control_id(vocabulary, text):
    ids = vocabulary.target.encode(text)
    assert vocabulary.target.decode(ids) == text
    assert not {EOS, *NEVER_WRITTEN} & set(ids)


@given(st.text("ab '’(-/“é▁\xa0", max_size=12))
def test_any_run_of_marks_and_spaces_comes_back(vocabulary, text):
    assert vocabulary.target.decode(vocabulary.target.encode(text)) == tidy(text)


def test_moses_leaves_no_escape(untrained):
    subwords = ModelFolder.open(untrained(moses=True)).vocabulary.target
    assert subwords.decode(subwords.encode('l\'hôpital & "co".')) == 'l\'hôpital & "co".'


@pytest.mark.parametrize("before", ["la ", "l'", "(", "anti-", ""])
def test_a_term_has_the_same_pieces_in_a_tag_and_in_a_sentence(vocabulary, before):
    span = len(before), len(before) + len("hépatite B")
    _, term, _ = vocabulary.target.encode_around(f"{before}hépatite B, oui", [span])
    assert term == vocabulary.target.encode_term("hépatite B")


def test_tags_are_single_ids_with_one_mask_for_each_word(vocabulary):
    text, tags = "a dry cough now", [Tag(2, 11, "toux sèche")]
    source, target = vocabulary.source.encode, vocabulary.target.encode("toux sèche")
    for style, term in ("mask", [MASK, MASK]), ("tada", source("dry cough")):
        ids, (start,) = vocabulary.encode_source(text, tags, style)
        tag = [TERM_START, *term, TARGET_START, *target, TERM_END]
        assert ids == [*source("a"), *tag, *source("now"), EOS]
        assert ids[start] == target[0]


def test_a_chinese_tag_has_no_space_and_separate_vocabularies_still_spell_it(untrained):
    folder = untrained("zh", joint=False, more=["我们接种疫苗。"] * 50)
    vocabulary = ModelFolder.open(folder).vocabulary
    ids, (start,) = vocabulary.encode_source("a vaccine", [Tag(2, 9, "疫苗")], "mask")
    spelled = "".join(vocabulary.input_pieces[i] for i in ids[start : ids.index(TERM_END)])
    assert spelled == "疫苗"
    assert SPACE not in spelled
