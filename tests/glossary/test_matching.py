import pickle
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raytm.formats.grammar import Grammar
from raytm.glossary.entries import Entry, Found
from raytm.glossary.matching import Matcher, find_forms, find_targets, is_case_sensitive
from raytm.languages.language import Language

EN, FR, DE, RU, EU, ZH = map(Language.of, ["en", "fr", "de", "ru", "eu", "zh"])


def matcher(terms, language=EN):
    entries = [Entry(term, ("?",)) if isinstance(term, str) else term for term in terms]
    return Matcher(entries, language, FR)


def matched(terms, text, language=EN):
    return [text[match.start : match.end] for match in matcher(terms, language).match(text)]


def chosen(terms, text):
    return [match.entry.source for match in matcher(terms).match(text)]


def test_longer_term_wins_over_the_term_inside_it():
    assert matched(["cough", "dry cough"], "A dry cough, a cough.") == ["dry cough", "cough"]


def test_a_failed_long_match_does_not_hide_a_short_one():
    terms = ["chronic kidney disease stage", "kidney disease"]
    assert matched(terms, "chronic kidney disease") == ["kidney disease"]
    long = Entry("red Cross", ("?",), case_sensitive=True)
    assert matched([long, "red"], "a red cross") == ["red"]


def test_a_term_inside_a_word_does_not_match():
    assert matched(["flu"], "fluid flu\u00adid influx flu2 flu\u0301") == []
    assert matched(["flu"], "(flu) anti-flu _flu flu¹") == ["flu"] * 4


def test_capitals_do_not_hide_a_term():
    assert matched(["dry cough"], "DRY COUGH. Dry cough") == ["DRY COUGH", "Dry cough"]
    assert matched(["Fever", "COVID-19"], "fever in Covid-19") == ["fever", "Covid-19"]


def test_case_is_the_meaning_of_an_acronym():
    assert matched(["WHO"], "Who is the man who left the WHO?") == ["WHO"]
    assert matched(["AIDS"], "aid and hearing aids") == []
    assert matched(["aid", "SAR"], "AIDS and SARS") == []
    assert matched(["ICU"], "two ICUs") == ["ICUs"]
    assert matched(["WHO report"], "she who reports on WHO Reports") == ["WHO Reports"]


def test_an_entry_overrides_the_guess_about_case():
    assert not is_case_sensitive(Entry("WHO", ("OMS",), case_sensitive=False))
    assert matched([Entry("Bill", ("?",), case_sensitive=True)], "bill BILL Bill") == ["Bill"]


def test_the_entry_spelt_as_the_text_wins():
    assert chosen(["who", "WHO"], "WHO who Who") == ["WHO", "who", "who"]
    assert chosen(["glass", "glasses"], "Glasses") == ["glasses"]


@pytest.mark.parametrize(
    ("term", "written"),
    [
        ("istanbul", "İstanbul"),
        ("Strasse", "Straße"),
        ("fièvre", "fie\u0300vre"),
        ("fie\u0300vre", "fièvre"),
        ("dry cough", "dry\u00a0 \tcough"),
        ("Crohn's disease", "Crohn’s disease"),
        ("COVID-19", "COVID\u201119"),
        ("vaccine", "vac\u00adcine"),
        ("follow up", "follow-up"),
        ("follow-up", "follow up"),
        ("COVID-19", "ＣＯＶＩＤ－１９"),
    ],
)
def test_offsets_are_into_the_original_text_however_it_is_spelt(term, written):
    assert matched([term], f" İß e\u0301  {written}  !") == [written]


def test_chinese_matches_without_spaces_in_either_script():
    assert matched(["疫苗"], "新冠疫苗接种", ZH) == ["疫苗"]
    assert matched(["疫苗接种", "什么"], "什麼是新冠疫苗接種", ZH) == ["什麼", "疫苗接種"]
    assert matched(["檢測"], "核酸检测", ZH) == ["检测"]


def test_a_space_beside_a_chinese_character_means_nothing():
    assert matched(["mRNA疫苗"], "接种 mRNA 疫苗 后", ZH) == ["mRNA 疫苗"]
    assert matched(["mRNA 疫苗", "RNA"], "接种mRNA疫苗和mRNA", ZH) == ["mRNA疫苗"]


