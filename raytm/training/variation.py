"""Rows in capitals, in Title Case or with typos, after OpusTrainer (Bogoychev et al., 2023).

Each change is a new text for each character, from which the tags' new offsets follow.
"""

import random
import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

from raytm.corpus.tag import Row
from raytm.languages.capitals import capitalise, upper
from raytm.languages.language import Language
from raytm.languages.words import WORD
from raytm.model.vocabulary import Vocabulary
from raytm.training.settings import Variation

_Letters = list[str]
_CODE = re.compile(r"\S*(?:[%$&#@]\w|[{}<>_\\=\d]|://|^/|\w\.\w\w)\S*")
"""A placeholder, an address or a number, which no translation may spell differently."""
_UNIT = re.compile(r"(?<=\d)\s[^\W\d]{1,4}\b(?:/\w+)*")
_LONGEST_IN_CAPITALS = 200
"""In characters. Capitals have short subwords, so a longer text may not fit the network."""
_WORDS_PER_TYPO = 15
_KEYBOARD = "qwertyuiop", "asdfghjkl", "zxcvbnm", "йцукенгшщзх", "фывапролджэ", "ячсмитьбю"
_NEIGHBOURS = {
    key: row[max(0, at - 1) : at] + row[at + 1 : at + 2]
    for row in _KEYBOARD
    for at, key in enumerate(row)
}


def _words(text: str) -> Iterator[re.Match[str]]:
    """The words that a person might write otherwise."""
    fixed = {at for kind in (_CODE, _UNIT) for m in kind.finditer(text) for at in range(*m.span())}
    return (word for word in WORD.finditer(text) if word.start() not in fixed)


def _upper_case(text: str, language: Language) -> _Letters:
    letters, dotted = list(text), {"i": "İ"} if language.code in ("tr", "az") else {}
    for word in _words(text):
        if upper(word[0]) != word[0]:
            letters[word.start() : word.end()] = (dotted.get(c) or c.upper() for c in word[0])
    return letters


def _title_case(text: str) -> _Letters:
    letters = list(text)
    for word in _words(text):
        if capitalise(word[0]) != word[0] and text[word.start() - 1 : word.start()] not in (
            "'",
            "’",
        ):
            letters[word.start()] = word[0][0].title()
    return letters


def _mistyped(row: Row, tags: list[Row], chance: random.Random) -> _Letters:
    """A misspelt term would not be tagged, and a name is copied, so both stay as they are."""
    text, letters = row["source"], list(row["source"])
    words = [
        word
        for word in _words(text)
        if len(word[0]) > 3
        and word[0].islower()
        and word[0] not in row["target"]
        and not any(tag["start"] <= word.end() + 1 and word.start() < tag["end"] for tag in tags)
    ]
    joinable = {a.end() for a, b in pairwise(words) if text[a.end() : b.start()] == " "}
    for word in chance.sample(words, min(len(words), 1 + len(words) // _WORDS_PER_TYPO)):
        at = chance.randrange(word.start() + 1, word.end())
        before, key = text[at - 1], text[at]
        near = chance.choice(_NEIGHBOURS.get(key, key))
        slips = [{at: wrong} for wrong in ("", key + key, key + near, near, " " + key)]
        slips += [{at - 1: key, at: before}] + [{word.end(): ""}] * (word.end() in joinable)
        for place, typed in chance.choice(slips).items():
            letters[place] = typed
    return letters


def _rewritten(row: Row, tags: list[Row], side: str, letters: _Letters) -> tuple[Row, list[Row]]:
    """The row with another source or target, which has no ids, and its tags at their new places."""
    ends, prefix = [0, *accumulate(map(len, letters))], "target_" if side == "target" else ""
    edges = f"{prefix}start", f"{prefix}end"
    moved = [tag | {edge: ends[tag[edge]] for edge in edges} for tag in tags]
    return row | {side: "".join(letters), f"{side}_ids": None}, moved


def _tag_in_capitals(tag: Row, before: str, after: str, change: Callable[[str], str]) -> Row:
    """A tag whose words in the reference went from `before` to `after`."""
    if "written" in tag:
        return tag | {key: change(tag[key]) for key in ("target", "written")}
    if after == before:
        return tag
    is_copied = tag["target"].lower() == before.lower()
    return tag | {"target": after if is_copied else change(tag["target"])}


def _in_capitals(row: Row, tags: list[Row], vocabulary: Vocabulary) -> tuple[Row, list[Row]]:
    new, moved = row, tags
    for side in "source", "target":
        letters = _upper_case(row[side], getattr(vocabulary, side).language)
        new, moved = _rewritten(new, moved, side, letters)
    too_long = max(len(row["source"]), len(row["target"])) > _LONGEST_IN_CAPITALS
    # From a script without capitals, the model would learn to write them at random.
    if too_long or new["source"] == row["source"] or not vocabulary.target.can_spell(new["target"]):
        return row, tags

    def change(text: str) -> str:
        return "".join(_upper_case(text, vocabulary.target.language))

    def written(pair: Row, tag: Row) -> str:
        return pair["target"][tag["target_start"] : tag["target_end"]]

    return new, [
        _tag_in_capitals(tag, written(row, old), written(new, tag), change)
        for old, tag in zip(tags, moved, strict=True)
    ]


def vary(
    row: Row, tags: list[Row], variation: Variation, vocabulary: Vocabulary, chance: random.Random
) -> tuple[Row, list[Row]]:
    """The row and its tags as this draw has them. Only capitals change the target."""
    if chance.random() < variation.typos:
        row, tags = _rewritten(row, tags, "source", _mistyped(row, tags, chance))
    case = chance.random()
    if case < variation.upper_case:
        return _in_capitals(row, tags, vocabulary)
    if case < variation.upper_case + variation.title_case:
        return _rewritten(row, tags, "source", _title_case(row["source"]))
    return row, tags
