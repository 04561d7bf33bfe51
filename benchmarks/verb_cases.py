"""Verb entries in six kinds of sentence, with the forms that are right in each.

words/verbs.tsv is model-written. Its French forms are the imperative, the third person and the
participle. Its German ones are those, with | before a prefix that stands apart, then the infinitive
with zu, and the third person at the end of a clause.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sense_cases import part_of, word_list


class VerbCase(NamedTuple):
    text: str
    source: str
    target: str
    right: str
    """The pattern of a translation that has the verb in a form that the sentence allows."""


def verb_cases(language: str, part: str) -> Iterator[VerbCase]:
    for row in word_list("verbs.tsv"):
        verb, done, thing = row["source"], row["participle"], row["object"]
        does = "pays" if verb == "pay" else f"{verb}s"
        texts = [
            f"{verb.title()} the {thing} before you continue.",
            f"The assistant {does} the {thing} every day.",
            f"The {thing} was {done} yesterday.",
            f"Here is a list of the {done} {thing}s.",
            f"It is not possible to {verb} the {thing}.",
            f"A warning appears if the user {does} the {thing}.",
        ]
        forms = [form.replace("_", " ") for form in row[f"{language} forms"].split()]
        patterns = (_french if language == "fr" else _german)(row[language], *forms)
        if part_of(verb) == part:
            for text, pattern in zip(texts, patterns, strict=True):
                yield VerbCase(text, verb, row[language], rf"(?i)\b(?:{pattern})(?!\w)")


def _french(infinitive: str, command: str, third: str, participle: str) -> list[str]:
    agreeing = f"{participle}e?s?"
    return [
        f"^(?:{command}|{infinitive})|(?:veuillez|devez|faut) {infinitive}",
        third,
        f"(?:été|était|a|fut) {agreeing}",
        agreeing,
        f"(?:d[e']|d’|peut pas) ?{infinitive}",
        f"{third}|a {participle}",
    ]


def _german(infinitive: str, command: str, third: str, done: str, zu: str, last: str) -> list[str]:
    def apart(form: str, subject: str = "") -> str:
        return re.sub(r"(\w+)(?:\|(\w+))?", lambda m: m[1] + subject + _prefix(m[2]), form)

    return [
        rf"^{apart(command, ' Sie')}|{infinitive}(?=[,.])",
        apart(third),
        rf"{done}(?=\.)",
        rf"{done}en|{done}(?= w)",
        rf"{zu}|{infinitive}(?=\.)",
        rf"{last}(?=[,.])|{done} hat",
    ]


def _prefix(prefix: str | None) -> str:
    return rf" [^,.]* {prefix}(?=[,.])" if prefix else ""
