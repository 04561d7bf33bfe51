import pytest


def resources(content):
    return f'<!-- <a> -->\n<resources xmlns:xliff="urn:x">{content}</resources>'


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"don\'t say \"no\"\nto %1$s", r"DON\'T SAY \"NO\"\nTO %1$s"),
        ('"it\'s on "', r"IT\'S ON\u0020"),
        ("see <b>this</b> &amp; that", "SEE <b>THIS</b> &amp; THAT"),
        ("by <xliff:g id='a'>Acme</xliff:g> only", "BY <xliff:g id='a'>Acme</xliff:g> ONLY"),
        ("<![CDATA[see <b>this</b>]]>", "<![CDATA[SEE <b>THIS</b>]]>"),
        (r"\@home caf\u00e9", r"\@HOME CAFÉ"),
        (r"\u001b go", r"\u001b GO"),
        ("@string/other", "@string/other"),
    ],
)
def test_a_string_keeps_its_escapes_and_markup(translated, source, expected):
    written = translated("strings.xml", resources(f'<string name="a">{source}</string>'))
    assert written == resources(f'<string name="a">{expected}</string>')


def test_plurals_and_arrays_are_translated_and_nothing_else_is(translated):
    template = resources(
        '<plurals name="a"><item quantity="one">%d {0}</item></plurals>'
        '<string-array name="b"><item>{0}</item></string-array>'
        '<string-array name="c" translatable="false"><item>file</item></string-array>'
        '<string name="d" translatable="false">file</string><style><item>file</item></style>'
    )
    assert translated("strings.xml", template.format("file")) == template.format("FILE")


@pytest.mark.parametrize(
    ("string", "sign"),
    [
        ("<string>5 percent of %1$d</string>", "%%"),
        ("<string>5 percent of <xliff:g>%s</xliff:g></string>", "%%"),
        ('<string formatted="false">5 percent of %d</string>', "%"),
        ("<string>5 percent of all</string>", "%"),
    ],
)
def test_a_percent_sign_is_doubled_in_a_format_string(translated, string, sign):
    written = translated("a.xml", resources(string), change=lambda t: t.replace("percent", "%"))
    assert written == resources(string.replace("percent", sign))


def test_each_branch_of_a_message_gets_the_codes_of_its_sentence(translated):
    source = "<b>see</b> {g, select, a {his} other {their}} <xliff:g>cat</xliff:g>"
    his, their = (f"<b>SEE</b> {word} <xliff:g>cat</xliff:g>" for word in ("HIS", "THEIR"))
    written = translated("strings.xml", resources(f"<string>{source}</string>"))
    assert written == resources(f"<string>{{g, select, a {{{his}}} other {{{their}}}}}</string>")
