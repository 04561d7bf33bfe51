"""Which capitals belong to a term, and which to the place where it stands."""

from raytm.text.words import WORD


def is_acronym(term: str) -> bool:
    """Whether the term is short enough to be another word in lower case, as WHO and AIDS are."""
    return len(term) <= 4 and term.isalpha() and sum(map(str.isupper, term)) >= min(2, len(term))


def follow_capitals(target: str, term: str, written: str, *, starts_sentence: bool) -> str:
    """The target as it should be written, where the sentence has the source `term` as `written`.

    A capital that only starts the sentence is not passed on, since the target may land elsewhere.
    """
    if written.isupper() and sum(map(str.isupper, written)) > 1 and not _has_inner_capital(term):
        return WORD.sub(lambda word: _upper(word[0]), target)
    if _is_capitalised(term):
        # The glossary capitalises both sides, and the sentence shows that this is no name.
        if written[:1].islower() and _is_capitalised(target):
            return _lower(target, term, written)
    elif term[:1].islower() and written[:1].isupper() and not starts_sentence:
        first = WORD.match(target)
        if first and first[0].islower():
            return target[0].title() + target[1:]
    return target


def _has_inner_capital(term: str) -> bool:
    """Whether every word has a capital of its own past the first letter: WHO, pH, SARS-CoV-2."""
    words = [word for word in WORD.findall(term) if word.lower() != word.upper()]
    return term.isupper() or all(word[1:] != word[1:].lower() for word in words)


def _is_capitalised(text: str) -> bool:
    first = WORD.match(text)
    if first is None or not first[0].istitle():
        return False
    # A lone capital is a word in `À jeun` and `L'eau`, but a symbol in `T-cell`.
    return first[0].isalpha() and (len(first[0]) > 1 or text[1:2] in (" ", "'", "’"))


def _upper(word: str) -> str:
    # µg must not become ΜG, which reads as milligrams.
    return word if word[1:] != word[1:].lower() or "µ" in word or "μ" in word[:1] else word.upper()


def _lower(target: str, term: str, written: str) -> str:
    words = WORD.findall(term)
    if len(words) > 1 and all(map(str.istitle, words)) and written.islower() and target.istitle():
        return WORD.sub(lambda word: word[0].lower() if len(word[0]) > 1 else word[0], target)
    return target[0].lower() + target[1:]
