"""German joins the nouns that English leaves apart, and its articles show the last one's gender."""

import re

from raytm.languages.agreement import Fitted, PlacedTerm
from raytm.languages.morphology import morphology_of
from raytm.languages.morphology.dictionary import dictionary_of
from raytm.languages.morphology.endings import words

_NOUN = r"[A-ZÄÖÜ]\w*"
_BEFORE = re.compile(rf"(?<!\w)({_NOUN})[ -]$")
_AFTER = re.compile(rf"[ -]({_NOUN})")
_BEFORE_A_GERUND = re.compile(r"\b(?:[Bb]eim|[Zz]um|[Vv]om) $")
_FOR_FEMININE = dict(
    pair.split(">")
    for pair in words("""
        das>die den>die dem>der des>der ein>eine einen>eine einem>einer eines>einer im>in_der
        zum>zur vom>von_der beim>bei_der kein>keine keinen>keine dieses>diese diesem>dieser
    """)
)
_FOR_NEUTER = {"die": "das", "eine": "ein", "keine": "kein", "diese": "dieses", "zur": "zum"}
# After a comma, these may be relative pronouns.
_ARTICLE = re.compile(rf"(?i)(?<!, )\b({'|'.join([*_FOR_FEMININE, *_FOR_NEUTER])}) (?:\w+-)*$")
_GENITIVE = re.compile(r"\b(?:[Dd]es|[Ee]ines) (?:\w+en )?(?:\w+-)*$")
_PERSON = re.compile(
    "(?i)(?:oge|kunde|kollege|experte|junge|zeuge|bote|erbe|name|buchstabe|gte|mte|llte|[sz]ende)$"
)
_LINKS = "", "s", "n", "en", "es"
_ALWAYS_S = ("ung", "heit", "keit", "schaft", "ion", "tät")
# The dictionary's compounds with these show which linking letters a first part takes.
_HEADS = """
    system plan art zeit form wert nummer liste gruppe bereich name größe zahl ende teil daten text
    programm verwaltung karte folge typ satz stelle schutz mittel feld fehler kosten recht rand bau
"""


def _head(noun: str) -> str:
    at = morphology_of("de").head_of(noun.lower())  # type: ignore[attr-defined]
    return noun[at or 0 :].title()


def _is_noun(word: re.Match[str]) -> bool:
    """Whether a word has its capital as a noun, and not for starting a sentence."""
    if word[1].isupper() or re.fullmatch("Sie|Ihnen|Ihr(e[mnrs]?)?", word[1]):
        return False
    opens = not re.search(r"[\w,][ -]$", word.string[: word.start(1)])
    return not (opens and dictionary_of("de").get(word[1].lower(), "X")[0].islower())


def _compound(first: str, second: str) -> str:
    """With a hyphen, which is never wrong, unless both are German and the link is known."""
    known = dictionary_of("de")
    if first.lower().endswith(second.lower()):
        return first
    if not (first + second[1:]).istitle() or not second.istitle() or second not in known:
        return f"{first}-{second}"
    if first.endswith(_ALWAYS_S):
        return f"{first}s{second.lower()}"
    last = _head(first)
    votes = {
        stem: sum(stem + head in known for head in _HEADS.split())
        + 10 * (stem + second.lower() in known)
        for stem in [*(last + link for link in _LINKS), last.removesuffix("e")]
    }
    best = max(votes, key=votes.__getitem__)
    return (
        (first[: -len(last)] + best + second).capitalize() if votes[best] else f"{first}-{second}"
    )


def fit(usage: PlacedTerm) -> Fitted | None:
    text, start, end = usage.text, usage.start, usage.end
    term = text[start:end]
    if usage.is_verb and term == usage.listed and _BEFORE_A_GERUND.search(text, 0, start):
        return Fitted(text[:start] + term[0].upper() + text[start + 1 :])
    if usage.is_verb or not re.fullmatch(_NOUN, term):
        return None
    before, after = _BEFORE.search(text, max(0, start - 60), start), _AFTER.match(text, end)
    # `Dialog Optionen` has the source's order reversed, and is no compound.
    if usage.joins == (False, True) and after and _is_noun(after) and term == usage.listed:
        return Fitted(text[:start] + _compound(term, after[1]) + text[after.end() :])
    if usage.joins[0] and before and _is_noun(before) and not after:
        return Fitted(text[: before.start()] + _compound(before[1], term) + text[end:])
    is_head = term == usage.listed and not re.match(r"[\w-]", text[end:]) and not after
    return (_fit_article(usage) or _fit_genitive(usage)) if is_head else None


def gender_of(noun: str) -> str | None:
    """`feminine`, or `other` for a noun with a genitive in -s, if the dictionary shows either."""
    known, head = dictionary_of("de"), _head(noun)
    if head.endswith(_ALWAYS_S) and not head.endswith(("prung", "wung", "Dung", "adion", "Ion")):
        return "feminine"
    if known.get(head) != head or head.endswith("s"):
        return None
    if head in (known.get(head + "s"), known.get(head + "es")):
        # A plural in -s looks like a genitive: die Kamera.
        return None if head.endswith(tuple("aeiouy")) else "other"
    # Of the masculine nouns, only the weak ones have no genitive in -s, and they mean persons.
    return (
        "feminine"
        if head.endswith(("e", "ei", "ik", "enz", "anz", "ur")) and not _PERSON.search(head)
        else None
    )


def _fit_article(usage: PlacedTerm) -> Fitted | None:
    text, start = usage.text, usage.start
    if not (article := _ARTICLE.search(text, max(0, start - 40), start)):
        return None
    written, gender = article[1].lower(), usage.gender or gender_of(usage.listed)
    if written in _FOR_NEUTER and gender and gender != "feminine":
        # A plural may be spelt as its singular is: die Fenster.
        if written in ("die", "keine", "diese") and usage.listed.endswith(("er", "el", "en")):
            return None
        if gender != "neuter":
            return Fitted(text, doubt=f"{article[1]} does not fit the gender of {usage.listed}")
    table = {"feminine": _FOR_FEMININE, "neuter": _FOR_NEUTER}.get(gender or "", {})
    if written not in table:
        return None
    fitted = table[written].replace("_", " ")
    head = text[: article.start(1)] + (fitted.capitalize() if article[1].istitle() else fitted)
    return Fitted(head + text[article.end(1) :], len(head) + usage.end - article.end(1))


def _fit_genitive(usage: PlacedTerm) -> Fitted | None:
    """A model that copies a noun after `des` leaves out its ending."""
    text, head = usage.text, _head(usage.listed)
    if (
        not _GENITIVE.search(text, max(0, usage.start - 60), usage.start)
        or usage.gender == "feminine"
    ):
        return None
    for ending in ("s", "es") if gender_of(usage.listed) == "other" else ():
        if dictionary_of("de").get(head + ending) == head:
            return Fitted(text[: usage.end] + ending + text[usage.end :])
    return None
