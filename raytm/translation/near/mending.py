"""Mending a near match with any model that scores, continues and aligns.

The model scores the person's translation against the old source and against the new one. The
words that became less likely are stale, and those that it merely dislikes are not. It continues
from the words before the first stale one. Its words then replace the person's only where those
are stale, or where it translates something new.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from raytm.checks.source import Source
from raytm.engines.engine import Candidate, Score, Scoring, Strategy
from raytm.glossary.entries import Found
from raytm.languages.function_words import roles_of
from raytm.segments.alignment import Words
from raytm.translation.asking import Asker
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.modes import Mode
from raytm.translation.near.change import Change
from raytm.translation.near.differences import keys_of, tokens_of
from raytm.translation.near.merging import Merged, Merger
from raytm.translation.rewriting import as_given

_DOUBTFUL, _STALE = 0.7, 2.5
"""The fall in a word's log-probability that ends the prefix, and that which makes it stale."""
_MISFIT = 3.5
"""The same, if a kept word does not go with the model's words before it."""
_UNREAD = 0.08
"""A new word that gets less of the model's attention than this was not translated."""
_MERGES = 3


@dataclass
class Mend:
    """One sentence's match, and what the model thinks of each of its tokens and of its end."""

    draft: Draft
    change: Change
    person: Words
    before: np.ndarray
    """The log-probabilities, given the old source."""
    now: Score
    kept: int = 0
    """How many tokens the model is given as its prefix."""

    @property
    def falls(self) -> np.ndarray:
        return self.before - _by_token(self.now)

    @property
    def stale(self) -> set[int]:
        falls = self.falls
        # Where the source lost a word, something has to go, however little the model minds it.
        least = min(_STALE, max(_DOUBTFUL, falls.max())) if self.change.gone else _STALE
        return {*np.flatnonzero(falls >= least).tolist()}


@dataclass
class _Merging:
    mend: Mend
    attempt: Attempt
    """The model's whole translation."""
    merger: Merger
    taken: set[int]
    result: Attempt | None = None


def _by_token(score: Score) -> np.ndarray:
    return np.array([*score.spans, score.total - sum(score.spans)])


def weigh_matches(asker: Asker, asked: Sequence[tuple[Draft, Change]]) -> list[Mend]:
    people = [
        _tokens(change.match.target, change.match.source, change.places) for _, change in asked
    ]
    questions = [
        Scoring(source, person.text, tuple(person.spans))
        for (draft, change), person in zip(asked, people, strict=True)
        for source in (change.match.source, draft.source)
    ]
    scores = iter(asker.engine.score(questions) if questions else ())
    return [
        Mend(draft, change, person, _by_token(next(scores)), next(scores))
        for (draft, change), person in zip(asked, people, strict=True)
    ]


def _tokens(text: str, source: Source, places: Sequence[Found | None]) -> Words:
    met = zip(source.constraints, places, strict=True)
    return tokens_of(text, [(p.start, p.end) for each, p in met if p and each.kind != "term"])


def follow_matches(asker: Asker, mends: Sequence[Mend], mode: Mode) -> list[Attempt | None]:
    """Each match, mended by a model that has learnt to read it, unless that copied too much."""
    matches = (each.change.match for each in mends)
    attempts = _ask(
        asker, mends, [{"examples": ((m.source.text, m.target),)} for m in matches], mode
    )
    return merge(asker, mends, attempts, saw_match=True)


def continue_matches(asker: Asker, mends: Sequence[Mend], mode: Mode) -> list[Attempt | None]:
    """Each match, mended with the model's continuation of its first words."""
    for mend in mends:
        falls = mend.falls
        mend.kept = int((falls >= min(_DOUBTFUL, falls.max())).argmax())
    return merge(asker, mends, _ask(asker, mends, [{"prefix": _prefix(m)} for m in mends], mode))


def _ask(
    asker: Asker, mends: Sequence[Mend], hints: Sequence[dict[str, Any]], mode: Mode
) -> list[Attempt]:
    tags = asker.engine.abilities.tags and mode == "tag"
    given = [as_given(each.draft.source, mode != "off") for each in mends]
    shown = [replace(request, **hint) for request, hint in zip(given, hints, strict=True)]
    answers = asker.engine.translate(shown, Strategy(asker.first_beam, tags)) if mends else []
    return [
        asker.attempt(mend.draft, candidates[0], request if tags else None)
        for mend, request, candidates in zip(mends, given, answers, strict=True)
    ]


