"""What becomes of each sentence's near match: substituted, mended, or left for the engine."""

from collections.abc import Sequence
from dataclasses import replace

from raytm.engines.engine import Candidate
from raytm.segments.results import Flag
from raytm.translation.asking import Asker
from raytm.translation.capitals import in_ordinary_case
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.modes import Mode
from raytm.translation.near.change import Change
from raytm.translation.near.mending import continue_matches, follow_matches, merge
from raytm.translation.near.staleness import Mend, weigh_matches
from raytm.translation.near.substitution import substituted, with_last_mark

_SPOILT = "negation", "omission", "addition", "repetition"
"""The warnings for which a mended match is given up, beside the faults."""
_LEAST = 60
"""The least score that is worth mending, which takes twice the time of translating."""
_LONGEST = 1500
"""The most bytes of a sentence, or of its match, that a model scores. Each may be a subword."""


def reuse_matches(asker: Asker, drafts: Sequence[Draft], mode: Mode) -> list[Mend]:
    """Give a first translation to each draft whose match can be made to fit.

    Returns those that the model has weighed.
    """
    mends = substitute_or_weigh(asker, drafts)
    for mending in [follow_matches] * asker.engine.abilities.matches + [continue_matches]:
        waiting = [each for each in mends if not each.draft.best]
        for mend, mended in zip(waiting, mending(asker, waiting, mode), strict=True):
            if mended and _is_sound(mended, mend.change):
                draft = mend.draft
                draft.first, draft.best, draft.match_use = mended, mended, "mended"
                draft.missed.update(mended.placing.missed)
    return mends


def substitute_or_weigh(asker: Asker, drafts: Sequence[Draft]) -> list[Mend]:
    """Finish each draft for which rules suffice. Returns those that the model could mend."""
    abilities, left = asker.engine.abilities, []
    for draft in drafts:
        if not (abilities.translating and (change := _change_of(draft, asker))):
            continue
        if text := substituted(change):
            attempt = asker.attempt(draft, Candidate(text))
            if not attempt.faults and _is_sound(attempt, change):
                draft.first = draft.best = attempt
                draft.match_use = "substituted"
                continue
        texts = change.match.target, change.old.text, change.new.text
        if change.match.score >= _LEAST and all(map(can_score, texts)):
            left.append((draft, change))
    return weigh_matches(asker, left) if abilities.scoring and abilities.continuing else []


def can_score(text: str) -> bool:
    return len(text.encode()) <= _LONGEST


def finish_mends(asker: Asker, mends: Sequence[Mend]) -> None:
    """Bring the person's words back where the model wrote a sentence anew, and note any doubt."""
    anew = [
        (replace(mend, kept=0), best)
        for mend in mends
        if (best := mend.draft.best)
        if mend.draft.match_use != "mended" or best is not mend.draft.first
    ]
    merged = merge(asker, [mend for mend, _ in anew], [best for _, best in anew])
    for (mend, best), new in zip(anew, merged, strict=True):
        if new and new is not best and _is_sound(new, mend.change) and new.rank <= best.rank:
            mend.draft.best, mend.draft.match_use = new, "mended"
        elif new is not best:
            mend.draft.match_use = "unused"
    for draft, change in ((each.draft, each.change) for each in mends):
        best = draft.best if draft.match_use == "mended" else None
        if best and (doubt := change.doubt(best.segment.text)):
            draft.best = replace(best, notes=(*best.notes, Flag("match", doubt)))


def _change_of(draft: Draft, asker: Asker) -> Change | None:
    """None if the draft has no match that may be built on."""
    # Capitals cannot be taken back.
    if not (match := draft.given.match) or match.target.isupper() > draft.given.text.isupper():
        return None
    if not asker.engine.abilities.markup:
        old = in_ordinary_case(match.source, asker.languages[0])
        match = replace(match, source=old or match.source)
    change = Change(
        with_last_mark(match, draft.source, asker.languages[1]), draft.source, asker.languages
    )
    return None if change.turns_sense else change


def _is_sound(attempt: Attempt, change: Change) -> bool:
    """A term that it lacks is left to the repairs."""
    flags = (each for each in attempt.flags if each.kind not in ("term", "forbidden"))
    is_flagged = any(each.is_fault or each.kind in _SPOILT for each in flags)
    return not is_flagged and not any(change.survivors(attempt.segment.text))
