import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raytm.segments.markup import _search, read_markup
from raytm.segments.patterns import CODE


def found(text):
    return [(code.original, code.kind) for code in read_markup(text).codes]


PLACEHOLDERS = {
    "positional": ["%s", "%d", "%.2f", "%-10s", "%5d", "%lu", "{}", "{:.1f}"],
    "named": [
        *[
            "%1$s",
            "%(name)s",
            "%1",
            "%%id%%",
            "%PRODUCTNAME",
            "{name}",
            "{{name}}",
            "{{ user.id }}",
        ],
        *["{0}", "{0:d}", "${x}", "$(ARG1)", "&copy;", "jo.b+1@who.int", "www.who.int"],
        *["https://who.int/a?b=1&c=%20#d", "https://en.wikipedia.org/wiki/Flu_(disease)"],
        *["[X7X]", "[USER_NAME]", "$NAME$", "$name", "$t(key)", "{n, number}", "{d, date, short}"],
        *["`pip install`", "<code>a b</code>", "{{ a | upper }}", "{% url 'home' %}"],
        *["%#@files@", "%1$#@files@", "%arg", "%<n>.2f", "%1$,d", "%1$tY", "%n", "%Ln", "%L1"],
        *["%count%", "{0,-10:N2}", "{0:dd MMM}"],
    ],
}


@pytest.mark.parametrize(("kind", "text"), [(k, t) for k in PLACEHOLDERS for t in PLACEHOLDERS[k]])
@pytest.mark.parametrize("sentence", ["{}", "See {}.", "(see {}), then", "见{}。好"])
def test_a_placeholder_is_found_without_the_punctuation_around_it(sentence, text, kind):
    assert found(sentence.format(text)) == [(text, kind)]


@pytest.mark.parametrize(
    "text",
    [
        *["/etc/app.conf", "~/bin", "./run", "src/main.py", r"C:\new\table", "/usr/lib/"],
        *["10<sup>6</sup>", "H<sub>2</sub>O", "cm<sup>2</sup>", "Ca<sup>2+</sup>"],
        *["AB-12-RED", "X1-200-B", "__name__", "openFile()", "os.path.join()", "file_name"],
        *["MAX_SIZE", "user.first_name", "isOpen", "userId", "getX", "annual-report.v2.pdf"],
        *[":attribute", ":Max_size", "<Enter>", "<x id='1' />", "👨‍👩‍👧", "👍🏽", "🇫🇷"],
    ],
)
def test_paths_formulas_identifiers_and_lone_tags_stand_for_words(text):
    assert found(f"Use {text}, then {text}.") == [(text, "named")] * 2


def test_neighbouring_codes_come_in_order():
    texts = [text for text, _ in found("<b>%dx%d</b> %1%2 %s's %d%%")]
    assert texts == ["<b>", "%d", "%d", "</b>", "%1", "%2", "%s", "%d", "%%"]


@pytest.mark.parametrize(
    ("line", "plain", "kinds"),
    [
        ("<b>dry</b> cough", "dry cough", "open close"),
        ('<a href="http://a.fr/?q=%s" download>dry</a>', "dry", "open close"),
        ("<0>dry</0> cough", "dry cough", "open close"),
        ('<bx id="1" rid="7"/>dry<ex id="2" rid="7"/>', "dry", "open close"),
        ("**dry** _wet_ [guide](a_(b).md)", "dry wet guide", "open close " * 3),
        ("dry&nbsp;cough", "dry cough", "point"),
        (r"dry\ncough", "dry\ncough", "point"),
        ("one<br/>two<x/>three", "one\ntwo three", "point point"),
        ("the flu<sup>1</sup> is", "the flu is", "point"),
        ("Crohn&#39;s R&amp;D", "Crohn's R&D", "escape escape"),
        ("dash\xadbo&shy;ard", "dashboard", "escape escape"),
        ("Save &as", "Save as", "accelerator"),
        ("_File name", "File name", "accelerator"),
        ("E&xit", "Exit", "accelerator"),
        ("Tab po_sition", "Tab position", "accelerator"),
        ("is __not__ safe", "is not safe", "open close"),
        ("%d%% done", "%d% done", "positional escape"),
        ("%H is 5%%", "%H is 5%%", "named"),
        ("Pr~int", "Print", "accelerator"),
        ("{% if x %}a{% endif %}", "\ta\t", "boundary boundary"),
        ("<b>a <i>b</b> c</i>", "a b c", "open point close point"),
        ("a {n, plural, =0 {none} other {# {x}}} b", "a {n} b", "named"),
    ],
)
def test_markup_becomes_plain_text_and_typed_codes(line, plain, kinds):
    segment = read_markup(line)
    assert (segment.text, [code.kind for code in segment.codes]) == (plain, kinds.split())


@pytest.mark.parametrize(
    "text",
    [
        "50% of them, 5%de plus, 5 %de moins, 5 %d'entre eux, 10%-20%, 95%CI, %fat, %50",
        "le 97 %e rang, 20 %TBSA",
        "p < 0.05 and n > 3",
        "aged <19 years or >65",
        "if a<b and c>d",
        "R&D; costs $5 (net) {see below}",
        "AT&T, Q&A, b&w, US$ 5",
        "5 mg /kg/day, and/or mg/kg. Then",
        "odds ratio [OR] 2.1 [12], p<0.05*, 2*3*4, a * b",
        "the file is ~5 mm",
        "Note:this, Attention : non, 10:30, a::b, :D, 5%nominal, 50%-60%,de",
        "COVID-19, SARS-CoV-2, SARS-COV-2, HIV-1, ICD-10-CM, IL-6-INDUCED, 5-YEAR-OLD, 2019-nCoV",
        "mRNA, cccDNA, iPhone, macOS, mmHg, kDa, pH, e-mail, PowerPoint, TRUE(), file(s), e.g. so",
        "{n, plural, one {unclosed",
    ],
)
def test_prose_has_no_codes(text):
    assert found(text) == []


PARTS = [
    "<b>",
    "</b>",
    "<x/>",
    "**",
    "_",
    "&",
    "&#39;",
    "a",
    "B",
    " ",
    ".",
    "%s",
    r"\n",
    "[",
    "](u)",
]


@given(st.lists(st.sampled_from([*PARTS, "{n, plural, a {", "}", "#", "\xad", "\t"])).map("".join))
def test_a_segment_writes_the_markup_that_it_was_read_from(line):
    segment = read_markup(line, counted=True)
    assert segment.markup() == line
    coded = {at for code in segment.codes for at in range(code.start, code.end)}
    for at, (character, (start, end)) in enumerate(
        zip(segment.text, segment.markup_spans, strict=True)
    ):
        assert at in coded or line[start:end] == character


PIECES_OF_CODES = [
    *" \t\r\n%5sd{}<>`$[]()!&;*_~@/\\.:=©😀",
    *("www.", "http://", "a.txt", "me", "C:", "<sup>2</sup>", "<b>", "](x)", "NAME", "d'"),
    *("File", "AB-", "1", "()"),
]


@given(st.lists(st.sampled_from(PIECES_OF_CODES), max_size=8).map("".join))
@settings(max_examples=500)
def test_trying_only_at_signs_finds_the_first_code(line):
    quick, plain = _search(line, 0), CODE.search(line)
    assert (quick and quick.span()) == (plain and plain.span())
