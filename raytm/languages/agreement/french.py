"""French determiners and adjectives follow their noun's gender and first sound."""

import re

from raytm.languages.agreement import Fitted, PlacedTerm
from raytm.languages.agreement.french_genders import is_feminine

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


def starts_with_vowel(word: str) -> bool:
    if word[:2].isupper():
        return word[0] in "AEÉIOU"
    return word[0].lower() in "aeiouyàâéèêîïôœh" and not _ASPIRATED.match(word.lower())


def fit(usage: PlacedTerm) -> Fitted | None:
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
        word = row[2 * feminine + starts_with_vowel(fitted)]
        fitted = word + " " * (word[-1] != "'") + fitted
    head = fitted[: len(fitted) - len(text[start:])].replace("'", "’" if "’" in text else "'")
    first = phrase.start() + len(phrase[0]) - len(phrase[0].lstrip())
    head = text[:first] + (head[0].upper() + head[1:] if text[first].isupper() else head)
    if head.replace("’", "'") == text[:start].replace("’", "'"):
        return None
    end = len(head) + usage.end - start
    return Fitted(head + text[start:], end if shown - {feminine} else None)
