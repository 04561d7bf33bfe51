"""The near match of a sentence that went through the model in parts, which have none."""

from collections.abc import Sequence
from dataclasses import replace

from raytm.checks.source import Source
from raytm.engines.engine import Candidate
from raytm.translation.asking import Asker
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.finishing import Finished, finish, matches_of
from raytm.translation.first_pass import open_drafts, untranslated
from raytm.translation.modes import Mode
from raytm.translation.near.reuse import can_score, finish_mends, substitute_or_weigh


def reuse_in_joined(
    asker: Asker, sentences: Sequence[Source], joined: Sequence[Finished], mode: Mode
) -> list[Finished]:
    """Each translation with the person's words where those hold, unless that adds a fault."""
    drafts = open_drafts(asker, sentences, mode)
    waiting = [each for each in untranslated(asker, drafts, mode) if can_score(each.given.text)]
    mends = substitute_or_weigh(asker, waiting)
    for draft, whole in zip(drafts, joined, strict=True):
        draft.best = draft.best or _as_attempt(asker, draft, whole)
    finish_mends(asker, mends)
    used = [each for each in drafts if each.match_use != "unused"]
    finished, results = iter(finish(asker.engine, used, asker.languages)), []
    for draft, whole in zip(drafts, joined, strict=True):
        if draft.match_use != "unused" and _faults(new := next(finished)) <= _faults(whole):
            results.append(new)
        else:
            results.append(replace(whole, matches=matches_of(replace(draft, match_use="unused"))))
    return results


def _as_attempt(asker: Asker, draft: Draft, whole: Finished) -> Attempt:
    pressed = {term.start for term in whole.terms if term.status == "forced"}
    forced = (at for at, each in enumerate(draft.given.constraints) if each.start in pressed)
    attempt = asker.attempt(draft, Candidate(whole.segment.text), forced=frozenset(forced))
    return replace(attempt, notes=tuple(f for f in whole.flags if f not in attempt.flags))


def _faults(finished: Finished) -> int:
    return sum(flag.is_fault for flag in finished.flags)
