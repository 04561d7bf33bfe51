import pytest

import raytm
from raytm.core.errors import InputError
from raytm.documents import deliveries


def kinds(segments):
    return [[flag.kind for flag in each.flags] for each in segments]


@pytest.fixture
def check_file(tmp_path):
    def check(name, text, target="fr", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return raytm.check(tmp_path / name, None, "en", target, **options)

    return check


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("Take 0.5 mg.", "Prenez 0,5 mg.", []),
        ("Take 5 mg.", "Prenez 50 mg.", ["number"]),
        ("Delete %1?", "Supprimer ?", ["placeholder"]),
        ("Install '%NAME'?", "Installer « » ?", ["placeholder"]),
        ("<b>red</b> <i>car</i>", "<i>voiture</i> <b>rouge</b>", []),
        ("<b>red</b> car", "voiture <b>rouge", ["placeholder"]),
        ("%s has %d files", "%2$d fichiers dans %1$s", []),
        ("%s has %d files", "%d fichiers dans %s", ["placeholder"]),
        ("_Accept", "Tout a_ccepter", []),
        ("_Accept", "Accepter", ["placeholder"]),
        ("The Number field", "Le champ Num_client", []),
        ("Order AB-12-RED.", "Commandez AB-12-ROUGE.", ["placeholder"]),
        ("Call openFile().", "Appelez OpenFile().", ["placeholder"]),
        ("Use the file name.", "Utilisez nom_fichier.", []),
        ("HIV-1 is an mRNA virus.", "Le VIH-1 est un virus à ARNm.", []),
        ("Tab po_sition", "Position de ta_bulation", []),
        (
            "{n, plural, one {# cat} other {# cats}}",
            "{n, plural, one {un chat} other {{n} chats}}",
            [],
        ),
        ("{n, plural, one {# cat} other {# cats}}", "{n} chats", []),
        ("{n, plural, one {a cat} other {cats}}", "chats", ["placeholder"]),
        ("{n, plural, other {# cats}}", "{n, plural, other {# chats}", ["placeholder"]),
        ("{n} cats", "{n, plural, one {# chat} other {# chats}}", []),
        ("cats", "{n, plural, other {chats}}", ["placeholder"]),
        (
            "See {g, select, a {his} other {a}} cat",
            "{g, select, other {Voir un chat}}",
            ["placeholder"],
        ),
        (
            "{g, select, other {See}} {x} now",
            "{g, select, other {Voir maintenant}}",
            ["placeholder"],
        ),
        ("Why?", "Pourquoi&nbsp;?", []),
        ("<b>Open</b>", "<b></b>", ["empty"]),
        ("Open the door.", "", ["empty"]),
        ("", "Ouvrez.", ["empty"]),
        ("", " ", []),
        ("{n, plural, one {# file} other {# files}}", "{n, plural, other {# fichiers}}", []),
        ("{n, plural, other {# files}}", "{n, plural, other {fichiers}}", ["placeholder"]),
    ],
)
def test_only_a_damaged_translation_is_flagged(source, text, expected):
    [found] = kinds(raytm.check([source], [text], "en", "fr"))
    assert sorted(set(found)) == expected


def test_a_korean_particle_may_follow_a_placeholder():
    assert kinds(raytm.check(["Flip %1"], ["%1을 뒤집기"], "en", "ko")) == [[]]


def test_terms_have_their_offsets_in_the_source_with_its_markup():
    source, glossary = "A <b>dry cough</b> and fevers.", {"cough": "toux", "fever": "pyrexie"}
    [segment] = raytm.check([source], ["Des <b>toux sèches</b> et fièvres."], "en", "fr", glossary)
    found = [(source[term.start : term.end], term.status) for term in segment.terms]
    assert found == [("cough", "exact"), ("fevers", "missed")]
    assert kinds([segment]) == [["term"]]


def test_the_rarer_translation_of_a_source_is_inconsistent():
    segments = raytm.check(["Close"] * 3, ["Clore", "Fermer", " Fermer"], "en", "fr")
    assert kinds(segments) == [["inconsistent"], [], []]
    assert segments[0].flags[0].message == "segment 2 translates the same source as: Fermer"
    assert not segments[0].flags[0].is_fault


