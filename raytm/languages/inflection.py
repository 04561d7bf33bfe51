"""Rules that lead from a word in running text back to the forms that a glossary may list.

Each takes a lower-case word and proposes dictionary forms. Most proposals are not words, which is
harmless, since they are only ever looked up in a glossary. Rules cover terms that no dictionary
has yet, and unlike a stemmer they undo inflection only: `organisation` never leads to `organ`.
"""

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple


def _pairs(table: str) -> dict[str, list[str]]:
    """Read `inflected>listed,listed` items."""
    items = (item.split(">") for item in table.split())
    return {inflected: listed.split(",") for inflected, listed in items}


def _swap_ending(word: str, endings: dict[str, list[str]], shortest_stem: int) -> Iterator[str]:
    for cut in range(shortest_stem, len(word) + 1):
        for ending in endings.get(word[cut:], ()):
            yield word[:cut] + ending


def _words(table: str) -> frozenset[str]:
    return frozenset(table.split())


class Plurals(NamedTuple):
    """A language's plurals, as `plural>singular` items. They are read and written by this table."""

    regular: dict[str, list[str]]
    """The endings that most words take."""
    rare: dict[str, list[str]]
    """Endings that are recognised, and never written."""
    irregular: dict[str, list[str]]
    """Whole words."""

    def endings(self) -> dict[str, list[str]]:
        both = self.regular | self.rare
        return {plural: self.regular.get(plural, []) + self.rare.get(plural, []) for plural in both}

    def plural_of(self, word: str) -> str | None:
        """The plural of a lower-case word, or None if the table does not have its ending."""
        for plural, singulars in self.irregular.items():
            if word in singulars:
                return plural
        for cut in range(len(word) + 1):
            for plural, singulars in self.regular.items():
                if word[cut:] in singulars:
                    return word[:cut] + plural
        return None


_ENGLISH = _pairs("""
    s> sses>ss uses>us ases>as iases>iasis nses>ns ises>is xes>x zes>z zzes>z ches>ch shes>sh oes>o
    ies>y lves>lf arves>arf oses>osis yses>ysis eses>esis stases>stasis itides>itis ae>a omata>oma
    ndices>ndix,ndex trices>trix arices>arix rvices>rvix tices>tex pices>pex ria>rium dia>dium
    lia>lium cci>ccus lli>llus uli>ulus oli>olus chi>chus mbi>mbus lei>leus ngi>ngus dii>dius
    men>man
""")
_ENGLISH_IRREGULAR = _pairs("""
    children>child feet>foot teeth>tooth mice>mouse lice>louse geese>goose men>man
    knives>knife lives>life wives>wife midwives>midwife leaves>leaf loaves>loaf thieves>thief
    hooves>hoof crises>crisis axes>axis,axe bases>base,basis testes>testis criteria>criterion
    phenomena>phenomenon ganglia>ganglion ova>ovum sera>serum strata>stratum genera>genus
    foci>focus loci>locus corpora>corpus maxima>maximum minima>minimum spectra>spectrum uses>use
    people>person
""")
_ENGLISH_NOT_PLURAL = _words("""
    news means goods his hers its has was does yes gas bus plus thus this lens ours yours theirs
    always perhaps besides sometimes series species diabetes herpes rabies measles mumps shingles
    physics economics politics ethics mathematics statistics genetics electronics logistics media
    customs premises odds mrs thanks remains earnings savings
""")


def english(word: str) -> Iterator[str]:
    if word in _ENGLISH_IRREGULAR:
        yield from _ENGLISH_IRREGULAR[word]
    elif word not in _ENGLISH_NOT_PLURAL and not word.endswith("ss"):
        yield from _swap_ending(word, _ENGLISH, 1 if len(word) > 3 else 2)


_FRENCH_PLURALS = Plurals(
    regular=_pairs("s>,s x>x z>z aux>au,al eux>eu"),
    rare=_pairs("aux>ail oux>ou"),
    irregular=_pairs("""
        yeux>œil,oeil bijoux>bijou cailloux>caillou choux>chou genoux>genou hiboux>hibou
        joujoux>joujou poux>pou baux>bail coraux>corail émaux>émail soupiraux>soupirail
        travaux>travail vantaux>vantail vitraux>vitrail bleus>bleu émeus>émeu pneus>pneu
        landaus>landau sarraus>sarrau avals>aval bals>bal cals>cal carnavals>carnaval
        chacals>chacal festivals>festival récitals>récital régals>régal banals>banal
        bancals>bancal fatals>fatal natals>natal navals>naval
    """),
)
# Feminine endings are limited to those of adjectives: a bare -e would lead from `porte` to `port`.
_FRENCH = _FRENCH_PLURALS.endings() | _pairs("""
    ée>é ées>é euse>eux euses>eux ive>if ives>if ale>al ales>al
    elle>el elles>el enne>en ennes>en ente>ent entes>ent ante>ant antes>ant
""")
_FRENCH_IRREGULAR = _FRENCH_PLURALS.irregular | _pairs("""
    nouvelle>nouveau nouvelles>nouvelle,nouveau aiguë>aigu aiguës>aiguë,aigu
    sèche>sec sèches>sèche,sec publique>public publiques>publique,public
""")
_FRENCH_NOT_INFLECTED = _words("""
    fois mois pois mais dans sans sous vers très près puis plus pas cas des les mes ses tes ces nos
    vos fils cours fonds temps corps sens frais pays alors peux veux
""")
_FRENCH_FEMININE_NOUNS = _words("""
    armée donnée entrée durée portée tournée assemblée fumée capitale centrale finale morale
    vente tente descente patente présente appelle rappelle selle directive initiative
""")


