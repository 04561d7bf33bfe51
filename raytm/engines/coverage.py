"""The words of a source that a model never looked at while it wrote its translation."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median

from raytm.languages.function_words import roles_of
from raytm.languages.words import WORD
from raytm.model.subwords import SPACE, Subwords
from raytm.segments.results import Flag

_UNREAD = 0.08
"""A word that gets less of the attention than this, at every step, was not translated."""
_SHARE_OF_MEDIAN = 0.25
"""A small model may spread its attention thinly, so its words are measured against each other."""
_LONG_SENTENCE_WORDS = 20


def omission_flags(
    ids: Sequence[int], peaks: Sequence[float], subwords: Subwords, is_pretrained: bool
) -> Iterator[Flag]:
    """A flag for each stretch of unread words. `peaks` has the most attention that each id got.

    Function words get little anyway, and an idiom may swallow a word or two.
    """
    skipped, language = len(subwords.controls.prefix), subwords.language
    if min(peaks[skipped:], default=1) >= _UNREAD:
        return
    least = _UNREAD if is_pretrained else min(_UNREAD, _SHARE_OF_MEDIAN * median(peaks))
    words, roles = _words(ids[skipped:], peaks[skipped:], subwords), roles_of(language.code)
    content = [
        at
        for at, (text, _) in enumerate(words)
        if (word := WORD.search(text)) and word[0].lower() not in roles and not word[0].isdigit()
    ]
    for is_unread, group in groupby(content, lambda at: words[at][1] < least):
        run = [*group]
        count = len(run) if language.spaced else len(run) // 2
        ends = run[-1] == content[-1] and len(words) >= _LONG_SENTENCE_WORDS
        if is_unread and (count >= 2 or ends):
            stretch = "".join(text for text, _ in words[run[0] : run[-1] + 1])
            message = f"the model left out: {stretch.replace(SPACE, ' ').strip()}"
            yield Flag("omission", message, is_fault=count >= 3 or ends or run == content)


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
