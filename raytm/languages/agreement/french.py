"""French determiners and adjectives follow their noun's gender and first sound."""

import re

from raytm.languages.agreement import Fitted, Usage
from raytm.languages.morphology.endings import words

# Only the endings whose exceptions are few enough to list.
_FEMININE = re.compile(
    """.*(?: [tsx]ion | aison | sson | çon | té | tié | [ae]nce | ure | ie | ée | ette | elle | ille
    | ine | ise | [aeio]u?sse | ose | ite | ade | ude | ière | [ae]nte | [eo]nne | [ou]che | rice
    | use | èse | ase | ive | [aeo]nde | ffe | otte )""",
    re.X,
)
_MASCULINE = re.compile(
    """.*(?: age | [ai]sme | ème | [oô]me | amme | ège | acle | gène | scope | mètre | phone | cide
    | [aei]u | ou | [^u]r | [^e]ur | [^o]n | [^is]on | [bcdfgklmpstz] )""",
    re.X,
)
_FEMININE_WORDS = words("""
    plage page image nage rage cage peau eau crème gamme flamme hygiène nuit part plupart mort dent
    forêt dot fin main fois souris syphilis vis oasis brebis mer cour chair star cuiller clef nef
    soif faim voix paix croix toux noix loi paroi foi vertu tribu clé prison guérison cloison
    trahison garnison opinion région religion réunion union valeur erreur couleur douleur largeur
    hauteur longueur faveur tumeur chaleur peur fleur rumeur odeur profondeur lueur épaisseur humeur
    douceur rigueur vapeur rougeur lenteur vigueur raideur lourdeur sœur sueur teneur grandeur
    ampleur pâleur grosseur saveur
""")
_MASCULINE_WORDS = words("""
    côté comité été comté député traité pâté invité arrêté silence mercure murmure chlorure sulfure
    fluorure bromure cyanure iodure parapluie foie génie incendie lycée musée périnée trophée apogée
    squelette violoncelle portefeuille bacille domaine magazine capitaine patrimoine platine malaise
    glucose lactose fructose saccharose site parasite composite mérite rite satellite métabolite
    gîte graphite stade grade jade coude prélude cimetière arrière derrière dentifrice vase gymnase
    détective monde poisson frisson buisson nourrisson garçon soupçon glaçon tronçon caleçon bastion
    cation reproche
""")
_EITHER = words("tour enfant poste livre mode manche critique mémoire voile moule covid gens")
_ASPIRATED = re.compile(
    """h(?:a(?:ch|i[en]|ll(?!u)|lte|m|n|ras|rcè|rdi|re|ri|rn|rp|s|ut|v)|â|erni|ér(?:iss|os$)|eurt
    |i(?:b|ér)|o(?:ck|ld|mard|nt|qu|rs|t|u)|u(?:b|it|rl|tt))|y(?!eux)|onz|oui|ouate""",
    re.X,
)

# Masculine, masculine before a vowel, feminine, and feminine before a vowel.
_DETERMINERS = [
    tuple(row.replace("_", " ").split("/"))
    for row in re.findall(
        r"\S+",
        """
        tout_le/tout_l'/toute_la/toute_l' du/de_l'/de_la/de_l' au/à_l'/à_la/à_l' le/l'/la/l'
        un/un/une/une ce/cet/cette/cette mon/mon/ma/mon ton/ton/ta/ton son/son/sa/son
        aucun/aucun/aucune/aucune quel/quel/quelle/quelle tout/tout/toute/toute
        tous_les/tous_les/toutes_les/toutes_les tous_ces/tous_ces/toutes_ces/toutes_ces
        quels/quels/quelles/quelles de/d'/de/d' que/qu'/que/qu' les/les/les/les des/des/des/des
        aux/aux/aux/aux ces/ces/ces/ces
        """,
    )
]
_BEFORE_THE_NOUN = """
    nouveau/nouvel/nouvelle beau/bel/belle vieux/vieil/vieille premier/première dernier/dernière
    bon/bonne long/longue faux/fausse gros/grosse ancien/ancienne tel/telle nombreux/nombreuse
    éventuel/éventuelle léger/légère grand petit mauvais seul second prochain meilleur principal
    haut fort certain différent récent important futur vrai présent divers
    même/même autre/autre jeune/jeune simple/simple propre/propre faible/faible grave/grave
    vaste/vaste large/large deuxième/deuxième troisième/troisième véritable/véritable
"""