def _prefix(mend: Mend) -> str:
    """It ends at a space, since a model that stops inside a word may have to spell its rest."""
    spans, is_spaced = mend.person.spans, mend.change.languages[1].spaced
    while is_spaced and 0 < mend.kept < len(spans):
        start, end = spans[mend.kept]
        if spans[mend.kept - 1][1] < start or not mend.person.text[start:end][0].isalnum():
            break
        mend.kept -= 1
    return mend.person.text[: spans[mend.kept - 1][1]] if mend.kept else ""


def merge(
    asker: Asker, mends: Sequence[Mend], attempts: Sequence[Attempt], saw_match: bool = False
) -> list[Attempt | None]:
    """Give each of the model's translations the person's words, where those still hold.

    It is None if the model did not itself translate each new word.
    """
    mergings: list[_Merging | None] = [None] * len(mends)
    written = {
        at: _tokens(each.segment.text, mend.draft.source, each.placing.places)
        for at, (mend, each) in enumerate(zip(mends, attempts, strict=True))
        if each.segment.text.strip()
    }
    found = _new_words(asker, [(mends[at].change, model) for at, model in written.items()])
    for (at, model), wanted in zip(written.items(), found, strict=True):
        mend = mends[at]
        if wanted is None or min(wanted, default=mend.kept) < mend.kept:
            continue
        merger = Merger(mend.person, model)
        if saw_match and _is_copied(mend, merger, wanted):
            continue
        for place in filter(None, attempts[at].placing.places):
            wanted += [
                n for n, (a, b) in enumerate(model.spans) if a < place.end and place.start < b
            ]
        mergings[at] = _Merging(mend, attempts[at], merger, merger.needed(mend.stale, wanted))
    waiting = [*filter(None, mergings)]
    for _ in range(_MERGES):
        waiting = _try_merges(asker, waiting)
    return [(each.result or each.attempt) if each else None for each in mergings]


def _is_copied(mend: Mend, merger: Merger, wanted: Sequence[int]) -> bool:
    """Whether a stale word is still there, or an old word is all that stands for a new one."""
    keys, roles = keys_of(mend.person), roles_of(mend.change.languages[1].code)
    stale = {at for at in mend.stale if at < len(keys) and keys[at] not in roles}
    # The word after a new one is stale only in that something else must come first.
    return any(
        not stale.isdisjoint(old[number > 0 :]) or not set(wanted).isdisjoint(new)
        for number, (is_same, old, new) in enumerate(merger.stretches)
        if is_same
    )


def _new_words(asker: Asker, asked: Sequence[tuple[Change, Words]]) -> list[list[int] | None]:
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


def _try_merges(asker: Asker, mergings: Sequence[_Merging]) -> list[_Merging]:
    """Score each merge. Returns those whose seams show, which now follow the model further."""
    for each in mergings:
        each.taken = each.merger.with_moved(each.taken, roles_of(asker.languages[1].code))
    made = [(each, each.merger.merged(each.taken)) for each in mergings]
    made = [(each, m) for each, m in made if m.tokens.text != each.attempt.segment.text]
    questions = [
        Scoring(each.mend.draft.source, merged.tokens.text, tuple(merged.tokens.spans))
        for each, merged in made
        if each.taken
    ]
    scores, again = iter(asker.engine.score(questions) if questions else ()), []
    for each, merged in made:
        score = next(scores) if each.taken else each.mend.now
        if more := _misfits(each, merged, score):
            each.taken |= more
            again.append(each)
            continue
        old = each.attempt
        candidate = Candidate(merged.tokens.text, score=score.total, subwords=score.subwords)
        new = asker.attempt(each.mend.draft, candidate, old.shown, old.forced)
        # A doubt about a term that the model was made to write holds for the merge too.
        notes = tuple(flag for flag in old.notes if flag.kind not in ("omission", "length"))
        if new.faults <= old.faults and not any(each.mend.change.survivors(new.segment.text)):
            each.result = replace(new, notes=notes, conjugated=old.conjugated)
    return again


def _misfits(merging: _Merging, merged: Merged, score: Score) -> set[int]:
    merger, before = merging.merger, merging.mend.before
    origins = [*merged.origins, (len(merger.stretches), len(before) - 1)]
    found = (
        merger.around(number, own, merging.taken)
        for (number, own), now in zip(origins, _by_token(score), strict=True)
        if own is not None and before[own] - now >= _MISFIT
    )
    return {each for each in found if each is not None}
