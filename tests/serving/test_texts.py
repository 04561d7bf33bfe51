import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raytm.serving.texts import TextFormat, cut_text

XML, HTML = TextFormat("xml", ignored={"x"}), TextFormat("html", newlines_split=False)


@pytest.mark.parametrize(
    ("text", "format", "lines"),
    [
        ("a\nb", TextFormat(), ["a", "b"]),
        ("a\n b", TextFormat(newlines_split=False), ["a b"]),
        ("A <b>dry</b> cough", XML, ["A <b>dry</b> cough"]),
        ("<b>A</b> cough", XML, ["<b>A</b> cough"]),
        ("<h>Dose</h><t>Take <b>one</b>.</t>", XML, ["Dose", "Take <b>one</b>."]),
        ("Take <x>one <x>a</x> day</x> now", XML, ['Take <x id="0"/> now']),
        ("a <s>b</s> c", TextFormat("xml", splitting={"s"}), ["a", "b", "c"]),
        ("<a>b</a><a>c</a>", TextFormat("xml", non_splitting={"a"}), ["<a>b</a><a>c</a>"]),
        ("<P>a\nb</P><p translate=no>c</p>", HTML, ["a b"]),
        ('Ask <a x class="notranslate">Bill</a>', HTML, ['Ask <x id="0"/>']),
        ("Ask <a x>Bill</a>", HTML, ['Ask <a id="0">Bill</a>']),
    ],
)
def test_lines_end_where_the_options_say(text, format, lines):
    assert cut_text(text, format).lines == lines


def test_what_a_translation_adds_stays_text():
    joined = cut_text("<t>a <b>b</b></t>", XML).join(iter(["R&D &amp; <b><i></b>"]))
    assert joined == "<t>R&amp;D &amp; <b>&lt;i></b></t>"


PARTS = ["<x>", "</x>", '<x id="0"/>', "<p>", "</p>", "<é a>", "</é>", "<!-- c -->", "a", " ", "\n"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_lines_that_are_not_changed_give_the_text_back(text):
    for format in TextFormat(), XML, TextFormat("html"):
        cut = cut_text(text, format)
        assert cut.join(iter(cut.lines)) == text
