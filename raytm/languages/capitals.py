"""Which capitals belong to a term, and which to the place where it stands."""

from raytm.languages.language import Language
from raytm.languages.words import WORD

CAPITALISES_NOUNS = {"de", "lb"}
# In capitals, µg reads as milligrams and β as a B.
_SYMBOLS = {"µg", "μg", "µl", "μl", "µm", "μm", "µmol", "μmol", "µ", "μ", "α", "β", "γ", "δ"}


def is_acronym(term: str) -> bool:
    """Whether the term is short enough to be another word in lower case, as WHO and AIDS are."""
    return len(term) <= 4 and term.isalpha() and sum(map(str.isupper, term)) >= min(2, len(term))


def capitalise(text: str) -> str:
    """The text with a first capital, unless its first word has capitals of its own, as pH has."""
    first = WORD.match(text)
    if first and first[0].islower() and first[0] not in _SYMBOLS:
        return text[0].title() + text[1:]
    return text


def follow_capitals(
    target: str, term: str, written: str, *, starts_sentence: bool, language: Language | None = None
) -> str:
    """The target as it should be written, where the sentence has the source `term` as `written`.

    A capital that only starts the sentence is not passed on, since the target may land elsewhere.
    `language` is the target's: German keeps a capital that any other language would drop.
    """
    if written.isupper() and sum(map(str.isupper, written)) > 1 and not _is_all_acronyms(term):
        return WORD.sub(lambda word: upper(word[0]), target)
    # An acronym that the target has in lower case is spelt as the sentence has it.
    acronyms = {w.lower(): w for w in WORD.findall(written) if _has_inner_capital(w)}
    target = WORD.sub(lambda word: acronyms.get(word[0], word[0]), target)
    if term[:1].islower() and written[:1].isupper() and not starts_sentence:
        # The capital of `HIV test` for `hiv test` belongs to the acronym.
        return capitalise(target) if _is_capitalised(written) else target
    # The glossary capitalises both sides, and the sentence shows that this is no name.
    if written[:1].islower() and _is_capitalised(term) and _is_capitalised(target):
        if language and language.code in CAPITALISES_NOUNS:
            return target
        if " " in term and term.istitle() and target.istitle() and written.islower():
            target = WORD.sub(lambda word: word[0].lower() if word[0][1:] else word[0], target)
        return target[0].lower() + target[1:]
    return target


def _has_inner_capital(word: str) -> bool:
    return word[1:] != word[1:].lower()


def _is_all_acronyms(term: str) -> bool:
    words = [word for word in WORD.findall(term) if word.lower() != word.upper()]
    return all(word.isupper() or _has_inner_capital(word) for word in words)


def _is_capitalised(text: str) -> bool:
    first = WORD.match(text)
    if first is None or not (first[0].istitle() and first[0].isalpha()):
        return False
    # A lone capital is a word in `À jeun` and `L'eau`, but a symbol in `T cell`.
    return len(first[0]) > 1 or first[0] == "À" or text[1:2] in ("'", "’")


def upper(word: str) -> str:
    return word if _has_inner_capital(word) or word in _SYMBOLS else word.upper()
