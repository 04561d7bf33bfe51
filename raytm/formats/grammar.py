"""What a termbase may say of a target term's grammar, and how tools spell it."""

import re
from typing import Literal, NamedTuple

PartOfSpeech = Literal["noun", "verb", "adjective", "adverb"]
Gender = Literal["masculine", "feminine", "neuter"]

_PARTS: dict[PartOfSpeech, str] = {
    "noun": "noun n nn nom subst substantive nounphrase np propernoun commonnoun",
    "verb": "verb v vb verbe verbphrase vp",
    "adjective": "adjective adj adjectif",
    "adverb": "adverb adv adverbe",
}
_GENDERS: dict[Gender, str] = {
    "masculine": "masculine m masc masculin male",
    "feminine": "feminine f fem fém féminin female",
    "neuter": "neuter n neut nt neutral",
}
_PART_OF = {word: part for part, words in _PARTS.items() for word in words.split()}
_GENDER_OF = {word: gender for gender, words in _GENDERS.items() for word in words.split()}


class Grammar(NamedTuple):
    part_of_speech: PartOfSpeech | None = None
    gender: Gender | None = None
    forms: tuple[str, ...] = ()
    """Irregular forms, with the plural first."""


def parse_grammar(part_of_speech: str, gender: str, forms: list[str]) -> Grammar | None:
    """A value that says nothing of use, such as `other` or `phrase`, is left out."""
    grammar = Grammar(
        _PART_OF.get(re.sub(r"\W|_", "", part_of_speech.lower())),
        _GENDER_OF.get(re.sub(r"\W|_", "", gender.lower())),
        tuple(form.strip() for cell in forms for form in re.split("[|;,]", cell) if form.strip()),
    )
    return grammar if any(grammar) else None
