"""Rules that lead from a word in running text back to the forms that a glossary may list.

Each takes a lower-case word and proposes dictionary forms. Most proposals are not words, which is
harmless, since they are only ever looked up in a glossary. Rules cover terms that no dictionary
has yet, and unlike a stemmer they undo inflection only: `organisation` never leads to `organ`.
"""

from collections.abc import Callable, Iterator

import regex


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


_ENGLISH = _pairs("""
    s> sses>ss uses>us ases>as iases>iasis nses>ns ises>is xes>x zes>z zzes>z ches>ch shes>sh oes>o
    ies>y lves>lf arves>arf oses>osis yses>ysis eses>esis stases>stasis itides>itis ae>a omata>oma
    ices>ix dices>dex tices>tex pices>pex ria>rium dia>dium lia>lium cci>ccus lli>llus uli>ulus
    oli>olus chi>chus mbi>mbus lei>leus ngi>ngus dii>dius men>man
""")
_ENGLISH_IRREGULAR = _pairs("""
    children>child feet>foot teeth>tooth mice>mouse lice>louse geese>goose men>man people>person
    knives>knife lives>life wives>wife midwives>midwife leaves>leaf loaves>loaf thieves>thief
    hooves>hoof crises>crisis axes>axis,axe bases>base,basis testes>testis criteria>criterion
    phenomena>phenomenon ganglia>ganglion ova>ovum sera>serum strata>stratum genera>genus
    foci>focus loci>locus corpora>corpus maxima>maximum minima>minimum spectra>spectrum uses>use
""")
_ENGLISH_NOT_PLURAL = _words("""
    news means goods his hers its has was does yes gas bus plus thus this lens ours yours theirs
    always perhaps besides sometimes series species diabetes herpes rabies measles mumps shingles
    physics economics politics ethics mathematics statistics genetics electronics logistics media
    customs premises odds sales
""")


def english(word: str) -> Iterator[str]:
    if word in _ENGLISH_IRREGULAR:
        yield from _ENGLISH_IRREGULAR[word]
    elif word not in _ENGLISH_NOT_PLURAL and not word.endswith("ss"):
        yield from _swap_ending(word, _ENGLISH, 1 if len(word) > 3 else 2)


# Feminine endings are limited to those of adjectives: a bare -e would lead from `porte` to `port`.
_FRENCH = _pairs("""
    s> aux>au,al,ail eux>eu oux>ou ée>é ées>é euse>eux euses>eux ive>if ives>if ale>al ales>al
    elle>el elles>el ienne>ien iennes>ien ente>ent entes>ent ante>ant antes>ant
""")
_FRENCH_IRREGULAR = _pairs("""
    yeux>œil,oeil nouvelle>nouveau nouvelles>nouvelle,nouveau aiguë>aigu aiguës>aiguë,aigu
    sèche>sec sèches>sèche,sec publique>public publiques>publique,public
""")
_FRENCH_NOT_INFLECTED = _words("""
    fois mois pois mais dans sans sous vers très près puis plus pas cas des les mes ses tes ces nos
    vos fils cours fonds temps corps sens frais pays alors vente ventes
""")


def french(word: str) -> Iterator[str]:
    if word in _FRENCH_IRREGULAR:
        yield from _FRENCH_IRREGULAR[word]
    elif word not in _FRENCH_NOT_INFLECTED:
        yield from _swap_ending(word, _FRENCH, 1 if word.endswith("ux") else 2)


# A plural moves the written accent: infección, infecciones; examen, exámenes.
_SPANISH = _pairs("""
    as>a es>e os>o és>é ás>á ós>ó ús>ú ís>í úes>ú íes>í les>l res>r nes>n des>d yes>y jes>j ses>s
    ces>z íces>íz ones>ón anes>án enes>én ines>ín unes>ún eses>és uses>ús ámenes>amen ágenes>agen
    árgenes>argen ígenes>igen úmenes>umen érmenes>ermen óvenes>oven órdenes>orden ímenes>imen,ímen
    acteres>ácter bs>b cs>c ds>d fs>f gs>g ks>k ms>m ps>p ts>t
    ada>ado adas>ado ida>ido idas>ido osa>oso osas>oso iva>ivo ivas>ivo aria>ario arias>ario
    oria>orio orias>orio
""")
_SPANISH_NOT_INFLECTED = _words("""
    antes entonces después además más mes tres dos los las les nos tos pues país lunes martes
""")


def spanish(word: str) -> Iterator[str]:
    if word not in _SPANISH_NOT_INFLECTED:
        yield from _swap_ending(word, _SPANISH, 1 if word.endswith("s") else 3)


