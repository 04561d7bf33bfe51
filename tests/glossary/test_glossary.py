import pickle

import pytest

from raytm.core.errors import InputError
from raytm.glossary import files as module
from raytm.glossary.entries import Entry
from raytm.glossary.files import GlossaryFile
from raytm.glossary.glossary import Glossary


@pytest.fixture
def load(tmp_path):
    def load(*texts, target="fr"):
        paths = [tmp_path / f"{number}.csv" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return list(Glossary.load(paths, "en", target))

    return load


def test_byte_order_mark_does_not_hide_the_first_term(tmp_path):
    (tmp_path / "a.csv").write_text("fever,fièvre\n", encoding="utf-8-sig")
    [match] = Glossary.load(str(tmp_path / "a.csv"), "en", "fr").match("A fever.")
    assert (match.entry.targets, match.start, match.end) == (("fièvre",), 2, 7)


def test_terms_are_composed_and_their_spaces_tidied(load):
    assert load(" dry \u00a0cough\u200b , toux se\u0300che \n") == [
        Entry("dry cough", ("toux sèche",))
    ]


def test_chinese_terms_take_the_script_of_the_tag(load):
    assert load("airway,氣道\n", target="zh-Hans") == [Entry("airway", ("气道",))]


def test_rows_of_one_source_are_synonyms_preferred_first_and_a_ban_wins(load):
    text = (
        "en,fr,Status\nemail,mail,\nEmail,courriel,Preferred\nemail,mél,\n"
        "email,mél,Do not use\nemail,mail,\n"
    )
    assert load(text) == [Entry("email", ("courriel", "mail"), ("mél",), preferred=1)]


def test_unknown_status_is_warned_of(load, caplog):
    assert load("en,fr,status\nflu,grippe,draft\n") == [Entry("flu", ("grippe",))]
    assert "line 2: the status 'draft' is read as admitted" in caplog.text


def test_acronym_is_another_entry_than_the_word(load):
    assert load("WHO,OMS\nwho,qui\n") == [Entry("WHO", ("OMS",)), Entry("who", ("qui",))]


def test_columns_set_case_matching_and_do_not_translate(load):
    text = (
        "en,fr,case_sensitive,match,do not translate\n"
        "Apple,,yes,,x\napple,pomme,,exact,\nWHO,OMS,FALSE,,\n"
    )
    assert load(text) == [
        Entry("Apple", ("Apple",), case_sensitive=True),
        Entry("apple", ("pomme",), match="exact"),
        Entry("WHO", ("OMS",), case_sensitive=False),
    ]


def test_rows_of_the_closest_region_win(load):
    text = "email,mail,EN,fr-FR\nemail,courriel,EN,fr-CA\nflu,grippe,EN,fr-FR\n"
    assert load(text, target="fr-CA") == [Entry("email", ("courriel",)), Entry("flu", ("grippe",))]


def test_later_file_overrides_an_earlier_one(load):
    later = "en,fr,case sensitive\nEmail,courriel,\nAIDS,sida,no\n"
    assert load("email,mail\nflu,grippe\nAIDS,SIDA\n", later) == [
        Entry("Email", ("courriel",)),
        Entry("flu", ("grippe",)),
        Entry("AIDS", ("sida",), case_sensitive=False),
    ]


def test_files_own_settings_outrank_the_shared_ones(tmp_path):
    (tmp_path / "a.csv").write_text("x,fever,y,fièvre\n", encoding="cp1252")
    file = GlossaryFile(path=tmp_path / "a.csv", columns=(2, 4), match="exact")
    glossary = Glossary.load(file, "en", "fr", columns=(1, 2), encoding="cp1252")
    assert list(glossary) == [Entry("fever", ("fièvre",), match="exact")]


def test_bare_string_is_the_path(tmp_path):
    assert GlossaryFile.model_validate(f"{tmp_path}/a.tbx").path == tmp_path / "a.tbx"


def test_mapping_makes_a_glossary():
    glossary = Glossary({"flu": "grippe", "cough ": ["toux", "quinte"]}, "en", "fr")
    assert list(glossary) == [Entry("flu", ("grippe",)), Entry("cough", ("toux", "quinte"))]


def test_snapshot_and_pickle_lose_nothing():
    entries = [
        Entry("email", ("courriel", "mail"), ("mél",), 1, False, "exact"),
        Entry("Ray", ("Ray",)),
        Entry("digital", (), ("digital",)),
    ]
    glossary = Glossary(entries, "en", "fr-CA")
    assert len(glossary.match("email")) == 1
    for copy in Glossary.from_json(glossary.to_json()), pickle.loads(pickle.dumps(glossary)):
        assert (list(copy), copy.source, copy.target) == (entries, "en", "fr-CA")
        assert "matcher" not in vars(copy)


def test_snapshot_format_is_stable():
    assert Glossary({"tea": "thé"}, "en", "fr").to_json() == (
        '{"version": 1, "source": "en", "target": "fr", '
        '"entries": [{"source": "tea", "targets": ["thé"]}]}'
    )


@pytest.mark.parametrize(("text", "message"), [('{"version": 2}', "Upgrade"), ("[", "damaged")])
def test_unreadable_snapshot_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Glossary.from_json(text)


def test_file_without_entries_is_an_error(load):
    with pytest.raises(InputError, match="has no entries from en to fr"):
        load("en,fr\nfever,\n")


def test_limits_are_enforced(load, monkeypatch):
    with pytest.raises(InputError, match="line 2: a term is longer than 5,000 characters"):
        load("a,b\nc," + "d" * 5_001)
    monkeypatch.setattr(module, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="more than 2 rows"):
        load("a,b\n" * 3)
    monkeypatch.setattr(module, "MAX_FILE_BYTES", 3)
    with pytest.raises(InputError, match="larger than 3 bytes"):
        load("a,b\n")


PUBLIC_FILES = {
    "glossaries/csv/caal.ru-en.csv": ("ru", "en", 447),
    "glossaries/csv/omegat-quoting.csv": ("en", "fr", 7),
    "glossaries/multiterm/covid-19.en-it.xml": ("en", "it", 195),
    "glossaries/po/gnucash-glossary.es.po": ("en", "es", 158),
    "glossaries/po/gnucash-glossary.fr.po": ("en", "fr", 185),
    "glossaries/tbx/v2-byu-basic_sample.tbx": ("en", "fr", 7),
    "glossaries/tbx/v2-ltac-unknown-dialect.en-fr.tbx": ("en", "fr", 6),
    "glossaries/tbx/v2-slicer-weblate.en-fr.tbx": ("en", "fr", 150),
    "glossaries/tbx/v3-ltac-basic_good.tbx": ("en", "es", 55),
    "glossaries/tbx/v3-ltac-min_good.tbx": ("en", "es", 55),
    "glossaries/tmx/compliance-ImportTest2A.tmx": ("en", "fr", 7),
    "glossaries/tmx/omegat.en-eu.tmx": ("en", "eu", 2021),
    "glossaries/tsv/omegat-utf16le.txt": ("en", "fr", 2),
    "glossaries/tsv/omegat.en-fr.txt": ("en", "fr", 55),
    "glossaries/tsv/omegat.en-ru.txt": ("en", "ru", 11),
    "glossaries/xliff/v1.2-symfony.en-fr.xlf": ("en", "fr", 116),
    "glossaries/xliff/v2-oasis-everything-core.xlf": ("en", "fr", 2),
    "glossaries/xliff/v2-oasis-withGlossary.xlf": ("en", "fr", 1),
    "glossaries/xlsx/caal.ru-en.xlsx": ("ru", "en", 447),
    "glossaries/xlsx/engineering-multilingual.xlsx": ("en", "fr", 822),
    "tico19/terminologies/f_en-es_XX.csv": ("en", "es", 306),
    "tico19/terminologies/f_en-fr_XX.csv": ("en", "fr", 306),
    "tico19/terminologies/f_en-ru_RU.csv": ("en", "ru", 306),
    "tico19/terminologies/f_en-zh_CN.csv": ("en", "zh", 306),
    "tico19/terminologies/f_en-zh_TW.csv": ("en", "zh", 306),
    "tico19/terminologies/g_en_es-419.csv": ("en", "es", 326),
    "tico19/terminologies/g_en_eu.csv": ("en", "eu", 317),
    "tico19/terminologies/g_en_fr-FR.csv": ("en", "fr", 326),
    "tico19/terminologies/g_en_ru.csv": ("en", "ru", 317),
    "tico19/terminologies/g_en_zh-CN.csv": ("en", "zh", 326),
}


@pytest.mark.parametrize("name", PUBLIC_FILES)
def test_public_glossary_opens_with_its_languages_alone(shared_data, name):
    source, target, entries = PUBLIC_FILES[name]
    assert len(Glossary.load(shared_data / name, source, target)) == entries
