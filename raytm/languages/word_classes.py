"""What a word is in its sentence: a noun, a verb or an adjective.

HanTa tags English, German and Dutch. In any other language, the word's own forms and the word
before it decide where they can.
"""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal

from raytm.languages.forms import is_verb
from raytm.languages.function_words import Role, roles_of
from raytm.languages.language import Language
from raytm.languages.morphology import morphology_of

WordClass = Literal["noun", "verb", "adjective", "label"]
"""A `label` names something, as Insert does in `Click Insert`, and may be of any class itself."""

_MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz", "nl": "morphmodel_dutch.pgz"}
_TAGS: dict[WordClass, re.Pattern[str]] = {
    "noun": re.compile(r"N[NP]\d|N[NE]A?$|N\("),
    "verb": re.compile(r"V[VBDH][A-Z]|V[VAM]\(|WW\((?!.*nom)"),
    "adjective": re.compile(r"AJ|ADJ|WW\(.*prenom"),
}
_CLEAR_VERB = re.compile(
    r"""(?x) (?: \s(?:VM0|XX0|PN[PIQ]|V[BDH].)(?:\sAV0)? | (?:^|\s(?:AJ.|VV.|AVQ|PNP))\sTO0 ) \sVV.$
    | \sNN2\sVV[BID]$ | \s(?:CJT|DTQ|NP0)\sVV[ZD]$ | ^\sVVZ$"""
)
"""The tags, in the C5 set, that end in a verb beyond doubt."""
_SUBJECT_TAG = re.compile("NN[02]|PN[PIQ]|AV0|CJT")
_TOKEN = re.compile(r"(?i)\w{1,40}?(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|\w[\w-]{0,40}|\S")
_CONTEXT = 80
"""The characters on either side of a word that the tagger reads."""
_LOWER_CASE = re.compile(r"\b(?!and\b|the\b|for\b)[a-z]{3}")
_SENTENCE_END = re.compile(r"[.!?]\s+(?=[^\Wa-z])|\t")

_ARTICLE = re.compile(r"(?:^A|\ba|\b(?i:the|an|your|our|their|its|my|every))\s+$")
# What only a verb follows, and what follows only a verb.
_SUBJECT = re.compile(
    r"""(?ix) (?: \b(?:we|they|he|she|please|must|should|shall|cannot|could|would|might|can)
        | (?:^|[,;:(]|\b(?:if|when|and|but|or|that|then|while|before|after|because))\s*(?:i|you)
        | \b(?:do|does|did|must|should|will)(?:\s+not|n't) | \b(?:can|won)'t
    ) \s+ (?:(?:also|now|then|always|never|often|usually|only|just|not)\s+)? $"""
)
_QUESTION = re.compile(
    r"(?i)\W*(?:(?:how|why|when|where|what) )?(?:can|could|must|should|would|might) "
)
_OBJECT = re.compile(
    r"\s+(?:a|us|(?i:the|an|your|our|their|its|my|his|all|any|th[eo]se|them|him|me))\b"
)
_PLURAL_PRONOUN = re.compile(r"(?i)\b(?:these|those|many|both|all) $")
_MENU = re.compile(r"\s[-–>→|]\s[A-Z]")
_CLAUSE_START = re.compile(r"(?i)(?:^|[,;:(]|\b(?:and|or|then|to))\W*$")
_AFTER_A_NOUN = re.compile(r"(?i)\s+(?:of|is|are|was|were|has|have|can|may|will|must|should)\b")


def has_tagger(language: Language) -> bool:
    return language.code in _MODELS


def word_class(text: str, start: int, end: int, language: Language) -> WordClass | None:
    """The class of these words, or None if they could be a noun or a verb here."""
    before = _SENTENCE_END.split(text[max(0, start - _CONTEXT) : start + 1])[-1][:-1]
    written, after = text[start:end], _SENTENCE_END.split(text[end : end + _CONTEXT])[0]
    if language.code == "en":
        return _english(*(part.replace("’", "'") for part in (before, written, after)))
    if not has_tagger(language):
        return _by_form(before, written, after, language)
    classes = [_class_of(tag) for tag in _tags(before, written, after, language.code)]
    return classes[-1] if classes and classes[-1] == "verb" else _of_phrase(classes)


