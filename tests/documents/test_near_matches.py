"""Near matches in updates, in XLIFF and in a check. Substitution needs no model."""

import json

import pytest
from lxml import etree

import raytm
from raytm.documents.updating import terms
from raytm.documents.updating.basis import Basis
from raytm.engines.engine import Abilities
from raytm.memory.memory import Memory
from raytm.segments.results import NearMatch

OLD, NEW = "Keep the box for 5 days.", "Keep the box for 7 days."
THEIRS, ADAPTED = "Gardez la boîte 5 jours.", "Gardez la boîte 7 jours."
OTHER = "Nobody has seen this sentence."
MATCH = NearMatch(OLD, THEIRS, 99, "substituted")


@pytest.fixture
def update(tmp_path, translator_with):
    """Update fr.SUFFIX. Returns its text, and leaves what was `asked` and the `results`."""

    def run(source=None, suffix="json", output=None, pairs=(), near=50):
        path, run.output = tmp_path / f"en.{suffix}", tmp_path / (output or f"fr.{suffix}")
        if source is not None:
            path.write_text(source if isinstance(source, str) else json.dumps(source), "utf-8")
        translator = translator_with(
            memory=Memory(pairs, near) if isinstance(pairs, list | tuple) else pairs
        )
        translator.engine.abilities = Abilities()
        run.results = dict(translator.translate_document(path, run.output))
        run.asked = set(translator.engine.asked)
        return run.output.read_text("utf-8")

    def edit(old, new):
        text = run.output.read_text("utf-8")
        assert old in text
        run.output.write_text(text.replace(old, new, 1), "utf-8")

    run.edit = edit
    return run


def kinds(translation):
    return {flag.kind for flag in translation.flags}


def test_a_new_near_match_redoes_only_its_neighbours_and_is_remembered(update):
    update({"a": NEW, "b": OTHER, "c": "Keep the box for 9 days."})
    update.edit("KEEP THE BOX FOR 9 DAYS.", "Neuf")
    update(near=100)
    written = update(pairs=[(OLD, THEIRS)])
    assert json.loads(written) == {"a": ADAPTED, "b": OTHER.upper(), "c": "Neuf"}
    assert not update.asked
    for pairs in [(OLD, THEIRS), ("Far away.", "Loin.")], []:
        assert update(pairs=pairs) == written and not update.asked
        assert update.results[NEW].matches == [MATCH] and not update.results[NEW].origin
    assert "Conservez la boîte 7 jours." in update(pairs=[(OLD, "Conservez la boîte 5 jours.")])
    assert NEW.upper() in update(pairs=[(OLD, THEIRS)], near=100)


def test_a_large_files_near_matches_are_looked_up_once(update, monkeypatch):
    monkeypatch.setattr(terms, "CACHED_FROM_UNITS", 1)
    written = update({"a": NEW, "b": OTHER}, pairs=[(OLD, THEIRS)])
    with monkeypatch.context() as patch:
        patch.delattr(Basis, "near")
        assert update(pairs=[(OLD, THEIRS)]) == written
    assert "Rangez" in update(pairs=[(OLD, "Rangez la boîte 5 jours.")])


@pytest.mark.parametrize("is_recorded", [False, True])
@pytest.mark.parametrize(
    ("suffix", "form"),
    [
        ("json", '{{"a": "{}"}}'),
        ("md", "# Title\n\n{}\n"),
        ("html", "<p>{}</p>"),
        ("po", 'msgid "{}"\nmsgstr ""\n'),
    ],
)
def test_a_changed_source_is_translated_from_the_persons_text(update, suffix, form, is_recorded):
    update(form.format(OLD), suffix)
    update.edit(OLD.upper(), THEIRS)
    if suffix == "po":
        update.edit("#, fuzzy\n", "")
    if is_recorded:
        update(suffix=suffix)
    written = update(form.format(NEW), suffix)
    assert ADAPTED in written and update.results[NEW].matches == [MATCH]
    assert "#, fuzzy" in written if suffix == "po" else "update" in kinds(update.results[NEW])
    assert THEIRS in (update.output.parent / f".raytm/fr.{suffix}.saved.csv").read_text("utf-8")
    assert update(suffix=suffix) == written
    assert ADAPTED.replace("7", "8") in update(form.format(NEW.replace("7", "8")), suffix)


