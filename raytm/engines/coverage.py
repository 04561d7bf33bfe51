"""The words of a source that a model never looked at while it wrote its translation."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from raytm.languages.function_words import roles_of
from raytm.languages.words import WORD
from raytm.model.subwords import SPACE, Subwords

_UNREAD = 0.08
"""A word that gets less of the attention than this, at every step, was not translated."""
_LONG_SENTENCE_WORDS = 20


def unread_words(ids: Sequence[int], peaks: Sequence[float], subwords: Subwords) -> Iterator[str]:
    """Each stretch that has two unread words in a row, or that ends a long sentence.

    `peaks` has, for each id, the most attention that it got. Function words get little anyway.
    """
    skipped, roles = len(subwords.controls.prefix), roles_of(subwords.language.code)
    if min(peaks[skipped:], default=1) >= _UNREAD:
        return
    words = _words(ids[skipped:], peaks[skipped:], subwords)
    content = [
        at
        for at, (text, _) in enumerate(words)
        if (word := WORD.search(text)) and word[0].lower() not in roles and not word[0].isdigit()
    ]
    for is_unread, run in groupby(content, lambda at: words[at][1] < _UNREAD):
        first, *rest = run
        ends = first == content[-1] and len(words) >= _LONG_SENTENCE_WORDS
        if is_unread and (len(rest) >= (1 if subwords.language.spaced else 3) or ends):
            stretch = words[first : max([first, *rest]) + 1]
            yield "".join(text for text, _ in stretch).replace(SPACE, " ").strip()


def _words(
    ids: Sequence[int], peaks: Sequence[float], subwords: Subwords
) -> list[tuple[str, float]]:
    words, controls = list[tuple[str, float]](), subwords.controls
    is_in_tag = False
    for piece, peak in zip(ids, peaks, strict=False):
        # A term has its own check.
        is_in_tag = (is_in_tag or piece in controls.tags[:1]) and piece not in controls.tags[2:3]
        is_control = is_in_tag or piece in controls.tags or piece == controls.unknown
        spelling = "" if is_control else subwords.spellings[piece]
        spelling = spelling.encode(errors="ignore").decode()
        starts = not words or spelling.startswith(SPACE) or words[-1][0].endswith(SPACE)
        if starts or not subwords.language.spaced:
            words.append((spelling, peak))
        else:
            # The full stop after the last word is read even where the word is not.
            words[-1] = words[-1][0] + spelling, max(words[-1][1], peak * spelling.isalnum())
    return words
