import subprocess
import sys

import pytest

from raytm.glossary.matching import find_forms
from raytm.languages.language import Language

FORMS = {
    "en": """mask:masks virus:viruses antibody:antibodies diagnosis:diagnoses child:children
        bacterium:bacteria vertebra:vertebrae rash:rashes woman:women index:indices case:cases
        import:importing save:saved stop:stopped copy:copied overwrite:overwritten""",
    "fr": """masque:masques hôpital:hôpitaux réseau:réseaux œil:yeux viral:virales genou:genoux
        pneu:pneus contagieux:contagieuse infecté:infectées donnée:données rempli:remplie
        importer:importez insérer:insère définir:définissent ouvrir:ouvert prendre:pris""",
    "es": """vacuna:vacunas infección:infecciones hospital:hospitales examen:exámenes luz:luces
        infectado:infectadas país:países pulmón:pulmones mes:meses automático:automática
        guardar:guárdelo guardar:guardarlos importar:importándola repetir:repiten""",
    "pt": "vacina:vacinas infecção:infecções hospital:hospitais imagem:imagens salvar:salve",
    "it": "vaccino:vaccini riga:righe cartella:cartelle salvare:salvarlo aprire:aperto",
    "de": """Impfstoff:Impfstoffe Vertrag:Verträgen Spritze:Spritzen Gerät:Geräts Haus:Häuser
        Museum:Museen Dosis:Dosen Straße:Straßen bedingt:bedingten importieren:importiert
        einfügen:eingefügt einfügen:einzufügen ausschneiden:ausgeschnittenen Glorp:Glorps""",
    "nl": "vaccin:vaccins kolom:kolommen brief:brieven groot:grote opslaan:opgeslagen",
    "sv": "vaccin:vaccinet fil:filerna spruta:sprutor bok:böcker spara:sparade nyckel:nycklar",
    "da": "vaccine:vaccinerne fil:filen program:programmet bog:bøger gemme:gemt",
    "ru": """вирус:вирусами кашель:кашля маска:масок инфекция:инфекцией лёгкие:легких
        сухой:сухого заболевание:заболеваний желудок:желудке симптомы:симптомов ребёнок:детей
        случай:случаев врач:врачей болезнь:болезнью вирусная:вирусную копировать:копируется
        открыть:открывает выбрать:выбранного""",
    "uk": "вакцина:вакцину файл:файлів маска:масці стіл:столу значення:значень зберігати:зберігає",
    "pl": "szczepionka:szczepionkę szczepionka:szczepionce plik:plików wzór:wzoru zapisać:zapisz",
    "cs": "vakcína:vakcínu soubor:souborů řádek:řádku buňka:buňce uložit:uloží",
    "fi": "rokote:rokotteen tiedosto:tiedostoissa taulukko:taulukon nainen:naisen valita:valitsee",
    "hu": "vakcina:vakcinát fájl:fájlokban fájl:fájllal tartalom:tartalmat ment:mentette",
    "tr": "aşı:aşıları kitap:kitabı isim:ismi ışık:IŞIK ilaç:İLAÇLAR kaydetmek:kaydediliyor",
    "eu": """fitxategi:fitxategiaren taula:tauletan sukar:sukarra dokumentua:dokumentuko
        bolumen:bolumenetik datuak:datuen html:htmlko esportatu:esportatzen orria:orri""",
    "ar": "لقاح:باللقاحات لقاح:لِقَاح صفحة:صفحتها الملف:ملف جدول:الجداول حفظ:يحفظ",
    "ko": "백신:백신을 파일:파일들에서는 저장:저장합니다 바꾸다:바꿉니다 열다:엽니다 백신:백신접종",
    "ja": "読み込む:読み込んだ 保存する:保存します ガイド:ｶﾞｲﾄﾞ サーバー:サーバ",
}
OTHER_WORDS = {
    "en": "organ:organisation new:news a:as hi:his bas:bass car:cares plan:planes aids:aid",
    "fr": "port:porte foi:fois moi:mois capital:capitale organe:organisation médecin:médecine",
    "es": "caso:casa puerto:puerta partido:partida ante:antes órgano:organización",
    "pt": "caso:casa órgão:organização",
    "it": "caso:casa organo:organizzazione",
    "de": """Rat:Apparat Rat:Rate Rat:Verrat Organ:Organisation Druck:Drucker Format:Information
        Ort:Export Ort:Antwort Form:Formeln Daten:Datum Schrift:Überschrift Satz:Absatz""",
    "nl": "orgaan:organisatie raad:apparaat",
    "sv": "organ:organisation",
    "ru": "орган:организация вирус:вирусный статья:стать среда:среди вес:весь",
    "pl": "organ:organizacja",
    "tr": "sinir:SINIR göz:gözlük",
    "eu": "let:letra et:eta orri:orrialde",
    "ko": "선:선택",
}


def cases(table):
    return [(tag, *pair.split(":")) for tag, pairs in table.items() for pair in pairs.split()]


@pytest.mark.parametrize(("tag", "listed", "word"), cases(FORMS))
def test_an_inflected_word_is_a_form_of_its_dictionary_form(tag, listed, word):
    assert len(find_forms([listed], word, Language.of(tag))) == 1


@pytest.mark.parametrize(("tag", "listed", "word"), cases(OTHER_WORDS))
def test_a_word_is_no_form_of_another_that_looks_like_it(tag, listed, word):
    assert not find_forms([listed], word, Language.of(tag))


def test_english_and_french_nouns_need_no_dictionary():
    script = """
import sys
from raytm.glossary.entries import Entry
from raytm.glossary.matching import Matcher
from raytm.languages.forms import pluralise
from raytm.languages.language import Language

english, french = Language.of("en"), Language.of("fr")
entries = [Entry("dry cough", ("toux sèche",)), Entry("mask", ("masque",))]
matcher = Matcher(entries, english, french)
assert len(matcher.ground("Masks for a dry cough", "Des masques pour une toux sèche")) == 2
assert pluralise("masque", french) == "masques"
assert "simplemma" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
