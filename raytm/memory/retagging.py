"""Giving a memory's translation a document's tags, at the places where its reviewer put them."""

from collections import defaultdict
from itertools import count

from raytm.formats.inline import LINE_BREAK, TAG


def with_breaks_tagged(text: str) -> str:
    """The text with a tag for each line break, as a document gives it to the translator."""
    numbers = count(10**6)
    return LINE_BREAK.sub(lambda _: f'<br id="{next(numbers)}"/>', text.strip())


def bare(text: str) -> str:
    """The text without its tags, and so without spaces, for which a tag may stand."""
    return "".join(TAG.sub("", text).split())


def retag(source: str, target: str, wanted: str) -> str:
    """The translation of `source`, with the tags that `wanted` has at the same places."""
    ours, theirs, names = _tags_by_place(source), _tags_by_place(wanted), dict[str, str]()
    for place, old in ours.items():
        new = theirs.get(place, [])
        # A document keeps back the codes at a segment's edges, and may fuse those side by side.
        if place == 0:
            names.update(zip(old[::-1], new[::-1], strict=False))
        elif len(old) == len(new) or place == len(bare(source)):
            names.update(zip(old, new, strict=False))
        else:
            names[old[0]] = "".join(new)
    return TAG.sub(lambda tag: names.get(tag[0]) or " " * tag[0].startswith("<br"), target).strip()


def _tags_by_place(text: str) -> dict[int, list[str]]:
    places, place = defaultdict[int, list[str]](list), 0
    for at, part in enumerate(TAG.split(text)):
        if at % 2:
            places[place].append(part)
        else:
            place += len(bare(part))
    return places
