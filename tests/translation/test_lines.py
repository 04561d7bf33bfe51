import json
import re

import pytest

from raytm import Translator
from raytm.segments.results import Translation
from raytm.translation.streams import parse_line, write_translation

COPY = Translator("copy", {"pane": "volet"}, source="en", target="fr")


def spans(text, *terms):
    found = COPY.translate({"text": text, "terms": list(terms)}).terms
    return [(each.start, each.end, each.targets[0]) for each in found]


def term(source, target, **keys):
    return {"source": source, "targets": [target], **keys}


def test_a_line_without_terms_uses_the_glossary_and_an_empty_list_does_not():
    assert len(COPY.translate("a pane").terms) == 1
    assert spans("a pane") == []


def test_a_term_without_offsets_covers_every_occurrence_in_any_case():
    assert spans("WHO, who", term("WHO", "OMS")) == [(0, 3, "OMS"), (5, 8, "OMS")]


def test_offsets_count_code_points_and_single_out_one_occurrence():
    terms = term("pane", "vitre", start=7, end=11), term("pane", "volet")
    assert spans("😀 pane pane", *terms) == [(2, 6, "volet"), (7, 11, "vitre")]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("<b>a</b> side <i>pane</i>", "side <i>pane"),
        ("Tom&#39;s pane", "Tom&#39;s pane"),
        ("{n, plural, one {# pane} other {# panes}}", "panes"),
    ],
)
def test_offsets_are_those_of_the_line_with_its_markup(text, written):
    start, end = text.index(written), text.index(written) + len(written)
    assert spans(text, term("pane", "x", start=start, end=end)) == [(start, end, "x")]


def test_an_exact_term_does_not_cover_its_plural():
    assert spans("panes", term("pane", "volet", match="exact")) == []


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ([term("pane", "x", start=2, end=99)], "outside the text"),
        ([term("pane", "x", start=4, end=2)], "outside the text"),
        ([term("pane", "x", start=-1, end=2)], r"terms\.0\.start"),
        ([term("pane", "x", start=2)], "both start and end"),
        ([term("a pane", "x", start=0, end=6), term("pane", "y", start=2, end=6)], "overlap"),
        ([term("pane", " \u200b")], "blank"),
        ([{"source": "pane", "targets": []}], "no targets"),
        ([{"source": "pane", "targets": "volet"}], r"terms\.0\.targets"),
        ([{"source": "pane", "target": "volet"}], r"terms\.0\.target"),
    ],
)
def test_a_bad_term_is_named(terms, message):
    assert re.search(message, COPY.translate({"text": "a pane", "terms": terms}).error)


@pytest.mark.parametrize(
    "line", ['{"text": ', "[1]", '{"text": "\\ud800"}', "[" * 100_000, "\udcff"]
)
def test_a_line_that_is_no_json_object_is_an_error(line):
    assert parse_line(line, "jsonl").error


def test_other_keys_are_kept_and_the_output_stays_on_one_line():
    line = parse_line('{"id": 7, "text": "a"}', "jsonl")
    written = write_translation(line, Translation("b\u2028c\n"), "jsonl")
    assert len(written.splitlines()) == 1
    assert json.loads(written) == {"id": 7, "text": "b\u2028c\n", "terms": [], "flags": []}
