"""Where a model's translation has the words that are new in its source."""

from collections.abc import Sequence

from raytm.segments.alignment import Words
from raytm.translation.asking import Asker
from raytm.translation.near.change import Change
from raytm.translation.near.differences import keys_of

_UNREAD = 0.08
"""A new word that gets less of the model's attention than this was not translated."""


def find_new_words(asker: Asker, asked: Sequence[tuple[Change, Words]]) -> list[list[int] | None]:
    """The tokens of each translation that stand for the new words, or None if one has none."""
    copies = [_copies(change, model) for change, model in asked]
    unknown = [at for at, each in enumerate(copies) if None in each]
    pairs = [(asked[at][0].new, asked[at][1]) for at in unknown]
    found: list[list[int] | None] = [[n for n in each if n is not None] for each in copies]
    for at, table in zip(unknown, asker.engine.align(pairs) if pairs else (), strict=True):
        added = zip(asked[at][0].added, copies[at], strict=True)
        attention = table[:, [word for word, copy in added if copy is None]]
        is_read = attention.max(0).min() >= _UNREAD
        found[at] = [*(found[at] or ()), *attention.argmax(0).tolist()] if is_read else None
    return found


def _copies(change: Change, model: Words) -> list[int | None]:
    """For each new word, the token that copies it, if both sides have it equally often."""
    ours, theirs, copies = keys_of(change.new), keys_of(model), list[int | None]()
    for at in change.added:
        same = [number for number, key in enumerate(theirs) if key == ours[at]]
        copies.append(
            same[ours[:at].count(ours[at])] if len(same) == ours.count(ours[at]) else None
        )
    return copies
