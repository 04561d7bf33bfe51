import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from raytm import Translator
from raytm.documents.neutral import NeutralSegment
from raytm.documents.pieces import SegmentBuilder, write
from raytm.segments.results import Translation


def sentence():
    builder = SegmentBuilder()
    builder.open("p", "<p>")
    builder.text(" Press ")
    builder.open("b", "<b>")
    builder.text("the ")
    builder.open("i", "<i>")
    builder.text("red")
    builder.close("i", "</i>")
    builder.close("b", "</b>")
    builder.text(" key ")
    builder.placeholder("<key/>", "F1")
    builder.edge("<start/>")
    builder.text(" right")
    builder.edge("<end/>")
    builder.text(" now")
    builder.close("p", "</p>")
    return builder.segment()


def test_an_engine_gets_short_tags_and_nothing_that_stands_round_the_words():
    neutral = NeutralSegment(sentence(), message=True)
    assert neutral.input == "Press <g1>the <g2>red</g2></g1> key {x3}<r4/> right<r4/> now"
    assert neutral.shown == "Press the red key F1 right now"


@given(st.lists(st.sampled_from(["<g1>", "</g1>", "<g2>", "</g2>", "{x3}", "<r4/>", "mot "])))
def test_whatever_an_engine_does_to_the_tags_every_word_and_code_comes_back_nested(parts):
    line = "".join(parts) + "fin"
    segment, _ = NeutralSegment(sentence(), message=True).restore(Translation(line))
    root = etree.fromstring(write(segment, str))
    names = [element.tag for element in root.iter()]
    assert sorted(names) == ["b", "end", "i", "key", "p", "start"]
    assert names.index("start") < names.index("end")
    assert "".join(root.itertext()).count("mot") == parts.count("mot ")


def test_codes_that_were_lost_are_flagged():
    _, shown = NeutralSegment(sentence(), message=True).restore(Translation("Appuyez"))
    assert [flag.kind for flag in shown.flags] == ["placeholder"]


def test_a_lost_field_is_put_at_the_end(translated):
    written = translated("a.json", '["Delete %s now"]', change=lambda _: "Supprimer")
    assert (written, translated.flags[0].kind) == ('["Supprimer %s"]', "placeholder")


def test_an_empty_translation_leaves_the_source(translated):
    assert translated("a.html", "<p>hello</p>", change=lambda _: "") == "<p>hello</p>"


def test_a_paragraph_past_the_limit_is_left_and_flagged(translated):
    text = f'["{"word " * 5000}"]'
    assert translated("a.json", text) == text
    assert [flag.kind for flag in translated.flags] == ["untranslated"]


@pytest.mark.parametrize("has_markup", [False, True])
def test_text_that_spells_a_neutral_tag_stays_text(translated, shouting_command, has_markup):
    translator = Translator(shouting_command) if has_markup else None
    written = translated("a.html", "type &lt;g1&gt; or {x2} in <b>bold</b><br>now", translator)
    assert written == "TYPE &lt;g1&gt; OR {x2} IN <b>BOLD</b><br>NOW"


def test_segments_that_differ_only_in_their_codes_are_translated_once(translated, translator_with):
    translator = translator_with()
    written = translated("a.html", "<p>go <b>on</b><p> <i>go <a href=x>on</a></i>", translator)
    assert written == "<p>GO <b>ON</b><p> <i>GO <a href=x>ON</a></i>"
    assert translator.engine.asked == ["go on"]
