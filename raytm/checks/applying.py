"""Whether an entry applies to the words that it matches, by their class and their phrase."""

from typing import NamedTuple

from raytm.formats.grammar import PartOfSpeech
from raytm.glossary.entries import Entry, Match
from raytm.languages.capitals import CAPITALISES_NOUNS
from raytm.languages.forms import is_verb, is_verb_form
from raytm.languages.idioms import idiom_around
from raytm.languages.language import Language
from raytm.languages.parts_of_speech import is_participle
from raytm.languages.word_classes import WordClass, word_class


class Application(NamedTuple):
    targets: list[str]
    """Those of the entry's targets that are for this class of word."""
    word_class: WordClass | None = None
    is_doubtful: bool = False
    reason: str | None = None
    """Why the entry does not apply, if it does not."""


def class_of(entry: Entry, target: str, language: Language) -> PartOfSpeech | None:
    """A target's class, as the termbase gives it or as its spelling shows it.

    Spelling does not tell a French adjective from a noun, and both are then called nouns.
    """
    given, spelt = entry.grammar_of(target).part_of_speech, is_verb(target, language)
    # A termbase may call an entry a verb, and yet give it a noun.
    if given:
        return None if given == "verb" and spelt is False else given
    if spelt is None or (not spelt and language.code in CAPITALISES_NOUNS and target.islower()):
        return None
    return "verb" if spelt else "noun"


def apply_entry(text: str, match: Match, languages: tuple[Language, Language]) -> Application:
    entry, written, (source, target) = match.entry, text[match.start : match.end], languages
    if entry.is_no_term:
        return Application([], reason="the glossary lists this phrase as no term")
    if entry.verbatim or not entry.targets:
        return Application([*entry.targets])
    used = word_class(text, match.start, match.end, source)
    if written != entry.source and is_verb_form(written, entry.source, source):
        # In `the selected file` a verb stands as an adjective, and in `the setting` it does not.
        used = "noun" if used == "noun" else "verb"
    elif used == "verb" and is_participle(entry.source.lower(), source):
        # An entry such as `infected` is listed for this very form.
        used = "adjective"
    classes = {each: class_of(entry, each, target) for each in entry.targets}
    # The capitals of a case-sensitive label show that it is meant, whatever its class.
    is_label = entry.case_sensitive and not entry.source.islower() and used != "verb"
    if match.is_given or is_label or used == "label":
        return Application([*entry.targets], used)
    may_be_verb = used != "noun" and "verb" in classes.values()
    if idiom := idiom_around(text, match.start, match.end, may_be_verb, source):
        return Application([], reason=f"{written} is part of the phrase {idiom}")
    # A phrase is seldom of two classes, and its target may be any part of a sentence.
    if " " in entry.source and not any(each.part_of_speech for _, each in entry.grammar):
        return Application([*entry.targets], used)
    if used in ("noun", "verb"):
        suits = None, *(["verb"] if used == "verb" else ["noun", "adjective", "adverb"])
        targets = [each for each in entry.targets if classes[each] in suits]
        return Application(
            targets, used, reason=None if targets else reason_against(entry, written, used, target)
        )
    # A noun before a noun is often tagged as an adjective, so only a verb is in doubt there.
    kinds = {each == "verb" for each in classes.values() if each}
    return Application([*entry.targets], used, kinds == {True} if used else len(kinds) == 1)


def reason_against(entry: Entry, written: str, used: WordClass, language: Language) -> str:
    listed = class_of(entry, entry.targets[0], language)
    given = entry.grammar_of(entry.targets[0]).part_of_speech
    kind = f"is {_with_article(listed)}" if listed and (given or listed == "verb") else "is none"
    return f"{written} is {_with_article(used)} here, and {entry.targets[0]} {kind}"


def _with_article(word: str) -> str:
    return f"an {word}" if word[0] == "a" else f"a {word}"