def _adjectives() -> dict[str, tuple[str, ...]]:
    """Each form of the adjectives that stand before a noun, with the four of its number."""
    table: dict[str, tuple[str, ...]] = {}
    for row in _BEFORE_THE_NOUN.split():
        masculine, *others = row.split("/")
        feminine = others.pop() if others else masculine + "e"
        plural = re.sub("(?<=a)l$", "u", masculine)
        plural += "" if plural[-1] in "sx" else "x" if plural.endswith("au") else "s"
        singulars = masculine, *(others or [masculine]), feminine, feminine
        for forms in singulars, (plural, plural, feminine + "s", feminine + "s"):
            table |= dict.fromkeys(forms, forms)
    return table


_ADJECTIVES = _adjectives()
_SLIPS = {"de le": "du", "à le": "au", "de les": "des", "à les": "aux"}
_FORMS = sorted({*_SLIPS, *(form for row in _DETERMINERS for form in row)}, key=len, reverse=True)
_PHRASE = re.compile(
    rf"""(?<![\w-])(?P<determiner>{"|".join(_FORMS).replace("'", "['’]")})?(?:(?<=['’])| ?\b)"""
    rf" ?(?P<adjectives>(?:(?:{'|'.join(_ADJECTIVES)}) )*)$",
    re.I,
)


def is_feminine(noun: str) -> bool | None:
    """None where the noun's ending does not tell."""
    if not noun.isalpha() or not noun[1:].islower() or (noun := noun.lower()) in _EITHER:
        return None
    if noun in _FEMININE_WORDS or noun in _MASCULINE_WORDS:
        return noun in _FEMININE_WORDS
    # The glossary may list a plural.
    if noun.endswith("es"):
        return is_feminine(noun[:-1]) if not noun.endswith("ies") else None
    if noun.endswith("s") and not noun.endswith(("us", "is", "as", "ès", "os")):
        return is_feminine(noun[:-1])
    return True if _FEMININE.fullmatch(noun) else False if _MASCULINE.fullmatch(noun) else None


def _starts_with_vowel(word: str) -> bool:
    if word[:2].isupper():
        return word[0] in "AEÉIOU"
    return word[0].lower() in "aeiouyàâéèêîïôœh" and not _ASPIRATED.match(word.lower())


def fit(usage: Usage) -> Fitted | None:
    text, start = usage.text, usage.start
    noun, phrase = usage.listed.split()[0], _PHRASE.search(text, max(0, start - 60), start)
    if usage.is_verb or noun in _ADJECTIVES:
        return None
    if not (phrase and phrase[0].strip() and text[start].isalpha()):
        return None
    determiner = (phrase["determiner"] or "").lower().replace("’", "'")
    determiner = _SLIPS.get(determiner, determiner)
    written = [determiner] * bool(determiner) + phrase["adjectives"].lower().split()
    rows = [
        _ADJECTIVES.get(word) or next(row for row in _DETERMINERS if word in row)
        for word in written
    ]
    shown = {
        word in row[2:]
        for word, row in zip(written, rows, strict=True)
        if (word in row[:2]) != (word in row[2:])
    }
    known = usage.gender == "feminine" if usage.gender else is_feminine(noun)
    feminine = known if known is not None else max(shown, default=noun.endswith("e"))
    fitted = text[start:]
    for row in reversed(rows):
        word = row[2 * feminine + _starts_with_vowel(fitted)]
        fitted = word + " " * (word[-1] != "'") + fitted
    head = fitted[: len(fitted) - len(text[start:])].replace("'", "’" if "’" in text else "'")
    first = phrase.start() + len(phrase[0]) - len(phrase[0].lstrip())
    head = text[:first] + (head[0].upper() + head[1:] if text[first].isupper() else head)
    if head.replace("’", "'") == text[:start].replace("’", "'"):
        return None
    end = len(head) + usage.end - start
    return Fitted(head + text[start:], end if shown - {feminine} else None)