def test_each_word_of_a_phrase_inflects():
    assert find_forms(["сухой кашель"], "При сухом кашле", RU) == [
        Found("сухой кашель", 4, 15, True)
    ]
    assert matched(["toux sèche"], "des toux sèches", FR) == ["toux sèches"]


@pytest.mark.parametrize(
    ("tag", "term", "text", "parts"),
    [
        ("de", "Zelle", "Zell- und Seitenformat der Tabellenzellen", ["Zell", "zellen"]),
        ("de", "Arbeit", "Das Arbeitsblatt", ["Arbeits"]),
        ("de", "Blatt", "Arbeitsblattnamen, Arbeitsblätter", ["blatt", "blätter"]),
        ("de", "Glorp", "Glorpdatei, Systemglorps, Glorpxq", ["Glorp", "glorps"]),
        (
            "de",
            "bedingte Formatierung",
            "der bedingten Formatierungsregel",
            ["bedingten Formatierungs"],
        ),
        ("de", "Pivot-Tabelle", "zwei Pivottabellen", ["Pivottabellen"]),
        ("de", "auswählen", "Wählen Sie die Datei aus. Wählen Sie eine.", ["Wählen"]),
        ("nl", "bestand", "de bestandsnaam", ["bestands"]),
        ("sv", "vaccin", "influensavaccinet", ["vaccinet"]),
        ("fi", "tiedosto", "tekstitiedostossa", ["tiedostossa"]),
    ],
)
def test_a_target_in_a_compound_is_found_as_its_part(tag, term, text, parts):
    found = find_forms([term], text, Language.of(tag))
    assert [(text[f.start : f.end], f.inflected) for f in found] == [(p, True) for p in parts]


def test_two_terms_share_one_compound():
    entries = [Entry("character", ("Zeichen",)), Entry("set", ("Satz",))]
    grounded = Matcher(entries, EN, DE).ground("character set", "Der Zeichensatz")
    assert [(found.start, found.end) for _, found in grounded] == [(4, 11), (11, 15)]


def test_an_exact_target_has_no_ending_compound_or_other_hyphen():
    entry = Entry("cell", ("Zelle", "follow up"), match="exact")
    assert find_targets(entry, "Zellen, Tabellenzelle, follow-up", DE) == []


def test_a_source_compound_is_split_unless_it_is_a_word_of_its_own():
    text = "Impfstoffkühlschrank, Handschuh"
    assert matched(["Impfstoff", "Kühlschrank", "Hand"], text, DE) == ["Impfstoff", "kühlschrank"]


@pytest.mark.parametrize(
    ("target", "language", "part", "matches"),
    [
        ("importieren", DE, None, 2),
        ("Import", DE, None, 1),
        ("importer", FR, None, 2),
        ("fichier", FR, None, 1),
        ("导入", ZH, None, 1),
        ("导入", ZH, "verb", 2),
    ],
)
def test_an_english_verb_form_matches_only_an_entry_that_is_a_verb(target, language, part, matches):
    entry = Entry("import", (target,), grammar=((target, Grammar(part)),))
    assert len(Matcher([entry], EN, language).match("imports while importing")) == matches


def test_an_irregular_form_from_the_termbase_counts_as_its_target():
    entry = Entry("glorp", ("glorpe",), grammar=(("glorpe", Grammar(forms=("glaux",))),))
    assert find_targets(entry, "des glaux", FR) == [Found("glorpe", 4, 9, True)]


def test_a_target_in_the_plural_is_found_in_the_singular_but_a_source_is_not():
    assert find_targets(Entry("axes", ("Achsen",)), "Achse", DE) == [Found("Achsen", 0, 5, True)]
    assert matched(["Achsen"], "Achse", DE) == []


def test_a_basque_suffix_may_follow_a_name_or_a_hyphen():
    assert matched(["COVID-19", "Calc"], "COVID-19aren Calc-en", EU) == ["COVID-19aren", "Calc"]


def test_exact_and_do_not_translate_entries_do_not_inflect():
    terms = [Entry("mask", ("masque",), match="exact"), Entry("Window", ("Window",))]
    assert matched(terms, "masks Windows mask Window") == ["mask", "Window"]


