import pytest

import raytm
from raytm import Glossary
from raytm.core.errors import InputError


def found(glossary, text):
    return [(text[m.start : m.end], *m.entry.targets) for m in glossary.match(text)]


def faults(source, translation, glossary):
    [checked] = raytm.check([source], [translation], "en", "fr", glossary)
    return [flag.kind for flag in checked.flags if flag.is_fault]


@pytest.mark.parametrize(
    ("name", "text", "written"),
    [
        ("Teams", "Our teams meet in Teams.", ["Teams"]),
        ("Teams", "Call me on TEAMS today.", ["TEAMS"]),
        ("Dark Mode", "Dark mode is a dark mode, not Dark Mode.", ["Dark Mode"]),
        ("SMART", "Smart people set SMART goals.", ["SMART"]),
        ("kubectl", "Kubectl is here, with no kubectls.", ["Kubectl"]),
        ("COVID-19", "It is Covid-19.", ["Covid-19"]),
        ("YouTube", "See Youtube.", ["Youtube"]),
    ],
)
def test_a_name_does_not_match_the_word_that_it_would_be_in_lower_case(name, text, written):
    assert found(Glossary({name: name}, "en", "fr"), text) == [(each, name) for each in written]


def test_a_name_that_is_said_to_take_any_capitals_does(glossary_of):
    glossary = glossary_of("en,fr,case sensitive\nTeams,Teams,no\n")
    assert found(glossary, "Open teams.") == [("teams", "Teams")]


def test_a_heading_in_capitals_keeps_a_name_and_only_warns_of_one_that_may_be_a_word():
    glossary = {"Teams": "Teams", "Doliprane": "Doliprane", "Visual Studio": "Visual Studio"}
    [checked] = raytm.check(["OUR TEAMS"], ["NOS ÉQUIPES"], "en", "fr", glossary)
    assert [(flag.kind, flag.is_fault) for flag in checked.flags] == [("glossary", False)]
    assert faults("TAKE DOLIPRANE", "PRENEZ DU PARACÉTAMOL", glossary) == ["term"]
    assert faults("OPEN VISUAL STUDIO", "OUVREZ LE STUDIO VISUEL", glossary) == ["term"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Apple,Apple\napple,pomme\n"],
        ["apple,pomme\nApple,,DNT\n"],
        ["apple,pomme\n", "Apple\n"],
        ["Apple\n", "apple,pomme\n"],
    ],
)
def test_a_name_and_its_lower_case_word_are_two_entries(glossary_of, texts):
    assert found(glossary_of(*texts), "Apple sells no apples.") == [
        ("Apple", "Apple"),
        ("apples", "pomme"),
    ]


def test_a_later_file_still_replaces_a_name_in_its_place(glossary_of):
    glossary = glossary_of("Apple,Pomme\nflu,grippe\n", "Apple,Apple\n")
    assert [entry.targets for entry in glossary] == [("Apple",), ("grippe",)]


@pytest.mark.parametrize("copy", [lambda g: g, lambda g: Glossary.from_json(g.to_json())])
def test_a_word_of_both_languages_inflects_unless_its_status_forbids_that(glossary_of, copy):
    words = "patient", "document", "raytm", "kubectl", "curl", ".net"
    glossary = copy(glossary_of("".join(f"{w},{w}\n" for w in words) + "python,,DNT\n"))
    assert [entry.source for entry in glossary if not entry.verbatim] == ["patient", "document"]
    assert faults("The patient is pregnant.", "La patiente est enceinte.", glossary) == []
    assert faults("Document list", "Liste de documents", glossary) == []
    assert faults("Read the documents.", "Lisez les papiers.", glossary) == ["term"]
    assert faults("Run python now.", "Lancez les pythons.", glossary) == ["term"]
    assert faults("Run kubectl now.", "Lancez les kubectls.", glossary) == ["term"]
    assert list(Glossary(list(glossary), "en", "fr")) == list(glossary)