def french(word: str) -> Iterator[str]:
    if word in _FRENCH_IRREGULAR:
        yield from _FRENCH_IRREGULAR[word]
    elif word.removesuffix("s") in _FRENCH_FEMININE_NOUNS:
        yield word.removesuffix("s")
    elif word not in _FRENCH_NOT_INFLECTED:
        yield from _swap_ending(word, _FRENCH, 1 if word.endswith("ux") else 2)


# A plural moves the written accent: infección, infecciones; examen, exámenes.
_SPANISH_PLURALS = Plurals(
    regular=_pairs("""
        as>a es>e is>i os>o us>u és>é ás>á ós>ó ús>ú ís>í s>s les>l res>r des>d jes>j ces>z íces>íz
        ones>ón anes>án enes>én ines>ín unes>ún eses>és uses>ús ámenes>amen ágenes>agen
        árgenes>argen ígenes>igen úmenes>umen érmenes>ermen óvenes>oven órdenes>orden acteres>ácter
    """),
    rare=_pairs("""
        úes>ú íes>í nes>n yes>y ses>s ímenes>imen,ímen bs>b cs>c ds>d fs>f gs>g ks>k ms>m ps>p ts>t
    """),
    irregular=_pairs("gases>gas meses>mes países>país toses>tos"),
)
_SPANISH = _SPANISH_PLURALS.endings() | _pairs("""
    ada>ado adas>ado ida>ido idas>ido osa>oso osas>oso iva>ivo ivas>ivo aria>ario arias>ario
    oria>orio orias>orio
""")
_SPANISH_NOT_INFLECTED = _words("""
    antes entonces después además más mes tres dos los las les nos tos pues país lunes martes
    mis tus sus
""")
_SPANISH_FEMININE_NOUNS = _words("""
    entrada salida llamada llegada partida herida medida comida bebida subida caída parada retirada
    esposa directiva secretaria
""")


def spanish(word: str) -> Iterator[str]:
    if word in _SPANISH_PLURALS.irregular:
        yield from _SPANISH_PLURALS.irregular[word]
    elif word.removesuffix("s") in _SPANISH_FEMININE_NOUNS:
        yield word.removesuffix("s")
    elif word not in _SPANISH_NOT_INFLECTED:
        yield from _swap_ending(word, _SPANISH, 1 if word.endswith("s") else 3)


# A declension is the letters that may end its stem; the nominatives, which a glossary may list; and
# its other endings. `0` is no ending. Adjectives list each gender, as they agree with their noun.
_RUSSIAN_DECLENSIONS = """
    бвдзлмнпрстф | 0 ы | а у ом е ов ам ами ах
    гкх | 0 и | а у ом е ов ам ами ах
    жчшщ | 0 и | а у ом ем е ей ам ами ах
    ц | 0 ы | а у ом ем е ов ев ам ами ах
    бвдзлмнпрстф | а ы | 0 е у ой ам ами ах
    гкхжчшщ | а и | 0 е у ой ей ам ами ах
    ц | а ы | 0 е у ой ей ам ами ах
    бвдзлмнпрстфгкхц | о а | 0 у ом е ам ами ах
    цщ | е а | 0 у ем ам ами ах
    бвдзлмнпрстф | ь и | я ю ем е ью ей ям ями ях
    жчшщ | ь и | ью ей ам ами ах
    бвдзлмнпрстф | я и | ь е ю ей ям ями ях
    лр | е я | ю ем ей ям ями ях
    аоеуи | й и | я ю ем е ев ям ями ях
    аеуи | я и | й е ю ей ям ями ях
    и | е я | й и ю ем ям ями ях
    ь | е я | ю ем ев ям ями ях
    ь | я и | е ю ей ям ями ях
    м | я ена | ени енем ен енам енами енах
    бвдзлмнпрстфц | ый ая ое ые | ого ому ым ом ой ую ых ыми
    бвдзлмнпрстф | ой ая ое ые | ого ому ым ом ую ых ыми
    гкх | ий ая ое ие | ого ому им ом ой ую их ими
    гкхжш | ой ая ое ие | ого ому им ом ую их ими
    жчшщ | ий ая ее ие | его ему им ем ей ую их ими
    н | ий яя ее ие | его ему им ем ей юю их ими
    шщ | ийся аяся ееся иеся | егося емуся имся емся ейся уюся ихся имися
"""


