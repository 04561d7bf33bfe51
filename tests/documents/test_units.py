import pytest

from raytm.documents.comparison import UnlikeSource, compare_documents
from raytm.documents.document import Document
from raytm.segments.results import Translation

LANGUAGES = "en", "fr"
ANDROID = """<resources>
<!-- A button. [CHAR LIMIT=12] -->
<string name="go">Go</string>
<plurals name="files"><item quantity="one">A file</item></plurals>
<string-array name="days"><item>Monday</item><item>Friday</item></string-array>
</resources>"""


@pytest.fixture
def units(read_units, tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return read_units(tmp_path / name, LANGUAGES)

    return read


@pytest.mark.parametrize(
    ("name", "text", "ids"),
    [
        (
            "a.json",
            '{"a": {"b": "x", "n": 1, "c": ["y", {"d": "z"}]}, "e": ""}',
            "a.b|a.c[0]|a.c[1].d|e",
        ),
        ("a.xml", ANDROID, "go|files[one]|days[0]|days[1]"),
        (
            "a.md",
            "---\ntitle: Hi\n---\n# One\n\n![two](a.png) three\n\n<p>\nfour</p>",
            "line 2|line 4|line 6|line 6 (2)|line 9",
        ),
        ("a.html", "<p>one</p><p>two</p>\n<p>12</p>\n<p>three", "line 1|line 1 (2)|line 3"),
        ("a.txt", "one\n\ntwo", "line 1|line 3"),
        ("a.srt", "1\n0:01,0 --> 0:02,0\nHi.\n\n2\n0:03,0 --> 0:04,0\nBye.\n", "cue 1|cue 2"),
    ],
)
def test_a_unit_is_named_by_its_key_or_its_place(units, name, text, ids):
    assert [unit.id for unit in units(name, text)] == ids.split("|")


def test_a_comment_in_android_gives_a_note_and_a_limit(units):
    unit = units("a.xml", ANDROID)[0]
    assert (unit.notes, unit.limit) == (("A button. [CHAR LIMIT=12]",), 12)


def test_equal_sources_may_each_get_a_translation_of_their_own(tmp_path):
    (tmp_path / "a.json").write_text('{"verb": "Open", "state": "Open", "other": "Open"}')
    answers = {"verb": Translation("Ouvrir"), "state": Translation("Ouvert")}
    content, _ = Document(tmp_path / "a.json", LANGUAGES).fill(answers)
    assert content == b'{"verb": "Ouvrir", "state": "Ouvert", "other": "Open"}'


@pytest.fixture
def compared(tmp_path):
    def compare(suffix, *texts):
        paths = [tmp_path / f"{language}.{suffix}" for language in LANGUAGES]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, "utf-8")
        return compare_documents(*paths, LANGUAGES)

    return compare


def test_keys_are_paired_in_any_order(compared):
    found = compared(
        "json", '{"a": "One", "b": "Two", "c": "Three"}', '{"z": "Zut", "b": "", "a": "Un"}'
    )
    assert [(each.row.id, each.row.target, each.standing) for each in found] == [
        ("a", "Un", "paired"),
        ("b", "", "paired"),
        ("c", "", "missing"),
        ("z", "Zut", "extra"),
    ]


def test_a_paragraph_that_was_not_translated_does_not_shift_the_others(compared):
    found = compared(
        "md",
        "# Dose\n\nTake 2 tablets a day.\n\nAsk your doctor or your pharmacist before you take "
        "them with any other medicine.\n\nKeep them dry.\n\n## Storage",
        "# Dose\n\nPrenez 2 comprimés par jour.\n\nGardez-les au sec.\n\n## Stockage",
    )
    others = [(each.row.id, each.standing) for each in found if each.standing != "paired"]
    assert others == [("line 5", "missing")]


def test_a_code_that_moved_keeps_the_tag_of_its_source(compared):
    texts = "Use `cp` in the [red](r) [shell](s) now", "Dans le [shell](s) [rouge](r), prenez `cp`"
    [pair] = compared("md", *texts)
    source, target = pair.row.tagged
    assert "<g2>red</g2>" in source and "<g2>rouge</g2>" in target
    assert target.endswith("prenez {x1}")


def test_files_with_nothing_in_common_are_not_aligned(compared):
    source = "# One\n\nA long paragraph that says a good deal.\n\nAnother one of them."
    with pytest.raises(UnlikeSource):
        compared("md", source, "- 1 pomme\n- 2 poires\n- 3 noix\n- 4 figues")