def test_a_word_of_both_languages_is_stored_as_it_always_was():
    glossary = Glossary({"patient": "patient"}, "en", "fr")
    assert not glossary.entries[0].verbatim
    assert glossary.to_json().endswith('[{"source": "patient", "targets": ["patient"]}]}')


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("txt", "Slack\n\nVisual Studio\nkubectl\n"),
        ("txt", "# Our products\nSlack\nVisual Studio\nkubectl"),
        ("csv", "Slack,\nVisual Studio,\nkubectl,\n"),
        ("csv", "term\nSlack\nVisual Studio\nkubectl\n"),
        ("csv", "English\nSlack\nVisual Studio\nkubectl\n"),
        ("csv", "Product names\nSlack\nVisual Studio\nkubectl\n"),
        ("csv", "Do not translate\nSlack\nVisual Studio\nkubectl\n"),
        ("csv", "term,status\nSlack,DNT\nVisual Studio,do not translate\nkubectl,DNT\n"),
        ("csv", "term,status,owner\nSlack,DNT,Ann\nVisual Studio,DNT,\nkubectl,DNT,Bo\n"),
        ("csv", "sep=,\nSlack\nVisual Studio\nkubectl\n"),
        ("csv", "Brand;Status\nSlack;DNT\nVisual Studio;DNT\nkubectl;DNT\n"),
        ("csv", "Name,Translate\nSlack,no\nVisual Studio,no\nkubectl,no\n"),
        ("csv", "en,fr\nSlack,DNT\nVisual Studio,Do not translate\nkubectl,(DNT)\n"),
        ("tsv", "Slack\tDNT\nVisual Studio\tDNT\nkubectl\tDNT\n"),
    ],
)
def test_a_list_of_names_gives_terms_that_stay(glossary_of, suffix, text):
    assert [(e.source, e.verbatim) for e in glossary_of(text, suffix=suffix)] == [
        ("Slack", True),
        ("Visual Studio", True),
        ("kubectl", True),
    ]


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("txt", "Fever,Fièvre\nCough,Toux\n", "line 1 looks like a pair"),
        ("txt", "Fever = Fièvre\nCough - Toux\n", "line 1 looks like a pair"),
        ("txt", "fever\ndry cough\nAIDS\n", "line 1 is one of many that look like no name"),
        ("txt", "fever fièvre\ncough toux\n", "look like no name"),
        ("txt", "Blacklist\nMail\n", "line 1: a list under 'Blacklist'"),
        ("csv", "French\nFièvre\n", "nothing from en to fr"),
        ("csv", "Slack\nTeams\nAcme, Inc.\n", "line 3: most rows have one cell"),
        ("csv", "Name,Notes\nSlack,a chat tool\n", "has no column for fr"),
        ("csv", "term,status,owner\nSlack,DNT,Ann\nfever,approved,Bo\n", "has no column for fr"),
        ("csv", "term,definition\nfever,a high temperature\n", "has no column for fr"),
    ],
)
def test_another_kind_of_list_is_not_taken_for_names(glossary_of, suffix, text, message):
    with pytest.raises(InputError, match=message):
        glossary_of(text, suffix=suffix)


def test_a_heading_vouches_for_names_that_look_like_words(glossary_of):
    glossary = glossary_of("do not translate\ncurl\npython\nAcme, Inc.\n", suffix="txt")
    assert [e.source for e in glossary if e.verbatim] == ["curl", "python", "Acme, Inc."]


def test_a_table_that_starts_with_many_untranslated_rows_is_no_list_of_names(glossary_of):
    text = "".join(f"Term{n}\n" for n in range(150)) + "flu\tgrippe\n"
    assert [entry.source for entry in glossary_of(text, suffix="tsv")] == ["flu"]


def test_words_that_only_look_like_a_status_are_translations(glossary_of):
    text = "état,status\ngrippe,flu\nne pas traduire,do not translate\nSlack,do not translate\n"
    glossary = glossary_of(text, source="fr", target="en")
    assert [e.targets for e in glossary] == [
        ("status",),
        ("flu",),
        ("do not translate",),
        ("Slack",),
    ]
