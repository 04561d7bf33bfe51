import pytest

from raytm.checking.placeholders import find_placeholders


def found(text):
    return [(text[each.start : each.end], each.kind) for each in find_placeholders(text)]


EXAMPLES = {
    "markup": ["<b>", "</b>", "<br/>", "<x id='1' />", '<a href="http://a.fr/?q=%s" download>'],
    "positional": ["%s", "%d", "%.2f", "%-10s", "%5d", "%lu", "{}", "{:.1f}"],
    "named": [
        *["%1$s", "%(name)s", "%1", "%%", "%PRODUCTNAME", "{name}", "{{name}}", "{{ user.id }}"],
        *["{0}", "{0:d}", "${x}", "$(ARG1)", "&amp;", "&#160;", "jo.b+1@who.int", "www.who.int"],
        *["https://who.int/a?b=1&c=%20#d", "https://en.wikipedia.org/wiki/Flu_(disease)"],
    ],
}


@pytest.mark.parametrize(("kind", "text"), [(k, t) for k in EXAMPLES for t in EXAMPLES[k]])
@pytest.mark.parametrize("sentence", ["{}", "See {}.", "(see {}), then", "见{}。好"])
def test_a_placeholder_is_found_without_the_punctuation_around_it(sentence, text, kind):
    assert found(sentence.format(text)) == [(text, kind)]


def test_neighbouring_placeholders_come_in_order():
    texts = [text for text, _ in found("<b>%dx%d</b> %1%2 %s's %d%%")]
    assert texts == ["<b>", "%d", "%d", "</b>", "%1", "%2", "%s", "%d", "%%"]


@pytest.mark.parametrize(
    "text",
    [
        "50% of them, 5%de plus, 5 %de moins, 5 %d'entre eux, 10%-20%, 95%CI, %fat, %50",
        "le 97 %e rang, 20 %TBSA",
        "p < 0.05 and n > 3",
        "aged <19 years or >65",
        "if a<b and c>d",
        "R&D; costs $5 (net) {see below}",
    ],
)
def test_medical_prose_has_no_placeholders(text):
    assert found(text) == []
