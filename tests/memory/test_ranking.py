import logging
import time

import pytest

from raytm import Translator
from raytm.segments.message import Message
from raytm.segments.units import Unit


def tu(source, target, locale="fr", attributes="", **properties):
    props = "".join(
        f'<prop type="x-{k.replace("_", "-")}">{v}</prop>' for k, v in properties.items()
    )
    sides = [("en", source), (locale, target)]
    variants = "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in sides)
    return f"<tu {attributes}>{props}{variants}</tu>"


@pytest.fixture
def remembering(tmp_path):
    def translator(*units, target="fr", then=()):
        path = tmp_path / "memory.tmx"
        path.write_text(f"<tmx><body>{''.join(units)}</body></tmx>", encoding="utf-8")
        return Translator("copy", source="en", target=target, memory=[path, *then])

    return translator


def texts(translator, lines):
    return [each.text for each in translator.translate(lines)]


def test_each_context_and_each_id_has_its_own_translation(remembering):
    translator = remembering(
        tu("Open", "Ouvrir", context="verb"),
        tu("Open", "Ouvert", context="state"),
        tu("Open", "Ouverte", attributes='tuid="door"'),
        tu("Open", "Libre", attributes='changedate="20260101T000000Z"'),
    )
    places = [("1", "verb"), ("2", "state"), ("door", ""), ("seat", "")]
    found = [translator.translate(Unit(id, Message("Open"), context=c)) for id, c in places]
    assert [each.text for each in found] == ["Ouvrir", "Ouvert", "Ouverte", "Libre"]
    assert not any(each.flags for each in found)


def test_a_translation_for_another_context_is_flagged(remembering):
    translator = remembering(tu("Open", "Ouvrir", context="verb"))
    [flag] = translator.translate(Unit("1", Message("Open"), context="state")).flags
    assert flag.message.endswith("the context verb")
    assert translator.translate("Open").flags == []
    both = remembering(tu("Open", "Ouvrir", context="verb"), tu("Open", "Ouvert", context="state"))
    assert [flag.kind for flag in both.translate("Open").flags] == ["match"]


def test_neighbours_outweigh_the_date_but_not_a_later_file_of_corrections(remembering, tmp_path):
    units = (
        tu("Status", "État"),
        tu("Open", "Ouvert", attributes='changedate="20150101T000000Z"'),
        tu("New", "Nouveau"),
        tu("Save", "Enregistrer"),
        tu("Open", "Ouvrir", attributes='changedate="20260101T000000Z"'),
    )
    assert texts(remembering(*units), ["Status", "", "Open"]) == ["État", "", "Ouvert"]
    assert texts(remembering(*units), ["Open"]) == ["Ouvrir"]
    (corrections := tmp_path / "corrections.tsv").write_text("Open\tEn cours\n")
    assert texts(remembering(*units, then=[corrections]), ["Status", "Open"])[1] == "En cours"


def test_the_newer_wins_wherever_it_stands_unless_its_locale_is_further(remembering):
    new = tu("Email", "Courriel", attributes='creationdate="20260101T000000Z"')
    old = 'creationdate="20100101T000000Z" changedate="20150101T000000Z"'
    assert texts(remembering(new, tu("Email", "Mél", "fr", old)), ["Email"]) == ["Courriel"]
    exact = remembering(tu("Email", "Mél", "fr-BE", old), new, target="fr-BE")
    assert texts(exact, ["Email"]) == ["Mél"]


@pytest.mark.parametrize(
    ("stored", "wanted", "is_reused"),
    [
        ("pt-PT", "pt-BR", False),
        ("zh-TW", "zh-CN", False),
        ("zh-TW", "zh", False),
        ("sr-Latn", "sr", False),
        ("pt", "pt-BR", True),
        ("pt_BR", "pt-BR", True),
        ("fr-CA", "fr", True),
        ("zh-Hans", "zh-CN", True),
    ],
)
def test_another_region_or_script_is_no_exact_match(remembering, caplog, stored, wanted, is_reused):
    with caplog.at_level(logging.WARNING):
        translator = remembering(tu("File", "Ficheiro", stored), target=wanted)
    assert texts(translator, ["File"]) == ["Ficheiro" if is_reused else "File"]
    assert (f"into {stored} are not reused for {wanted}: 1" in caplog.text) != is_reused


def test_a_table_names_its_locale_in_its_header(tmp_path):
    (table := tmp_path / "memory.csv").write_text("en,pt-PT\nThe file,O ficheiro\n")
    for target, expected in ("pt-BR", "The file"), ("pt-PT", "O ficheiro"):
        translator = Translator("copy", source="en", target=target, memory=table)
        assert texts(translator, ["The file"]) == [expected]


POLISH = [("%d file", (1,)), ("%d files", (34, 2, 3)), ("%d files", (35, 5, 6))]


def test_each_plural_form_gets_its_own_translation(remembering):
    translator = remembering(
        tu("%d file", "Jeden plik", "pl", raytm_counts="1", raytm_other_source="1 file"),
        tu("%d files", "%d pliki", "pl", raytm_counts="2 3 4 34"),
        tu("%d files", "%d plików", "pl", raytm_counts="0 5 6 7 35"),
        target="pl",
    )
    found = translator.translate([Message(text, numbers=numbers) for text, numbers in POLISH])
    assert [each.text for each in found] == ["Jeden plik", "%d pliki", "%d plików"]
    assert not any(flag.is_fault for each in found for flag in each.flags)


def test_a_plural_that_names_no_form_serves_none_of_several(remembering):
    units = tu("%d file", "%d plik", "pl"), tu("%d files", "%d plików", "pl")
    lines = [Message(text, numbers=numbers) for text, numbers in POLISH]
    assert texts(remembering(*units, target="pl"), lines) == ["%d plik", "%d files", "%d files"]


def test_a_label_with_thousands_of_translations_is_not_searched_each_time(remembering):
    translator = remembering(
        *(tu("Open", "Ouvrir", attributes=f'tuid="{n}"') for n in range(20_000))
    )
    units = [Unit(str(n), Message("Open")) for n in range(500)]
    started = time.process_time()
    assert set(texts(translator, units)) == {"Ouvrir"}
    assert time.process_time() - started < 10
