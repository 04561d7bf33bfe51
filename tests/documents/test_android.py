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
