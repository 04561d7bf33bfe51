"""Choosing among the translations of one source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain

from raytm.languages.cldr import plural_category
from raytm.languages.language import Language
from raytm.languages.plurals import Numbers
from raytm.memory.units import Occurrence, StoredUnit

_EVERY_COUNT = 1000
_Merit = tuple[bool, int, int, int]
"""Of a unit wherever it is wanted: whether it is whole, its locale, its date, and its place."""
_Ranked = tuple[_Merit, StoredUnit]
_Best = dict[tuple[str, ...], dict[Numbers, _Ranked]]
"""By a cue, such as an id or a neighbour, the best unit for each plural form."""


class Rivals:
    """A label may have thousands of them, so only the best for each cue is kept."""

    def __init__(self, files: Iterable[Iterable[StoredUnit]], language: Language) -> None:
        self._language, self._files = language, list[_Best]()
        self.count = newest = 0
        for units in files:
            best: _Best = {}
            for unit in units:
                self.count, newest = self.count + 1, max(newest, unit.date)
                # A translation without a date overrides those that were read before it.
                date = unit.date or newest
                merit = not unit.is_part, -(unit.locale_distance or 0), date, self.count
                for cue in _cues(unit.occurrence):
                    forms = best.setdefault(cue, {})
                    if (known := forms.get(unit.occurrence.numbers)) is None or known[0] < merit:
                        forms[unit.occurrence.numbers] = merit, unit
            self._files += [best] * bool(best)

    def ranked(self, wanted: Occurrence) -> list[StoredUnit]:
        """The best first.

        Neighbours choose only within a file. A list of corrections has other neighbours than the
        translations that it corrects, and would never be heard.
        """
        files = filter(None, (self._ranked_in(best, wanted) for best in self._files))
        order = sorted(files, key=lambda own: (_fit(own[0][1], wanted), own[0][0]), reverse=True)
        return [unit for own in order for _, unit in own]

    def _ranked_in(self, best: _Best, wanted: Occurrence) -> list[_Ranked]:
        def rank(each: _Ranked) -> tuple[tuple[int, ...], int, _Merit]:
            stored = each[1].occurrence
            neighbours = _same(stored.before, wanted.before) + _same(stored.after, wanted.after)
            return _fit(each[1], wanted), neighbours, each[0]

        found = dict(each for cue in _cues(wanted) for each in best.get(cue, {}).values())
        fitting = (each for each in found.items() if self._has_form(each[1], wanted))
        return sorted(fitting, key=rank, reverse=True)

    @cached_property
    def is_contested(self) -> bool:
        """Whether the source has different translations under different contexts."""
        targets = defaultdict[Numbers, set[str]](set)
        for cue, forms in chain.from_iterable(best.items() for best in self._files):
            for numbers, (_, unit) in forms.items() if cue[0] == "context" and cue[1] else ():
                targets[numbers].add(unit.target)
        return any(len(each) > 1 for each in targets.values())

    def _has_form(self, unit: StoredUnit, wanted: Occurrence) -> bool:
        if not wanted.numbers or (
            wanted.id and wanted.id == unit.occurrence.id and not unit.occurrence.numbers
        ):
            return True
        if unit.occurrence.numbers:
            return wanted.numbers[0] in unit.occurrence.numbers
        # Of several plurals, a translation that names none may be any.
        return wanted.numbers[0] == 1 or not _has_several_plurals(self._language)


def _cues(place: Occurrence) -> Iterator[tuple[str, ...]]:
    yield ("any",)
    yield "context", place.context
    if place.id:
        yield from (("id", place.id), ("id and context", place.id, place.context))
    if place.before or place.after:
        yield from (("before", place.before), ("after", place.after))
        yield "between", place.before, place.after


def _same(ours: str, theirs: str) -> bool:
    return bool(ours) and ours == theirs


def _fit(unit: StoredUnit, wanted: Occurrence) -> tuple[int, ...]:
    stored = unit.occurrence
    return (
        # Files reuse ids such as 1 and 2, and so a context that differs outweighs an id.
        not (stored.context and wanted.context and stored.context != wanted.context),
        _same(stored.id, wanted.id) + _same(stored.context, wanted.context),
        # A plural form is best for a plural form. Without a count, that for the most counts is.
        bool(stored.numbers) if wanted.numbers else len(stored.numbers) or _EVERY_COUNT,
    )


@cache
def _has_several_plurals(language: Language) -> bool:
    return len({plural_category(number, language, False) for number in range(1, 200)}) > 2