def test_units_with_one_source_keep_their_own_earlier_translations(update):
    update({"a": OLD, "b": OLD})
    update.edit(OLD.upper(), THEIRS)
    update.edit(OLD.upper(), "Rangez la boîte 5 jours.")
    written = json.loads(update({"a": NEW, "b": NEW}))
    assert written == {"a": ADAPTED, "b": "Rangez la boîte 7 jours."}


def test_reordered_fields_of_a_persons_text_stay_with_their_words(update):
    update({"a": "Send {file} to {user} in 5 days."})
    update.edit("SEND {file} TO {user} IN 5 DAYS.", "À {user}, envoyez {file} sous 5 jours.")
    assert "{user}, envoyez {file} sous 7" in update({"a": "Send {file} to {user} in 7 days."})


def test_a_record_without_sources_gains_them_and_loses_no_text(update):
    update({"a": OLD})
    update.edit(OLD.upper(), THEIRS)
    written = update()
    record = update.output.parent / ".raytm" / "fr.json.record"
    lines = record.read_text().splitlines()
    record.write_text("\n".join("\t".join(line.split("\t")[:15]) for line in lines))
    assert update() == written and ADAPTED in update({"a": NEW})


@pytest.mark.parametrize(
    ("mark", "expected"), [("", ADAPTED), ("# raytm: draft for source 0\n", NEW.upper())]
)
def test_a_catalogue_says_itself_what_a_person_translated(update, mark, expected):
    entry = f'{mark}#, fuzzy\n#| msgid "{OLD}"\nmsgid "{NEW}"\nmsgstr "{THEIRS}"\n'
    assert f'msgstr "{expected}"' in update(entry, "po")


def test_an_edit_in_the_output_reaches_its_near_neighbours_and_new_units(update):
    source = {"a": OLD, "b": NEW, "c": OTHER, "d": "Close tab", "e": "Close tab"}
    update(source)
    update.edit(OLD.upper(), THEIRS)
    update.edit("CLOSE TAB", "Fermer")
    written = json.loads(update())
    assert [*written.values()] == [THEIRS, ADAPTED, OTHER.upper(), "Fermer", "CLOSE TAB"]
    assert kinds(update.results[NEW]) == {"match"} and not update.asked
    later = json.loads(update(source | {"f": NEW.replace("7", "8")}))
    assert later == written | {"f": ADAPTED.replace("7", "8")}


def test_with_near_matches_off_an_edit_reaches_nothing(update):
    update({"a": OLD, "b": NEW})
    update.edit(OLD.upper(), THEIRS)
    assert NEW.upper() in update(near=100) and not update.asked


def schema(shared_data, name):
    return etree.XMLSchema(file=shared_data / "documents" / "schemas" / name)


def test_a_reviewer_gets_the_match_and_it_never_comes_back_as_their_work(update, tmp_path):
    sent = update({"a": NEW}, output="sent.xlf", pairs=[(OLD, THEIRS)])
    [unit] = etree.fromstring(sent.encode()).iter("{*}trans-unit")
    assert unit.find("{*}target").get("state") == "needs-review-translation"
    match = unit.find("{*}alt-trans")
    assert match.get("match-quality") == "99%" and [each.text for each in match] == [OLD, THEIRS]
    assert ADAPTED in update(pairs=tmp_path / "sent.xlf")
    assert update.results[NEW].matches == [MATCH] and not update.results[NEW].origin
    assert (
        not raytm.Translator("copy", source="en", target="fr", memory=tmp_path / "sent.xlf")
        .translate(OLD)
        .origin
    )
    assert "alt-trans" not in update(output="sent.xlf")