def _english(before: str, written: str, after: str) -> WordClass | None:
    words = written.split()
    is_participle = any(morphology_of("en").infinitives(words[0].lower()))
    if not (before + after).strip(" .…:"):
        return "label"
    if _ARTICLE.search(before) and written.islower() and not is_participle:
        return "noun"
    opens = not any(map(str.isalpha, before))
    is_in_menu = _MENU.search(before[-3:] + written + after[:4])
    is_capitalised = written[0].isupper() and not (written + before[-8:]).isupper()
    if is_capitalised and not opens and (is_in_menu or _LOWER_CASE.search(before + after)):
        return "label"
    follows_subject = _SUBJECT.search(before) and not _QUESTION.fullmatch(before)
    if not _may_be_verb(words[0].lower()):
        # Any noun can become a verb, as in `We text them`.
        is_doubtful = len(words) == 1 and (follows_subject or _OBJECT.match(after))
        return (
            None
            if is_doubtful
            else _of_phrase([*map(_class_of, _tags(before, written, after, "en"))])
        )
    is_command = _CLAUSE_START.search(before) and not is_participle
    if follows_subject or (is_command and _OBJECT.match(after)):
        return "verb"
    tags = _tags(before, written, after, "en")
    if tags[0] == "VVG":
        # A gerund is a noun as much as a verb.
        return None
    if tags[0] in ("VVN", "VVD") and len(words) > 1:
        return None
    left = _tags("", before, written + after, "en")
    if (found := _of_phrase([*map(_class_of, tags)])) == "verb":
        # The tagger also finds verbs in `fever and cough` and in `exposure to lead`.
        is_clear = _OBJECT.match(after) or _CLEAR_VERB.search(" ".join(["", *left[-2:], tags[0]]))
        return found if is_clear and not _AFTER_A_NOUN.match(after) else None
    # HanTa learnt from prose, and takes the command in `Open file` for a noun or an adjective.
    if is_command and not _AFTER_A_NOUN.match(after):
        return None
    # It may also read `Nurses screen donors` as three nouns.
    is_after_subject = left and _SUBJECT_TAG.match(left[-1])
    is_doubtful = is_after_subject or _PLURAL_PRONOUN.search(before) or _OBJECT.match(after)
    return None if is_doubtful else found


def _of_phrase(classes: list[WordClass | None]) -> WordClass | None:
    """A phrase is a verb's if it starts with one, and a noun's if it holds one."""
    if "verb" in classes[:1]:
        return "verb"
    return "noun" if "noun" in classes or "adjective" not in classes else "adjective"


def _by_form(before: str, written: str, after: str, language: Language) -> WordClass | None:
    morphology, word = language.morphology, language.fold(written.split()[0])
    verbs = {word, *morphology.infinitives(word), *morphology.lemmas(word)}
    if not any(is_verb(verb, language) for verb in verbs if morphology.lemmas(verb)):
        return "noun" if morphology.infinitive_endings else None
    neighbours = re.findall(r"\w+", before.lower())[-1:], re.findall(r"^ (\w+)", after.lower())
    last, following = (roles_of(language.code).get("".join(each)) for each in neighbours)
    if last in (Role.ARTICLE, Role.DETERMINER) and not is_verb(word, language):
        return "noun"
    if last == Role.AUXILIARY or (not before.strip() and following == Role.ARTICLE):
        return "verb"
    # The dictionary gives `porte` one dictionary form of its two, so a short form proves nothing.
    lemmas = morphology.lemmas(word)
    is_verb_only = lemmas and all(is_verb(lemma, language) for lemma in lemmas)
    return "verb" if is_verb_only and len(word) >= len(lemmas[0]) else None


def _class_of(tag: str) -> WordClass | None:
    return next((name for name, pattern in _TAGS.items() if pattern.match(tag)), None)


def _tags(before: str, written: str, after: str, code: str) -> list[str]:
    """The tags of the words that `written` touches."""
    text, start = before + written + after, len(before)
    tokens = [*_TOKEN.finditer(text)]
    # Capitals say nothing in a heading.
    cased = code != "en" or bool(_LOWER_CASE.search(text))
    tags = _tag(tuple(token[0] for token in tokens), code, cased)
    return [
        tag
        for token, tag in zip(tokens, tags, strict=True)
        if token.start() < start + len(written) and start < token.end()
    ]


@lru_cache(1000)
def _tag(words: tuple[str, ...], code: str, cased: bool) -> list[str]:
    return _tagger(code).tag_sent(words, taglevel=0, casesensitive=cased)


@lru_cache(50_000)
def _may_be_verb(word: str) -> bool:
    return any(
        tag.startswith("VV") for tag, _ in _tagger("en").tag_word(word[:40], casesensitive=False)
    )


@cache
def _tagger(code: str) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, it would unpickle a file of that name in the working folder.
    return HanoverTagger(str(files("HanTa") / _MODELS[code]))