def _russian_endings() -> dict[str, list[str]]:
    endings: dict[str, list[str]] = {}
    for declension in _RUSSIAN_DECLENSIONS.strip().splitlines():
        letters, listed, others = (part.split() for part in declension.split("|"))
        for letter, ending in product(letters[0], listed + others):
            forms = endings.setdefault(letter + ending.strip("0"), [])
            forms.extend(letter + nominative.strip("0") for nominative in listed)
    return endings


_RUSSIAN = _russian_endings()
_RUSSIAN_IRREGULAR = _pairs("""
    люди>человек людей>человек,люди людям>человек,люди людьми>человек,люди людях>человек,люди
    дети>ребенок детей>ребенок,дети детям>ребенок,дети детьми>ребенок,дети детях>ребенок,дети
    матери>мать матерью>мать матерей>мать дочери>дочь дочерью>дочь дочерей>дочь
    уши>ухо ушей>ухо,уши ушам>ухо,уши ушами>ухо,уши ушах>ухо,уши
    сна>сон сну>сон сном>сон сне>сон рта>рот рту>рот ртом>рот лба>лоб лбу>лоб лбом>лоб
    угла>угол углу>угол углом>угол углы>угол углов>угол путем>путь семей>семья статей>статья
""")
_RUSSIAN_UNDECLINED = _words("""
    для при или уже еще так как там тем том его кому мало надо после среди почти потому хотя ради
    три стать вместе более
""")
_LOST_VOWEL = re.compile(r"(.*[^аеиоуыэюяьй])ь?([клнцрм])(ь?)")
_ADDED_VOWEL = re.compile(r"(.+[^аеиоуыэюя])[ое]([кнм])")


def russian(word: str) -> Iterator[str]:
    if word in _RUSSIAN_IRREGULAR:
        yield from _RUSSIAN_IRREGULAR[word]
    elif word not in _RUSSIAN_UNDECLINED:
        for form in _swap_ending(word, _RUSSIAN, 1):
            yield form
            # A vowel drops out of the stem: кашель, кашля; желудок, желудка.
            if form != word and (parts := _LOST_VOWEL.fullmatch(form)):
                for vowel in "ео" if parts[2] == "к" else "е":
                    yield parts[1] + vowel + parts[2] + parts[3]
        # Or it appears in the genitive plural: маска, масок.
        if parts := _ADDED_VOWEL.fullmatch(word):
            yield from (parts[1] + parts[2] + ending for ending in "аоиы")


# The article and the cases, as they follow a vowel.
_BASQUE_SUFFIXES = _words("""
    a ak ek ari ei aren en arekin ekin arentzat entzat arengan arengatik engatik agatik az ez an
    etan ko etako tik etatik ra etara rako etarako raino etaraino rantz etarantz rik tzat z k ri ren
    rekin rentzat tan tako tatik tara tarako koa koak koan koen etakoa etakoak arena arenak ena enak
    rena arekiko ekiko ik arentzako entzako zko
""")


_BASQUE_UNDECLINED = _words("eta dira dena bera baina edo ere hona esan izan bidez adibidez")
# Only an acronym or a number takes a consonant after a consonant: HTMLko, 19ren.
_BASQUE_CONSONANT_STEM = re.compile(r".*([aeiou][^aeiou\d]|rr)")


def _basque_splits(word: str) -> Iterator[tuple[str, str]]:
    if word in _BASQUE_UNDECLINED:
        return
    for cut in range(2, len(word)):
        stem, suffix = word[:cut], word[cut:]
        if suffix in _BASQUE_SUFFIXES:
            if suffix[0] in "aei" or not _BASQUE_CONSONANT_STEM.fullmatch(stem):
                yield stem, suffix
        # A consonant takes a linking e: bolumen, bolumenetik.
        elif suffix[0] == "e" and stem[-1] not in "aeiou" and suffix[1:] in _BASQUE_SUFFIXES:
            yield stem, suffix


def basque(word: str) -> Iterator[str]:
    for stem, suffix in _basque_splits(word):
        # A final r doubles before a vowel: sukar, sukarra.
        stems = [stem, stem[:-1]] if stem.endswith("rr") else [stem]
        # Glossaries often list a noun with its article, and a final a merges with the suffix.
        yield from stems
        yield stem + "a"
        if suffix[0] == "e" and suffix != "ean":
            yield stem + "ak"


def basque_lemma(word: str) -> str:
    """The word without a case suffix that is too long to be chance. There is no dictionary."""
    for stem, suffix in _basque_splits(word):
        if len(stem) >= 4 and len(suffix) >= 3:
            return stem[:-1] if stem.endswith("rr") else stem
    return word


PLURALS = {"fr": _FRENCH_PLURALS, "es": _SPANISH_PLURALS}
RULES: dict[str, Callable[[str], Iterator[str]]] = {
    "en": english,
    "fr": french,
    "es": spanish,
    "ru": russian,
    "eu": basque,
}
