"""Following a hypothesis through its constraints.

The automaton reads characters and not subwords, so a term counts however the model splits it,
and only where it stands as whole words.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from raytm.checks.source import Constraint
from raytm.languages.capitals import capitalise
from raytm.languages.words import is_word_character
from raytm.model.subwords import SPACE, Subwords

BANNED = 100.0
"""The cost of a forbidden target or a spare placeholder. It is finite, so no search runs dry."""
SAID_TWICE = 4.0
"""The cost of writing a term more often than the source has it."""
_MAX_TARGETS = 8
_END = "\0"


@cache
def _is_letter(character: str) -> bool:
    # A byte may be part of a letter, so no term may touch one.
    return is_word_character(character) or "\udc80" <= character <= "\udcff"


class Alphabet:
    """What each id of a vocabulary writes."""

    def __init__(self, subwords: Subwords) -> None:
        self.subwords, self.spellings = subwords, list(subwords.spellings)
        self.end, silent = subwords.controls.end, set(subwords.controls.never_written)
        self.spellings[self.end] = _END
        self.ids = {text: i for i, text in enumerate(self.spellings) if i not in silent}
        breaks = (i for text, i in self.ids.items() if text != _END and not _is_letter(text[-1]))
        self.space = self.ids[SPACE] if SPACE in self.ids else next(breaks)
        """An id that ends a word. Not every vocabulary has a space by itself."""
        self.inside_word = np.array([_is_letter(text[0]) for text in self.spellings])
        """The ids that would go on with the word before them."""


@dataclass(eq=False)
class _Form:
    """One spelling of a wanted or a banned phrase."""

    text: str
    opens_word: bool
    closes_word: bool
    spaced_start: int
    """Its first id where a space comes before it."""
    next_ids: list[list[int]]
    """The id that goes on from each character, where the vocabulary has one."""
    written: list[int]
    """How many of its ids are written before each character, and at its end."""
    cost: float
    """What it costs where no constraint wants it."""
    meets: list[int] = field(default_factory=list)


def _spell(phrase: str, cost: float, alphabet: Alphabet) -> _Form:
    subwords = alphabet.subwords
    ids = subwords.encode_term(phrase)
    pieces = [alphabet.spellings[piece] for piece in ids]
    spaced = pieces[0].startswith(SPACE)
    pieces[0] = pieces[0].removeprefix(SPACE)
    text, next_ids, written = "".join(pieces).removesuffix(SPACE), [], []
    for count, piece in enumerate(pieces):
        for at in range(len(piece)):
            prefixes = (piece[at:end] for end in range(len(piece), at, -1))
            next_ids.append([alphabet.ids[part] for part in prefixes if part in alphabet.ids][:1])
            written.append(count)
    start = ids[0] if spaced else alphabet.space
    edges = is_word_character(phrase[0]), is_word_character(phrase[-1])
    size = len(text)
    return _Form(text, *edges, start, next_ids[:size], [*written[:size], len(ids)], cost)


_Run = tuple[_Form, int]
"""A form that the text ends with or has just passed, and the characters since it began."""


class State(NamedTuple):
    met: frozenset[int]
    runs: tuple[_Run, ...]
    last: str
    """What the text ends with: a space, "a" for any letter, or "." for anything else."""


class Progress(NamedTuple):
    """What the search needs to know of a state."""

    bank: float
    """How many ids of the constraints are written, less those of a banned phrase."""
    may_end: bool
    needs_break: bool
    """Whether a term is written, and counts once its last word ends."""
    advancing: list[int]
    """The ids that take a constraint further. Following the first always meets them all."""


class Automaton:
    start = State(frozenset(), (), ".")

    def __init__(
        self, constraints: Sequence[Constraint], banned: Iterable[str], alphabet: Alphabet
    ) -> None:
        self._alphabet = alphabet
        self._steps: dict[tuple[State, int], tuple[State, float]] = {}
        self._progress: dict[State, Progress] = {}
        forms: dict[str, _Form] = {}

        def add(phrase: str, cost: float) -> _Form:
            form = _spell(phrase, cost, alphabet)
            return forms.setdefault(form.text, form)

        # The one with least choice comes first, so a target that two accept is credited to it.
        can_spell = alphabet.subwords.can_spell
        possible = (c for c in constraints if any(map(can_spell, c.spellings)))
        self._wanted = sorted(possible, key=lambda c: len(c.targets))
        self._offers: list[list[_Form]] = []
        self._follows: list[set[int]] = []
        for index, constraint in enumerate(self._wanted):
            targets = [*filter(can_spell, dict.fromkeys(constraint.spellings))][:_MAX_TARGETS]
            is_term = constraint.kind == "term"
            offers = [add(target, SAID_TWICE if is_term else BANNED) for target in targets]
            free_case = is_term and not (
                constraint.entry.verbatim or constraint.entry.case_sensitive
            )
            capitalised = filter(can_spell, map(capitalise, targets if free_case else ()))
            others = [add(target, SAID_TWICE) for target in capitalised]
            for form in dict.fromkeys(offers + others):
                form.meets.append(index)
            self._offers.append(offers)
            alike = (i for i in range(index) if self._wanted[i].kind == constraint.kind)
            self._follows.append(set(alike) if constraint.kind == "positional" else set())
        for phrase in banned:
            spellings = phrase, phrase.lower(), capitalise(phrase), phrase.upper()
            for spelling in filter(can_spell, spellings):
                add(spelling, BANNED)
        self._starting: dict[str, list[_Form]] = {}
        for form in forms.values():
            self._starting.setdefault(form.text[0], []).append(form)
        self._sizes = [offers[0].written[-1] for offers in self._offers]
        self.size = sum(self._sizes)
        """The number of ids that the constraints need."""

    def step(self, state: State, piece: int) -> tuple[State, float]:
        """The state after an id, and what that id costs."""
        key = state, piece
        if key not in self._steps:
            total = 0.0
            for character in self._alphabet.spellings[piece]:
                state, cost = self._read(state, character)
                total += cost
            self._steps[key] = state, total
        return self._steps[key]

    def _wanting(self, form: _Form, met: frozenset[int]) -> int | None:
        return next((i for i in form.meets if i not in met and self._follows[i] <= met), None)

    def _read(self, state: State, character: str) -> tuple[State, float]:
        letter, met, cost = _is_letter(character), state.met, 0.0
        runs = [
            (form, age + 1)
            for form, age in state.runs
            if form.text[age : age + 1] == character
            or age > len(form.text)
            or (age == len(form.text) and not (letter and form.closes_word))
        ]
        for form in self._starting.get(character, ()):
            if not (form.opens_word and state.last == "a"):
                runs.append((form, 1))
        ended = [run for run in runs if run[1] > len(run[0].text)]
        for form, age in sorted(ended, key=lambda run: (-run[1], -len(run[0].text))):
            # A phrase waits while a longer term around it may still be completed.
            if (form, age) not in runs or any(
                age <= began <= len(other.text) and self._wanting(other, met) is not None
                for other, began in runs
            ):
                continue
            runs.remove((form, age))
            index = self._wanting(form, met)
            if index is None:
                cost += form.cost
                continue
            met |= {index}
            # Its characters are now taken, but a banned phrase that reaches beyond them is not.
            since = age - len(form.text)
            runs = [
                (other, began)
                for other, began in runs
                if began <= since
                or (not other.meets and (began > age or began - len(other.text) < since))
            ]
        last = "a" if letter else SPACE if character == SPACE else "."
        return State(met, tuple(runs), last), cost

    def progress(self, state: State) -> Progress:
        if state not in self._progress:
            self._progress[state] = self._measure(state)
        return self._progress[state]

    def _measure(self, state: State) -> Progress:
        settled = self.step(state, self._alphabet.end)[0].met
        ahead, behind, advancing = 0.0, 0, []
        for form, age in state.runs:
            written, index = form.written[min(age, len(form.text))], self._wanting(form, state.met)
            if index is not None:
                ahead = max(ahead, self._sizes[index] * written / form.written[-1])
                advancing += form.next_ids[age] if age < len(form.text) else []
            elif not form.meets:
                behind = max(behind, written)
        space, subwords = self._alphabet.space, self._alphabet.subwords
        spaced = subwords.language.spaced
        for index, offers in enumerate(self._offers):
            if index in settled or not self._follows[index] <= settled:
                continue
            for form in offers:
                if state.last == SPACE:
                    advancing += form.next_ids[0] or [form.spaced_start]
                    ahead = max(ahead, float(spaced and form.spaced_start == space))
                else:
                    advancing.append(form.spaced_start)
                    joins = form.opens_word and state.last == "a"
                    if (subwords.pretrained or not spaced) and not joins:
                        advancing += form.next_ids[0]
        bank = sum(self._sizes[index] for index in state.met) + ahead - behind
        return Progress(bank, len(settled) == len(self._wanted), settled != state.met, advancing)
