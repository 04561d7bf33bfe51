"""The last repair: keep a good prefix, write what must come next, and let the model continue.

Each round mends one violation in each sentence. The old rest of the translation competes with the
model's new one, so a term goes in even if the model then writes nothing of use.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from raytm.engines.engine import Candidate, Scoring, Strategy
from raytm.segments.results import Flag
from raytm.translation.asking import Asker
from raytm.translation.doubts import detour_flag
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.own_words import find_slots
from raytm.translation.rewriting import as_given, with_targets
from raytm.translation.splices import Splice, find_unwanted, with_constraint, without_stray

_CONTINUED_ROUNDS = 4
"""A model that still misses a term after this many has its rest kept, which costs far less."""
_CONTINUED_SPLICES, _DETOURS = 2, 3


@dataclass
class _Trial:
    """A draft's translation while it is mended. It may get worse on its way to getting better."""

    draft: Draft
    attempt: Attempt
    banned: tuple[str, ...] = ()
    detours: int = 0
    """How often the model has been sent round a forbidden word."""
    hopeless: set[int] = field(default_factory=set)
    """The constraints that the check does not find even where they are written."""
    doubts: tuple[Flag, ...] = ()
    prefixes: list[str] = field(default_factory=list)
    options: list[tuple[Attempt, Splice | None]] = field(default_factory=list)
    """This round's candidates, each with its splice unless the model wrote the rest."""

    @property
    def wanted(self) -> int | None:
        """The constraint to write next. A stray code goes first, as it may be one out of order."""
        placing = self.attempt.placing
        missed = () if placing.stray else placing.missed
        return next((index for index in missed if index not in self.hopeless), None)

    def gains(self, other: Attempt) -> bool:
        old, new = self.attempt.placing, other.placing
        if old.stray:
            return len(new.stray) < len(old.stray)
        return self.wanted is None or (len(new.missed) < len(old.missed) and not new.stray)


def write_missing(asker: Asker, drafts: Sequence[Draft]) -> None:
    trials, rounds = [_Trial(d, d.best) for d in drafts if d.best and d.is_faulty], 0
    while trials:
        _splice(asker, trials)
        _score(asker, trials)
        for trial in trials:
            _choose_prefixes(trial, is_continued=rounds < _CONTINUED_ROUNDS)
        _continue(asker, trials)
        _score(asker, trials)
        trials, rounds = [trial for trial in trials if _advance(trial)], rounds + 1


def _splice(asker: Asker, trials: Sequence[_Trial]) -> None:
    """Start each trial's options with those that keep the rest of its text."""
    asked = [(replace(t.draft, best=t.attempt), t.wanted) for t in trials if t.wanted is not None]
    slots = iter(find_slots(asker, asked))
    for trial in trials:
        old, source, splices = trial.attempt, trial.draft.source, []
        if (index := trial.wanted) is not None:
            trial.draft.missed.add(index)
            splices = with_constraint(source, old, index, next(slots), asker.languages[1])
        elif old.placing.stray:
            splices = [without_stray(old)]
        trial.options = []
        for splice in splices:
            candidate = Candidate(splice.prefix + splice.rest, old.candidate.flags)
            new = asker.attempt(trial.draft, candidate, old.shown, _forced(trial))
            if trial.gains(new) and not (splice.is_last_resort and trial.options):
                trial.options.append((replace(new, conjugated=old.conjugated), splice))


def _forced(trial: _Trial) -> frozenset[int]:
    return trial.attempt.forced | trial.draft.missed


def _choose_prefixes(trial: _Trial, is_continued: bool) -> None:
    old, trial.prefixes = trial.attempt, []
    trial.banned = tuple(sorted({*trial.banned, *old.placing.forbidden}))
    if trial.wanted is not None:
        likeliest = sorted(trial.options, key=lambda option: -_mean_score(option[0]))
        # The first splice has the term where the model began its own word for it.
        prefixes = dict.fromkeys(s.prefix for _, s in [*trial.options[:1], *likeliest] if s)
        trial.prefixes = [*prefixes][: _CONTINUED_SPLICES * is_continued]
    elif old.placing.forbidden and not old.placing.stray and trial.detours < _DETOURS:
        trial.detours += 1
        kept = old.segment.text[: find_unwanted(old, old.placing.forbidden[0])[0]].rstrip()
        # An article would bind the next word to the forbidden one's gender and first sound.
        trial.prefixes = [*dict.fromkeys([kept, kept.rpartition(" ")[0]])]


def _continue(asker: Asker, trials: Sequence[_Trial]) -> None:
    abilities, asked = asker.engine.abilities, []
    for trial in (each for each in trials if each.prefixes):
        draft = trial.draft
        # The terms that are still to come stay in the model's view.
        told = with_targets(draft, asker.languages[1]) if abilities.copying else draft.source
        shown = replace(as_given(told), banned=trial.banned)
        asked += [(trial, replace(shown, prefix=prefix)) for prefix in trial.prefixes]
    strategy = Strategy(asker.repair_beam, abilities.tags, candidates=asker.repair_beam)
    answers = asker.engine.translate([shown for _, shown in asked], strategy) if asked else []
    for (trial, shown), candidates in zip(asked, answers, strict=True):
        trial.draft.add_usage(candidates[0])
        for candidate in candidates:
            # Its own score is for another source, and leaves the prefix out.
            unscored = replace(candidate, score=None) if abilities.scoring else candidate
            new = asker.attempt(trial.draft, unscored, shown, _forced(trial))
            if trial.gains(new):
                trial.options.append((new, None))


def _score(asker: Asker, trials: Sequence[_Trial]) -> None:
    """Give each new option the model's score against the real source."""
    asked = [
        (trial, at)
        for trial in trials
        for at, (attempt, _) in enumerate(trial.options)
        if attempt.candidate.score is None and asker.engine.abilities.scoring
    ]
    questions = [Scoring(t.draft.source, t.options[at][0].segment.text) for t, at in asked]
    for (trial, at), score in zip(
        asked, asker.engine.score(questions) if asked else (), strict=True
    ):
        attempt, splice = trial.options[at]
        candidate = replace(attempt.candidate, score=score.total, subwords=score.subwords)
        trial.options[at] = replace(attempt, candidate=candidate), splice


def _mean_score(attempt: Attempt) -> float:
    score = attempt.candidate.score
    return float("-inf") if score is None else score / attempt.candidate.subwords


def _rank(option: tuple[Attempt, Splice | None]) -> tuple[float, ...]:
    attempt, splice = option
    return *attempt.rank, bool(splice and splice.doubt), -_mean_score(attempt)


def _advance(trial: _Trial) -> bool:
    """Take the best option, which the draft keeps if it is better. Returns whether to go on."""
    if not trial.options:
        if (index := trial.wanted) is not None:
            trial.hopeless.add(index)
        return index is not None
    old, is_detour = trial.attempt, trial.wanted is None and not trial.attempt.placing.stray
    trial.attempt, splice = min(trial.options, key=_rank)
    if is_detour:
        avoided = (w for w in old.placing.forbidden if w not in trial.attempt.placing.forbidden)
        trial.doubts += tuple(map(detour_flag, avoided))
    if splice and splice.doubt:
        trial.doubts += (Flag("unlikely", splice.doubt),)
    draft, new = trial.draft, trial.attempt
    if not draft.best or new.rank < draft.best.rank:
        candidate = replace(new.candidate, flags=new.candidate.flags + trial.doubts)
        draft.best = replace(new, candidate=candidate, notes=candidate.flags)
    return bool(new.placing.violations)
