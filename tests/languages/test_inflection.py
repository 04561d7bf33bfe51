import pytest

from raytm.glossary.matching import find_forms
from raytm.languages.language import Language

FORMS = {
    "en": """mask:masks virus:viruses antibody:antibodies diagnosis:diagnoses child:children
        bacterium:bacteria vertebra:vertebrae rash:rashes woman:women index:indices case:cases""",
    "fr": """masque:masques hôpital:hôpitaux réseau:réseaux œil:yeux viral:virales
        contagieux:contagieuse infecté:infectées donnée:données""",
    "es": """vacuna:vacunas infección:infecciones hospital:hospitales examen:exámenes luz:luces
        infectado:infectadas país:países pulmón:pulmones mes:meses""",
    "ru": """вирус:вирусами кашель:кашля маска:масок инфекция:инфекцией лёгкие:легких
        сухой:сухого заболевание:заболеваний желудок:желудке симптомы:симптомов ребёнок:детей
        случай:случаев врач:врачей болезнь:болезнью вирусная:вирусную""",
    "eu": """fitxategi:fitxategiaren taula:tauletan sukar:sukarra dokumentua:dokumentuko
        bolumen:bolumenetik datuak:datuen html:htmlko""",
}
OTHER_WORDS = {
    "en": "organ:organisation new:news a:as hi:his bas:bass car:cares plan:planes aids:aid",
    "fr": "port:porte foi:fois moi:mois capital:capitale organe:organisation",
    "es": "caso:casa puerto:puerta partido:partida ante:antes órgano:organización",
    "ru": "орган:организация вирус:вирусный статья:стать среда:среди вес:весь",
    "eu": "let:letra et:eta orri:orrialde",
    "de": "rat:Apparat organ:Organisation druck:Drucker",
}


def cases(table):
    return [(tag, *pair.split(":")) for tag, pairs in table.items() for pair in pairs.split()]


@pytest.mark.parametrize(("tag", "listed", "word"), cases(FORMS))
def test_an_inflected_word_leads_to_its_dictionary_form(tag, listed, word):
    language = Language.of(tag)
    assert language.fold(listed) in language.readings(word)


@pytest.mark.parametrize(("tag", "listed", "word"), cases(OTHER_WORDS))
def test_a_word_does_not_lead_to_another_that_looks_like_it(tag, listed, word):
    assert not find_forms([listed], word, Language.of(tag))