def test_a_correction_reaches_the_drafts_that_are_sent_again(update, tmp_path):
    update({"a": OLD, "b": NEW}, output="sent.xlf")
    update.edit(OLD.upper(), THEIRS)
    # The reviewer has read this draft, and left it.
    assert NEW.upper() in update(pairs=tmp_path / "sent.xlf")
    assert ADAPTED in update(output="sent.xlf")


VERSION_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" datatype="plaintext" source-language="en" target-language="fr"><body>
<trans-unit id="1"><source>{}</source><note>Short</note></trans-unit></body></file></xliff>"""
VERSION_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en"
trgLang="fr"><file id="f">
<unit id="1">NOTES<segment><source>{}</source></segment></unit></file></xliff>"""
MODULE = """<m:matches xmlns:m="urn:oasis:names:tc:xliff:matches:2.0"><m:match ref="#x">
<source>a</source><target>b</target></m:match></m:matches>"""


@pytest.mark.parametrize(
    "form",
    [
        VERSION_1,
        *(VERSION_2.replace("NOTES", n) for n in ("", "<notes><note>a</note></notes>", MODULE)),
    ],
)
def test_xliff_that_is_filled_has_the_match_and_stays_valid(update, shared_data, form):
    root = etree.fromstring(update(form.format(NEW), "xlf", pairs=[(OLD, THEIRS)]).encode())
    is_first = form is VERSION_1
    name = "1.2/xliff-core-1.2-strict.xsd" if is_first else "2.0/xliff_core_2.0.xsd"
    schema(shared_data, name).assertValid(root)
    [match] = root.iterfind(".//*[@origin='raytm']")
    assert [each.text for each in match] == [OLD, THEIRS] and b"final" not in etree.tostring(root)
    if not is_first:
        assert match.get("ref") == "#" + root.find(".//{*}segment").get("id")
        assert match.get("similarity") == "99" and len(root.findall(".//{*}matches")) == 1
    assert [each.text for each in raytm.check(update.output, None, "en", "fr")] == [ADAPTED]


def test_xliff_for_a_reviewer_stays_valid(update, shared_data):
    sent = update({"a": NEW}, output="sent.xlf", pairs=[(OLD, THEIRS.replace(" la", " <\x07& la"))])
    schema(shared_data, "1.2/xliff-core-1.2-strict.xsd").assertValid(
        etree.fromstring(sent.encode())
    )
    assert "alt-trans" in sent


def test_xliff_that_raytm_has_never_seen_gives_its_old_source(update, tmp_path):
    theirs = VERSION_1.format(OLD).replace("</source>", f"</source><target>{THEIRS}</target>")
    (tmp_path / "fr.xlf").write_text(theirs, "utf-8")
    assert f'"needs-review-translation">{ADAPTED}<' in update(VERSION_1.format(NEW), "xlf")


@pytest.mark.parametrize(
    ("source", "target", "is_flagged"),
    [
        ("Close the left valve first.", "Ouvrez d’abord la vanne gauche.", True),
        ("Hello. Close the left valve first.", "Salut. Ouvrez d’abord la vanne gauche !", True),
        ("Close the left valve first.", "Fermez d’abord la vanne gauche.", False),
        ("Open left valve FIRST!", "Ouvrez d’abord la vanne gauche.", False),
    ],
)
def test_a_check_flags_a_near_match_that_nobody_edited(source, target, is_flagged):
    stored = "Open the left valve first.", "Ouvrez d’abord la vanne gauche."
    [checked] = raytm.check([source], [target], "en", "fr", memory=Memory([stored]))
    assert [(each.source, each.target) for each in checked.matches] == [stored]
    assert [(f.kind, f.is_fault) for f in checked.flags] == [("match", False)] * is_flagged
