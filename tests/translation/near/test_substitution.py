import pytest

from raytm import Translator
from raytm.engines.engine import Candidate, Engine
from raytm.memory.memory import Memory
from raytm.segments.results import NearMatch
from raytm.segments.segment import Segment
from raytm.segments.units import Unit

TERMS = {
    "fr": {"fever": "fièvre", "fatigue": "fatigue", "headache": "mal de tête", "anaemia": "anémie"},
    "zh": {"fever": "发热", "cough": "咳嗽"},
}


class Refusing(Engine):
    def translate(self, segments, strategy):
        return [[Candidate("?")] for _ in segments]


def translate(target, old, translation, new):
    memory = Memory([(old, translation)])
    glossary = TERMS.get(target, {})
    return Translator(Refusing(), glossary, source="en", target=target, memory=memory).translate(
        new
    )


@pytest.mark.parametrize(
    "case",
    [
        "fr | Take 5 mg now. | Prenez 5 mg. | Take 50 mg now. | Prenez 50 mg.",
        "fr | Take 2.5 mg. | Prenez 2,5 mg. | Take 7.25 mg. | Prenez 7,25 mg.",
        "de | Use version 1.2. | Version 1.2 nutzen. | Use version 1.3. | Version 1.3 nutzen.",
        "fr | From 3 to 8 days | De 3 à 8 jours | From 8 to 3 days | De 8 à 3 jours",
        "ja | Page 3 of 8 | 8ページ中3ページ | Page 4 of 9 | 9ページ中4ページ",
        "ru | Wait 5 days. | Подождите 5 дней. | Wait 7 days. | Подождите 7 дней.",
        "fr | Delete {file} now? | Supprimer {file} ? | Delete {name} now? | Supprimer {name} ?",
        "fr | Then press F1. | Appuyez sur F1. | Then press F12. | Appuyez sur F12.",
        "de | Cool Velmora. | Velmora kühlen. | Cool Zantrix. | Zantrix kühlen.",
        "fr | File name | Nom du fichier | File name: | Nom du fichier\xa0:",
        "zh | Open the file. | 打开文件。 | Open the file: | 打开文件：",
        "fr | Page Style | Style de page | PAGE STYLE | STYLE DE PAGE",
        "fr | Report the fever. | Signalez la fièvre. | Report the fatigue. | Signalez la fatigue.",
        "zh | Report the fever. | 请报告发热。 | Report the cough. | 请报告咳嗽。",
        "fr | Take 5 mg now. | Prenez 5 mg. | Take <b>6</b> mg now. | Prenez <b>6</b> mg.",
    ],
)
def test_a_small_change_needs_no_model(case):
    target, old, translation, new, expected = case.split(" | ")
    result = translate(target, old, translation, new)
    assert (result.text, result.origin) == (expected, None)
    assert [match.use for match in result.matches] == ["substituted"]
    assert not any(flag.is_fault for flag in result.flags)


@pytest.mark.parametrize(
    "case",
    [
        "ru | Wait 5 days. | Подождите 5 дней. | Wait 3 days.",
        "fr | Add 2.5 litres. | Ajoutez 2,5 litres. | Add 1.5 litres.",
        "fr | Take 2 tablets. | Prenez deux cachets. | Take 3 tablets.",
        "fr | Take 2 every 2 hours. | Toutes les 2 heures, prenez-en 2. | Take 2 every 4 hours.",
        "fr | It costs 5 euros. | Il coûte 5 euros. | It costs 1,200 euros.",
        "fr | Come at 12 pm. | Venez à 12 h. | Come at 3 pm.",
        "de | Walk 5 miles. | Gehen Sie 5 Meilen (8 km). | Walk 9 miles.",
        "hu | See page 2 now. | Lásd a 2. oldalt. | See page 5 now.",
        "tr | Go to page 2 now. | Şimdi sayfa 2'ye gidin. | Go to page 3 now.",
        "fr | Fly to Paris now. | Partez pour Paris. | Fly to London now.",
        "fr | Doses of Velmora vary. | Les doses de Velmora varient. | Doses of Orlexa vary.",
        "fr | Report the fever. | Signalez la fièvre. | Report the headache.",
        "fr | Report the fever. | Signalez la fièvre. | Report the anaemia.",
        "fr | You are ready. | Vous êtes prêt. | You are ready?",
        "fr | Take 5 mg daily. | Prenez 5 mg par jour. | Take 5 g daily.",
        "fr | Take 5 mg daily. | Prenez 5 mg par jour. | Take 5 mg weekly.",
        "fr | Take 5 mg for 3 days. | Prenez 50 mg pendant 3 jours. | Take 5 mg for 4 days.",
        "fr | PAGE STYLE | STYLE DE PAGE | Page style",
    ],
)
def test_what_rules_could_get_wrong_goes_to_the_engine(case):
    target, old, translation, new = case.split(" | ")
    result = translate(target, old, translation, new)
    assert result.text == "?"
    assert [(match.target, match.use) for match in result.matches] == [(translation, "unused")]


def test_a_units_earlier_translation_is_its_match_before_the_memorys():
    memory = Memory([("Take 6 mg daily.", "6 mg par jour.")])
    unit = Unit("a", Segment("Take 7 mg daily."), earlier=("Take 5 mg daily.", "Prenez 5 mg/jour."))
    for each in memory, None:
        result = Translator(Refusing(), source="en", target="fr", memory=each).translate(unit)
        assert result.text == "Prenez 7 mg/jour."
        assert result.matches == [NearMatch(*unit.earlier, 99, "substituted")]
