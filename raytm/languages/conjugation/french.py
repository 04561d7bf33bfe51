"""French verbs: their forms by tense and person, and the elision before them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from raytm.languages.agreement.french import starts_with_vowel
from raytm.languages.conjugation import VerbSwap
from raytm.languages.morphology import morphology_of
from raytm.languages.morphology.dictionary import dictionary_of

# The infinitive's end, as a pattern whose group is replaced by each of these: the present's first
# and third person, the stems of `nous`, of `ils` and of the future, and the past participle.
_FAMILIES = [
    row.split()
    for row in """
    [vt](enir) iens ient en ienn iendr enu
    (cevoir) çois çoit cev çoiv cevr çu
    (?:ouv|ff)r(ir) e e - - ir <ert
    cueill(ir) e e - - er i
    cour(ir) s t - - r u
    (?:^|re|res|con|pres|dé)(?:par|sor|sen|men)(tir) s t t t tir ti
    (?:^|des|res)ser(vir) s t v v vir vi
    dor(mir) s t m m mir mi
    (?:re|^)v(oir) ois oit oy oi err u
    (?<![ou])(ir) is it iss iss ir i
    pr(endre) ends end en enn endr is
    m(ettre) ets et ett ett ettr is
    bat(tre) s - t t tr tu
    [aeo]i(ndre) ns nt gn gn ndr nt
    (?<!ou)d(re) s - - - r u
    romp(re) s t - - r u
    cri(re) s t v v r t
    (?:^|é|re)l(ire) is it is is ir u
    (?:ui|di)(re) s t s s r t
    ^f(aire) ais ait ais ass er ait
    tra(ire) is it y i ir it
    (aître) ais aît aiss aiss aîtr u
    inclu(re) s t - - r s
    clu(re) s t - - r -
    sui(vre) s t v v vr vi
    réso(udre) us ut lv lv udr lu
    """.strip().splitlines()
]
_IRREGULAR = {
    "faire": {"2p": "faites", "3p": "font"},
    "dire": {"2p": "dites"},
    "aller": {"1s": "vais", "2s": "vas", "3s": "va", "3p": "vont"},
}
_IMPERFECT = {"1s": "ais", "3s": "ait", "1p": "ions", "2p": "iez", "3p": "aient"}
_FUTURE = {"1s": "ai", "2s": "as", "3s": "a", "1p": "ons", "2p": "ez", "3p": "ont"}
_WORD = re.compile(r"[^\W\d_]+")
_ELIDED = re.compile(r"(?i)\b(de|ne|je|me|te|le|la|que|[dnjmtl]['’]|qu['’]) ?$")
_REFLEXIVE = re.compile(r"(?i)\bs(?:e |['’])$")
# What stands between a verb and the rest of its phrase: ne mettez-vous pas à jour.
_CLOSE = re.compile(r"(?:-\w+)*(?: (?:pas|plus|jamais)\b)?")


@lru_cache(10_000)
def conjugate(verb: str) -> dict[str, str]:
    """A verb's forms by their names, with the commonest first. Empty if no rule knows it."""
    if not (stems := _regular(verb) if verb.endswith("er") else _by_family(verb)):
        return {}
    first, third, we, they, future, participle = stems
    # A verb that only looks like one of its family, as mourir does, has none of these forms.
    if not verb.endswith("er") and verb in dictionary_of("fr") and third not in dictionary_of("fr"):
        return {}

    def before(ending: str) -> str:
        if verb.endswith(("cer", "ger")) and ending[0] in "ao":
            return we[:-1] + {"c": "ç", "g": "ge"}[we[-1]] + ending
        return we + ending

    return {
        "infinitive": verb,
        "2p": before("ez"),
        "3s": third,
        "3p": they + "ent",
        "participle": participle,
        "participle f": participle + "e",
        "participle p": participle.removesuffix("s") + "s",
        "participle fp": participle + "es",
        "gerund": before("ant"),
        "1p": before("ons"),
        "1s": first,
        "2s": first.removesuffix("s") + "s",
        "subjunctive": they + "e",
        "subjunctive 3p": they + "ent",
        **{f"imperfect {person}": before(ending) for person, ending in _IMPERFECT.items()},
        **{f"future {person}": future + ending for person, ending in _FUTURE.items()},
        **{f"conditional {person}": future + ending for person, ending in _IMPERFECT.items()},
    } | _IRREGULAR.get(verb, {})


def _regular(verb: str) -> tuple[str, ...]:
    stem = stressed = verb[:-2]
    if stem.endswith(("oy", "uy")):
        stressed = stem[:-1] + "i"
    elif last := re.fullmatch("(.*)[eé]([^aeiouéèxy]|[bcdgptv][lr]|ch|gu|qu)", stem):
        doubled = stem + last[2]
        stressed = doubled if doubled + "ent" in dictionary_of("fr") else f"{last[1]}è{last[2]}"
    future = verb if re.search("é[^aeiou]+er$", verb) else stressed + "er"
    future = re.sub("envoier$", "enverr", future)
    return stressed + "e", stressed + "e", stem, stressed, future, stem + "é"


def _by_family(verb: str) -> tuple[str, ...]:
    for pattern, *endings in _FAMILIES:
        if found := re.search(f"{pattern}$", verb):
            stem = verb[: found.start(1)]
            # A < takes one more letter off: ouvrir, ouvert.
            return tuple(stem[: -1 if end[0] == "<" else None] + end.strip("<-") for end in endings)
    return ()


def _readings(word: str) -> list[str]:
    """The names of the forms that a word is, of any verb that the dictionary has."""
    morphology = morphology_of("fr")
    verbs = dict.fromkeys([*morphology.lemmas(word), word, *morphology.infinitives(word)])
    known = (verb for verb in verbs if morphology.is_verb(verb) or verb in _IRREGULAR)
    return [name for verb in known for name, form in conjugate(verb).items() if form == word]


def swap_verb(swap: VerbSwap) -> Iterator[str]:
    text, (verb, *rest) = swap.text, swap.infinitive.split(" ", 1)
    forms = conjugate(verb.lower())
    words = _WORD.finditer(text, swap.start, swap.end)
    old = next((word for word in words if _readings(word[0].lower())), None)
    if not old or _REFLEXIVE.search(text, 0, old.start()):
        return
    names = _readings(old[0].lower())
    names = [each for each in names if ("participle" in each) == swap.is_participle] or names
    if not re.search(r"(?i)\bj(?:e |['’])", text[: old.start()]):
        names = [each for each in names if not each.endswith("1s")] or names
    if not re.search(r"(?i)\bqu(?:e |['’])", text[: old.start()]):
        names = [each for each in names if "subjunctive" not in each] or names
    close = _CLOSE.match(text, old.end())
    assert close
    after = close[0] + "".join(f" {each}" for each in rest) + text[max(swap.end, close.end()) :]
    for form in dict.fromkeys(forms[name] for name in names if name in forms):
        form = form.capitalize() if old[0][0].isupper() else form
        yield from (before + form + after for before in _elided(text[: old.start()], form))


def _elided(before: str, verb: str) -> list[str]:
    """The words before a verb, as its first sound wants them. An l' may have been le or la."""
    if not (word := _ELIDED.search(before)):
        return [before]
    head, stem = before[: word.start()], word[1][:-1]
    if starts_with_vowel(verb):
        return [head + stem + ("’" if "’" in before else "'")]
    if word[1][-1].isalpha():
        return [before]
    return [f"{head}{stem}{vowel} " for vowel in ("ea" if stem.lower() == "l" else "e")]