# Each declension has the nominatives, which a glossary may list, and then its other endings.
# `0` is no ending. Adjectives list every gender, since they agree with the noun of their phrase.
_RUSSIAN_DECLENSIONS = """
    0 ы и | а у ом ем е ов ев ей ам ами ах
    а ы и | 0 е у ой ей ою ам ами ах
    о а | 0 у ом е ам ами ах
    ь и | я ю ем е ью ей ям ями ях ам ами ах
    я и | ь е ю ей ям ями ях
    ай аи | ая аю аем ае аев аям аями аях
    ой ои | оя ою оем ое оев оям оями оях
    ей еи | ея ею еем ее еев еям еями еях
    ия ии | ию ией ий иям иями иях
    ие ия | ию ием ии ий иям иями иях
    ье ья | ью ьем ий ьям ьями ьях
    ея еи | ее ею еей ей еям еями еях
    це ца | цу цем ц цам цами цах
    ще ща | щу щем щ щам щами щах
    мя мена | мени менем мен менам менами менах
    ый ой ая ое ые | ого ому ым ом ую ых ыми
    ий ой ая ое ие | ого ому им ом ую их ими
    ий яя ая ее ие | его ему им ем ей юю ую их ими
    ийся аяся ееся иеся | егося емуся имся емся ейся уюся ихся имися
    ий ии | ия ию ием иев иям иями иях
"""


def _russian_endings() -> dict[str, list[str]]:
    endings: dict[str, list[str]] = {}
    for declension in _RUSSIAN_DECLENSIONS.strip().splitlines():
        listed, others = ([e.strip("0") for e in part.split()] for part in declension.split("|"))
        for ending in listed + others:
            endings.setdefault(ending, []).extend(listed)
    return {ending: sorted(set(listed)) for ending, listed in endings.items()}


_RUSSIAN = _russian_endings()
_RUSSIAN_IRREGULAR = _pairs("""
    люди>человек людей>человек,люди людям>человек,люди людьми>человек,люди людях>человек,люди
    дети>ребенок детей>ребенок,дети детям>ребенок,дети детьми>ребенок,дети детях>ребенок,дети
    матери>мать матерью>мать матерей>мать дочери>дочь дочерью>дочь дочерей>дочь
    уши>ухо ушей>ухо,уши ушам>ухо,уши ушами>ухо,уши ушах>ухо,уши
""")
_RUSSIAN_UNDECLINED = _words("для при или уже еще так как там тем том его кому мало надо после")
_LOST_VOWEL = regex.compile(r"(.*[^аеиоуыэюяьй])ь?([клнцтбмр])(ь?)")
_ADDED_VOWEL = regex.compile(r"(.+[^аеиоуыэюя])[ое]([клнмц])")


def russian(word: str) -> Iterator[str]:
    if word in _RUSSIAN_IRREGULAR:
        yield from _RUSSIAN_IRREGULAR[word]
    elif word not in _RUSSIAN_UNDECLINED:
        for form in _swap_ending(word, _RUSSIAN, 2):
            yield form
            # кашля, кашель; белка, белок
            if form != word and (parts := _LOST_VOWEL.fullmatch(form)):
                yield from (f"{parts[1]}{vowel}{parts[2]}{parts[3]}" for vowel in "ео")
        # масок, маска
        if parts := _ADDED_VOWEL.fullmatch(word):
            yield from (parts[1] + parts[2] + ending for ending in "аоиы")


# The article and the cases, as they follow a vowel.
_BASQUE_SUFFIXES = _words("""
    a ak ek ari ei aren en arekin ekin arentzat entzat arengan arengatik engatik agatik az ez an
    etan ko etako tik etatik ra etara rako etarako raino etaraino rantz etarantz rik tzat z k ri ren
    rekin rentzat tan tako tatik tara tarako koa koak koan koen etakoa etakoak arena arenak ena enak
    rena arekiko ekiko arentzako entzako zko
""")


def _basque_splits(word: str) -> Iterator[tuple[str, str]]:
    for cut in range(2, len(word)):
        stem, suffix = word[:cut], word[cut:]
        # A consonant takes a linking e: bolumen, bolumenetik.
        linked = suffix[0] == "e" and stem[-1] not in "aeiou" and suffix[1:] in _BASQUE_SUFFIXES
        if linked or suffix in _BASQUE_SUFFIXES:
            yield stem, suffix


def basque(word: str) -> Iterator[str]:
    for stem, suffix in _basque_splits(word):
        # A final r doubles before a vowel: sukar, sukarra.
        stems = [stem, stem[:-1]] if stem.endswith("rr") else [stem]
        # Glossaries often list a noun with its article, and a final a merges with the suffix.
        yield from stems
        yield stem + "a"
        if suffix[0] == "e":
            yield stem + "ak"


def basque_lemma(word: str) -> str:
    """The word without a case suffix that is too long to be chance. There is no dictionary."""
    for stem, suffix in _basque_splits(word):
        if len(stem) >= 4 and len(suffix) >= 3:
            return stem[:-1] if stem.endswith("rr") else stem
    return word


RULES: dict[str, Callable[[str], Iterator[str]]] = {
    "en": english,
    "fr": french,
    "es": spanish,
    "ru": russian,
    "eu": basque,
}
