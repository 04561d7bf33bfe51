import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raytm.checks.quantities.flags import quantity_flags
from raytm.languages.language import Language


def flags(tags, source, translation):
    return quantity_flags(source, translation, tuple(map(Language.of, tags.split())))


def rows(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


AGREEING = """
en fr | Give 0.125 mg. | Donnez 0,125 mg.
en fr | 1,000 1,000 and 1,000 or 1,000 | 1 000, 1.000, 1\u202f000 ou 1000
en fr | 1,234,567.5 | 1 234 567,50
en de | 1,200 mL and 1.500 mg | 1.200 ml und 1,5 mg
en es-MX | 1,200 mL | 1,200 mL
en zh | 102 or 0.5 | １０２或０．５
en ar | 25 mg | ٢٥ ملغ
en fr | p < .05 | p < 0,05
en fr | 10⁶ per m2 | 10^6 par m²
en fr | 1½ tablets | 1,5 comprimé
en fr | 5-10 days of COVID-19 at -20 °C | COVID 19 : 5 à 10 jours à −20 °C
en de | on 03/12/2020 | 12.03.2020
en fr | on day 5, 100 mg | au jour 5 100 mg
en fr | 2 tablets for 10 days | pendant 10 jours, 2 comprimés
en fr | 3 days | trois jours
en fr | twice in the 20th century | 2 fois au XXe siècle
en de | a 3-day course | eine dreitägige Kur
en ru | in 2 days | в течение двух дней
en zh | March 5, 2020 | 2020年3月5日
en zh | $1.5 million | 150万美元
en ja | 15,000 yen | 1万5千円
en es | 3 billion | 3.000 millones
en fr | $5bn | 5 milliards de dollars
en zh | 5 to 10 million | 500万至1000万
en fr | the 1990s | les années 90
en fr | 5 miles | 8 km
en fr | 5 miles (8 km) | 8 kilomètres
en de | 100 °F | 38 °C
en fr | 1000 mg | 1 g
en fr | 5 mg/kg/day | 5 mg/kg par jour
en tr | 25% | %25
en fr | < 40 kg | moins de 40 kg
en fr | no more than 5 mg | au plus 5 mg
en zh | over 65 years old | 65岁以上
en de | 10:30 PM | 22.30 Uhr
en fr | 10:30 PM | 22 h 30
en fr | 10:30 PM | 10h30 du soir
en fi | 10.30 p.m. | klo 22.30
en ja | 10:30 PM | 午後10時30分
en ru | 9 a.m. to 5 p.m. | с 9:00 до 17:00
en fr | 12,34,567 | 1 234 567
en fr | -5 °C | moins 5 °C
en fr | -$5 | -5 $
en fr | 1/2 tablet | ½ comprimé
en fr | 2.5m people and 10k users | 2,5 millions de gens et 10 000 usagers
en fr | 30 seconds or 20s | 30 s ou 20 s
en fr | two weeks | quinze jours
en fr | 5 miles and 5,000 feet | 5 milles et 5 mille pieds
en fr | 12 AM | 0 h
en zh | COVID-19 spreads | 新冠肺炎传播
und und | 1,000 and 0.5 | 1.000 et 0,5
en sw | 5 mg every 8 hours | miligramu 5 kila saa 8
"""
CHANGED = """
en fr | 0.125 mg | 125 mg | numbers changed: 0.125 mg; 125 mg
en fr | 1.5 | 15 | numbers changed: 1.5; 15
en fr | 10⁶ | 106 | numbers changed: 10⁶; 106
en fr | 10⁻³ | 10³ | numbers changed: 10⁻³; 10³
en fr | 1,000 | 1 | numbers changed: 1,000; 1
en fr | take .5 | 5 | numbers changed: .5; 5
en fr | at -20 | à 20 | numbers changed: -20; 20
en fr | ½ of it | cela | numbers changed: ½
en fr | 2 now and 2 later | 2 maintenant | numbers changed: 2
en fr | two | 3 | numbers changed: 3
en fr | 3 days | quatre jours | numbers changed: 3 days
en fr | vitamin B12 | vitamine B6 | numbers changed: 12; 6
en fr | 1.500 mg | 1500 mg | numbers changed: 1.500 mg; 1500 mg
en fr | 1,200 mL | 1,200 mL | numbers changed: 1,200 mL (in en, 1200); 1,200 mL (in fr, 1.2)
en fr | 5 billion | 5 billions | numbers changed: 5 billion; 5 billions
en fr | 150 lb | 75 kg | numbers changed: 150 lb; 75 kg
en fr | every 8 hours | toutes les 20 heures | numbers changed: 8 hours; 20 heures
en fr | 10:30 | 10h15 | numbers changed: 30; 15
en fr | It is 5 miles away. | C'est à 5 kilomètres. | the unit changed: 5 miles → 5 kilomètres
en fr | 5 mg | 5 | the unit changed: 5 mg → 5
en fr | 5 mg/kg | 5 mg | the unit changed: 5 mg/kg → 5 mg
en fr | 5 mg a day | 5 mg par semaine | the unit changed: 5 mg a day → 5 mg par semaine
en fr | 5 mg | cinq grammes | the unit changed: 5 mg → cinq grammes
en fr | aged 14 | âgée de 14 mois | the unit changed: 14 → 14 mois
en fr | $20 | 20 € | the unit changed: $20 → 20 €
en de | 38 °C | 38 °F | the unit changed: 38 °C → 38 °F
und und | 5 mg | 5 g | the unit changed: 5 mg → 5 g
en fr | < 40 kg | > 40 kg | the comparison changed: < 40 kg → > 40 kg
en fr | ≤ 40 | < 40 | the comparison changed: ≤ 40 → < 40
en fr | if < 40 kg | si 40 kg | the comparison changed: < 40 kg → 40 kg
en de | at least 3 | höchstens 3 | the comparison changed: at least 3 → höchstens 3
en ja | under 18 | 18以上 | the comparison changed: under 18 → 18以上
en fr | two tablets | trois comprimés | numbers changed: two tablets; trois comprimés
en fr | five miles | cinq kilomètres | the unit changed: five miles → cinq kilomètres
en fr | 3 times a day | 3 fois par an | the unit changed: 3 times a day → 3 fois par an
en fr | 120/80 mmHg | 80/120 mmHg | the order changed: 120/80 mmHg
en fr | 10:30 PM | 10h30 | the time changed: 10:30 PM → 10h30
en de | 10:30 AM | 22.30 Uhr | the time changed: 10:30 AM → 22.30 Uhr
en fr | 10 AM | 10 heures du soir | the time changed: 10 AM → 10 heures
"""
DOSES = """
fr | 5 mg toutes les 8 heures | 5 mg toutes les 8 minutes
es | 5 mg cada 8 horas | 5 mg cada 8 días
pt | 5 mg a cada 8 horas | 5 gramas a cada 8 horas
it | 5 mg ogni 8 ore | 5 mg ogni 8 minuti
de | 5 mg alle 8 Stunden | 5 mg alle 8 Tage
nl | 5 mg om de 8 uur | 5 mg om de 8 minuten
sv | 5 mg med 8 timmars mellanrum | 5 mg med 8 minuters mellanrum
da | 5 mg med 8 timers mellemrum | 5 mg med 8 dages mellemrum
ru | 5 мг каждые 8 часов | 5 г каждые 8 часов
uk | 5 мг кожні 8 годин | 5 мг кожні 8 хвилин
pl | 5 mg co 8 godzin | 5 mg co 8 dni
cs | 5 mg každých 8 hodin | 5 mg každých 8 minut
fi | 5 mg 8 tunnin välein | 5 mg 8 minuutin välein
hu | 5 mg 8 óránként | 5 mg 8 percenként
tr | 8 saatte bir 5 mg | 8 dakikada bir 5 mg
eu | 5 mg 8 orduro | 5 mg 8 minuturo
ar | 5 ملغ كل 8 ساعات | 5 ملغ كل 8 دقائق
ko | 8시간마다 5mg을 | 8분마다 5mg을
ja | 8時間ごとに5mgを | 8分ごとに5mgを
zh | 每8小时5毫克 | 每8小时5克
"""


@pytest.mark.parametrize(("tags", "source", "translation"), rows(AGREEING))
def test_the_same_quantities_agree_in_any_spelling(tags, source, translation):
    assert flags(tags, source, translation) == []
    assert flags(" ".join(reversed(tags.split())), translation, source) == []


@pytest.mark.parametrize(("tags", "source", "translation", "message"), rows(CHANGED))
def test_a_change_is_a_fault_that_is_named_as_written(tags, source, translation, message):
    (flag,) = flags(tags, source, translation)
    kind = "number" if message.startswith("numbers") else "quantity"
    assert (flag.kind, flag.message, flag.is_fault) == (kind, message, True)


@pytest.mark.parametrize(("tag", "right", "wrong"), rows(DOSES))
def test_units_are_read_in_every_language(tag, right, wrong):
    source = "5 mg every 8 hours"
    assert flags(f"en {tag}", source, right) == flags(f"{tag} en", right, source) == []
    assert [flag.kind for flag in flags(f"en {tag}", source, wrong)] == ["quantity"]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("5 mg every 8 hours", "5 g toutes les 8 minutes"),
        ("2 tablets for 10 days", "10 comprimés pendant 2 jours"),
    ],
)
def test_each_changed_unit_has_its_flag(source, translation):
    assert [flag.kind for flag in flags("en fr", source, translation)] == ["quantity"] * 2


def test_a_unit_may_not_move_to_another_number():
    assert flags("en fr", "2 sachets for 10 days", "10 sachets pendant 2 jours")


PIECES = [*"0159.,:-^ /<%$½²⁻₂万點İ", "9" * 40, "000", " mg", " pm", " million", "h", "two", "°F"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, st.sampled_from(["en", "zh", "und"]))
def test_any_text_is_read_and_agrees_with_itself(text, other, tag):
    assert all(flag.is_fault for flag in flags(f"en {tag}", text, other))
    assert flags(f"{tag} {tag}", text, text) == []