def test_po_is_checked_with_its_contexts_plurals_and_drafts(check_file):
    catalogue = r"""
msgid ""
msgstr "Language: fr\nPlural-Forms: nplurals=2; plural=(n != 1);\n"

msgctxt "verb"
msgid "Close"
msgstr "Fermer"

msgctxt "adjective"
msgid "Close"
msgstr "Proche"

#, fuzzy
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "un fichier"
msgstr[1] "fichiers"
"""
    segments = check_file("a.po", catalogue)
    assert kinds(segments) == [[], [], [], ["placeholder"]]
    assert (segments[3].line, segments[3].source) == (3, "%d files")


def test_xliff_is_checked_with_its_inline_codes(check_file):
    units = [
        ("", 'Press <x id="7"/> now.', 'Appuyez sur <x id="7"/>.'),
        ("", 'Open <g id="3">it</g>.', "Ouvrez-le."),
        ('translate="no"', "Do not touch this text.", "Do not touch this text."),
    ]
    body = "".join(
        f"<trans-unit {marks}><source>{source}</source>"
        f'<target state="needs-review-translation">{text}</target></trans-unit>'
        for marks, source, text in units
    )
    xliff = f'<xliff><file source-language="en" target-language="fr">{body}</file></xliff>'
    assert kinds(check_file("a.xlf", xliff)) == [[], ["placeholder", "placeholder"]]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.po", '#, max-length:{}\nmsgid "Save"\nmsgstr "Enregistrer"\n'),
        (
            "a.xlf",
            '<xliff version="1.2"><file source-language="en"><body><trans-unit id="a" '
            'maxwidth="{}" size-unit="char"><source>Save</source><target>Enregistrer</target>'
            "</trans-unit></body></file></xliff>",
        ),
        (
            "a.xml",
            '<resources><!-- CHAR LIMIT={} --><string name="a">Enregistrer</string></resources>',
        ),
    ],
)
@pytest.mark.parametrize(("limit", "expected"), [(10, {"length"}), (11, set())])
def test_a_translation_past_its_limit_is_a_fault(tmp_path, name, form, limit, expected):
    source, target = tmp_path / f"en-{name}", tmp_path / name
    target.write_text(form.format(limit))
    source.write_text(form.format(limit).replace("Enregistrer", "Save"))
    for files in [(source, target)] + [(target, None)] * (name != "a.xml"):
        [segment] = raytm.check(*files, "en", "fr")
        assert {flag.kind for flag in segment.flags if flag.is_fault} == expected


def test_workers_give_what_one_process_gives(monkeypatch):
    monkeypatch.setattr(deliveries, "_BATCH_SEGMENTS", 2)
    texts = [f"Take {n} mg." for n in range(20)], [f"Prenez {n // 2 * 2} mg." for n in range(20)]
    shared = raytm.check(*texts, "en", "fr", {"take": "prendre"}, workers=2)
    assert shared == raytm.check(*texts, "en", "fr", {"take": "prendre"})
    assert kinds(shared) == [[], ["number"]] * 10


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (["a", "b"], ["a"], "the source has 2 lines but the translation has 1"),
        (["a"], None, "no translation"),
        (["a" * 50_001], ["a"], "the source, line 1 has 50,001 characters"),
        ("a.tmx", "b.txt", "a.tmx holds both languages"),
    ],
)
def test_what_cannot_be_checked_is_refused(source, target, message):
    with pytest.raises(InputError, match=message):
        raytm.check(source, target, "en", "fr")


def test_files_as_people_save_them_give_what_clean_ones_give(tmp_path, check_file):
    (tmp_path / "a.en").write_bytes(b"In 3 years.\rYes.\r")
    (tmp_path / "a.es").write_text("En 3 an\u0303os.\nSí.\n\n \n", encoding="utf-8")
    assert kinds(raytm.check(tmp_path / "a.en", tmp_path / "a.es", "en", "es")) == [[], []]
    [segment] = check_file("a.tsv", '"Say ""no""."\tDites non.\n')
    assert segment.source == 'Say "no".'
