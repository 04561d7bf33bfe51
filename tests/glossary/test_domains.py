import pickle

import pytest

import raytm
from raytm import Glossary
from raytm.core.errors import InputError

TABLE = """en,fr,domain,status
discharge,décharge,,
discharge,sortie,Medicine,
discharge,écoulement,Medicine > Wounds,preferred
discharge,libération,Law,
key,touche,Software; Music,
fever,fièvre,General,
fever,température,,forbidden
fever,pyrexie,medicine,
fever,fièvre,Software,forbidden
fever,chaleur,,
"""
TBX = """<martif><text><body>
<termEntry><descrip type="subjectField">Medicine</descrip>
<langSet xml:lang="en"><tig><term>discharge</term></tig></langSet>
<langSet xml:lang="fr"><tig><term>sortie</term></tig></langSet></termEntry>
<termEntry><descripGrp><descrip type="subjectField">Law</descrip></descripGrp>
<langSet xml:lang="en"><tig><term>discharge</term></tig></langSet>
<langSet xml:lang="fr"><tig><term>libération</term></tig></langSet></termEntry>
</body></text></martif>"""
MULTITERM = """<mtf>
<conceptGrp><descripGrp><descrip type="Subject">Medicine</descrip></descripGrp>
<languageGrp><language lang="EN" type="English"/><termGrp><term>discharge</term></termGrp>
</languageGrp><languageGrp><language lang="FR" type="French"/>
<termGrp><term>sortie</term></termGrp>
<termGrp><term>libération</term><descripGrp><descrip type="Domain">Law</descrip></descripGrp>
</termGrp></languageGrp></conceptGrp></mtf>"""


def targets(glossary):
    return {entry.source: entry.targets for entry in glossary}


def test_without_a_domain_the_column_changes_no_entry(glossary_of):
    bare = glossary_of(TABLE.replace("domain", "note"))
    assert glossary_of(TABLE).to_json(wording_only=True) == bare.to_json()


@pytest.mark.parametrize(
    ("domain", "discharge", "key"),
    [
        ("LAW", ("libération",), None),
        ("medicine", ("écoulement", "sortie"), None),
        ("wounds", ("écoulement",), None),
        ("Medicine > Wounds", ("écoulement",), None),
        ("music", ("décharge",), ("touche",)),
        (["law", "music"], ("libération",), ("touche",)),
        (["law", "wounds"], ("écoulement", "libération"), None),
        ("general", ("décharge",), None),
    ],
)
def test_a_domain_outranks_general_entries_and_drops_other_domains(
    glossary_of, domain, discharge, key
):
    whole = glossary_of(TABLE)
    stored, sent = Glossary.from_json(whole.to_json()), pickle.loads(pickle.dumps(whole))
    for glossary in glossary_of(TABLE, domain=domain), stored.within(domain), sent.within(domain):
        assert (targets(glossary)["discharge"], targets(glossary).get("key")) == (discharge, key)


def test_bans_hold_beside_a_domains_targets_and_targets_beside_its_bans(glossary_of):
    def fever(domain):
        [match] = glossary_of(TABLE, domain=domain).match("a fever")
        return match.entry.targets, match.entry.forbidden

    assert fever("law") == (("fièvre", "chaleur"), ("température",))
    assert fever("medicine") == (("pyrexie",), ("température",))
    assert fever("software") == (("chaleur",), ("température", "fièvre"))


def test_a_later_file_replaces_only_the_entries_of_its_own_domains(glossary_of):
    later = "en,fr,subject\ndischarge,congé,medicine\nkey,clé,law\n"
    files = "key,clef\n", TABLE, later, "discharge,rejet\n"
    medical, musical = (targets(glossary_of(*files, domain=d)) for d in ("medicine", "music"))
    assert (medical["discharge"], medical["key"]) == (("congé",), ("clef",))
    assert (musical["discharge"], musical["key"]) == (("rejet",), ("touche",))


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("tbx", TBX),
        ("xml", MULTITERM),
        ("csv", "en,fr,Subject field\ndischarge,sortie,medicine\ndischarge,libération,law\n"),
        ("csv", "Term,Terme,Domain\ndischarge,sortie,medicine\ndischarge,libération,law\n"),
        ("csv", "Entry_Subject,English,French\nx,discharge,sortie\nlaw,discharge,libération\n"),
        (
            "csv",
            "E_ID|E_DOMAINS|L_CODE|T_TERM\n1|health|en|discharge\n1|health|fr|sortie\n"
            "2|LAW;finance|en|discharge\n2|LAW;finance|fr|libération\n",
        ),
    ],
)
def test_each_tools_field_is_a_domain(glossary_of, suffix, text):
    assert targets(glossary_of(text, suffix=suffix)) == {"discharge": ("sortie", "libération")}
    assert targets(glossary_of(text, suffix=suffix, domain="law")) == {"discharge": ("libération",)}


def test_a_blacklist_and_a_phrase_that_is_no_term_may_have_a_domain(glossary_of):
    text = "en,fr,status,domain\nview,vue,,\nview,,not a term,law\n,mail,forbidden,law\nx,y,,it\n"
    legal, other = (glossary_of(text, domain=name) for name in ("law", "it"))
    assert (legal.blacklist, legal.match("a view")[0].entry.is_no_term) == (("mail",), True)
    assert (other.blacklist, other.match("a view")[0].entry.targets) == ((), ("vue",))


@pytest.mark.parametrize("name", ["medical", ""])
def test_an_unknown_domain_is_an_error_that_lists_the_known_ones(glossary_of, name):
    with pytest.raises(InputError, match="are: law, medicine, music, software, wounds"):
        glossary_of(TABLE, domain=name)
    with pytest.raises(InputError, match="the glossary has no domains"):
        glossary_of("flu,grippe\n", domain=name)


def test_check_and_the_translator_take_a_domain(glossary_of):
    glossary = glossary_of(TABLE)
    [checked] = raytm.check(["The discharge."], ["La sortie."], "en", "fr", glossary, domain="law")
    assert [flag.kind for flag in checked.flags] == ["term"]
    translator = raytm.Translator({"copy": True, "from": "en", "to": "fr"}, glossary, domain="law")

    def asked(**options):
        return translator.translate("The discharge.", terms="off", **options).terms[0].targets

    assert asked() == asked(glossary=glossary_of(TABLE)) == ["libération"]
    assert asked(glossary={"discharge": "rejet"}) == ["rejet"]
    translator.glossary = glossary_of(TABLE.replace("libération", "quitus"))
    assert asked() == ["quitus"]