@pytest.mark.parametrize("form", ["C++", ".NET", "%s", "<b>", "{name}", "https://a.org/x?y=1"])
def test_a_form_may_start_or_end_with_punctuation(form):
    found = find_forms([form], f"Use {form}, ({form})", FR, inflected=False, case_sensitive=True)
    assert [term.start for term in found] == [4, 7 + len(form)]


def test_only_an_edge_that_is_a_word_character_needs_a_boundary():
    assert len(find_forms(["<b>", "%s"], "a<b>b x%s %st % s", FR, inflected=False)) == 2


def test_a_target_acronym_may_be_in_lower_case_unless_it_is_short():
    assert find_targets(Entry("AIDS", ("SIDA",)), "le sida", FR) == [Found("SIDA", 3, 7, False)]
    assert find_targets(Entry("OR", ("OU",)), "un ou deux", FR) == []
    assert find_targets(Entry("NASA", ("NASA",)), "la nasa", FR) == []


def test_a_case_sensitive_target_gains_a_capital_only_by_opening_a_sentence():
    entry = Entry("state", ("état",), case_sensitive=True)
    found = find_targets(entry, "État de l'État. État, état", FR)
    assert [(term.form, term.start) for term in found] == [("état", 0), ("état", 16), ("état", 22)]


def test_each_grounded_match_claims_its_own_place():
    entries = [Entry("mask", ("masque",)), Entry("fever", ("fièvre", "température"))]
    grounded = Matcher(entries, EN, FR).ground(
        "fever, mask, masks, mask", "masque, masques, température"
    )
    assert [(match.start, found) for match, found in grounded] == [
        (0, Found("température", 17, 28, False)),
        (7, Found("masque", 0, 6, False)),
        (13, Found("masque", 8, 15, True)),
    ]


def test_a_matcher_can_be_sent_to_a_worker():
    copy = pickle.loads(pickle.dumps(matcher(["dry cough"])))
    assert [(match.start, match.end) for match in copy.match("no dry coughs")] == [(3, 13)]


def test_blank_terms_and_blank_text_match_nothing():
    assert matched(["", " ", "flu"], " " * 100_000) == []
    assert matched(["", " "], "a b") == []


def naive_match(entries, text):
    """Try every entry on every substring. Of this alphabet's words, only `cats` inflects."""

    def inside_word(at):
        return 0 < at < len(text) and text[at - 1].isalpha() and text[at].isalpha()

    def rank(entry, written):
        term, seen = entry.source.lower().split(), written.lower().split()
        if entry.source == written:
            return 0
        if term == seen:
            return 1
        if entry.match == "exact":
            return None
        term, seen = (re.sub(r"(?<=\w)-(?=\w)", " ", " ".join(words)) for words in (term, seen))
        return 1 if term == seen else 2 if inflects(term, seen) else None

    def inflects(term, seen):
        return term == seen.replace("cats", "cat")

    matches, start = [], 0
    while start < len(text):
        fits = [
            (-end, ranked, number)
            for end in range(start + 1, len(text) + 1)
            if not inside_word(start) and not inside_word(end)
            if text[start:end] == text[start:end].strip()
            for number, entry in enumerate(entries)
            if (ranked := rank(entry, text[start:end])) is not None
        ]
        if fits:
            negated_end, _, number = min(fits)
            matches.append((entries[number], start, -negated_end))
        start = matches[-1][2] if fits else start + 1
    return matches


def phrases(words, longest):
    pieces = st.tuples(st.sampled_from(words), st.sampled_from([" ", " ", "  ", "-", "+ ", ""]))
    return st.lists(pieces, min_size=1, max_size=longest).map(lambda p: "".join(sum(p, ())))


@settings(max_examples=300)
@given(
    st.lists(
        st.builds(
            Entry,
            source=phrases(["cat ", "Cat-", "be", "Be", "+"], 3).map(str.strip),
            targets=st.just(("?",)),
            case_sensitive=st.just(False),
            match=st.sampled_from([None, "exact"]),
        ),
        max_size=8,
    ),
    phrases(["cat ", "cats ", "Cats-", "be", "Be", "+"], 10),
)
def test_the_matcher_agrees_with_a_naive_reference(entries, text):
    found = [(match.entry, match.start, match.end) for match in matcher(entries).match(text)]
    assert found == naive_match(entries, text)
