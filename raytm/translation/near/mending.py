"""Mending a near match with any model that scores, continues and aligns.

The model continues from the person's words before the first doubtful one. Its words then replace
the person's only where those are stale, or where it translates something new.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rapidfuzz.distance import Prefix

from raytm.engines.engine import Candidate, Score, Scoring, Strategy
from raytm.languages.function_words import roles_of
from raytm.translation.asking import Asker
from raytm.translation.drafts import Attempt
from raytm.translation.modes import Mode
from raytm.translation.near.differences import keys_of
from raytm.translation.near.merging import Merged, Merger
from raytm.translation.near.new_words import find_new_words
from raytm.translation.near.staleness import Mend, by_token, tokens_with_fields
from raytm.translation.rewriting import as_given

_MISFIT = 3.5
"""The fall in a kept word's log-probability if it does not go with the model's words before it."""
_MERGES = 3
_STEM = 4
"""Two words that start with this many of the same letters are taken for one."""


@dataclass
class _Merging:
    mend: Mend
    attempt: Attempt
    """The model's whole translation."""
    merger: Merger
    taken: set[int]
    result: Attempt | None = None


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
        mend.kept = mend.first_doubtful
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

    It is None if the model did not itself translate each new word, or `saw_match` and copied a
    stale one.
    """
    mergings: list[_Merging | None] = [None] * len(mends)
    written = {
        at: tokens_with_fields(each.segment.text, mend.draft.source, each.placing.places)
        for at, (mend, each) in enumerate(zip(mends, attempts, strict=True))
        if each.segment.text.strip()
    }
    found = find_new_words(asker, [(mends[at].change, model) for at, model in written.items()])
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
    written = keys_of(merger.model)
    for number, (is_same, old, new) in enumerate(merger.stretches):
        for_new = [written[at] for at in new if at in wanted]
        # The word after a new one is stale only in that something else must come first.
        if is_same and (for_new or not stale.isdisjoint(old[number > 0 :])):
            return True
        # A model that starts to copy a word may notice too late, and change only its end.
        if any(Prefix.similarity(word, keys[at]) >= _STEM for word in for_new for at in old):
            return True
    return False


def _try_merges(asker: Asker, mergings: Sequence[_Merging]) -> list[_Merging]:
    """Score each merge. Returns those whose seams show, which now follow the model further."""
    for each in mergings:
        taken = each.merger.with_brackets(each.taken)
        each.taken = each.merger.with_moved(taken, roles_of(asker.languages[1].code))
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
        if each.taken and not each.mend.change.added and score.total < each.mend.now.total:
            # The source only lost words, and the stored text fits what is left better than this.
            merged, score = each.merger.merged(()), each.mend.now
        elif more := _misfits(each, merged, score):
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
        for (number, own), now in zip(origins, by_token(score), strict=True)
        if own is not None and before[own] - now >= _MISFIT
    )
    return {each for each in found if each is not None}
