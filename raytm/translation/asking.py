"""Asking an engine for candidates, assessing them, and keeping each sentence's best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from raytm.checks.assess import assess
from raytm.engines.engine import Candidate, Engine, Strategy
from raytm.engines.request import Feedback, Request
from raytm.languages.language import Language
from raytm.languages.words import WORD
from raytm.segments.markup import read_markup
from raytm.segments.segment import Segment
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.modes import FROM_SCRATCH_BEAM, NARROW_BEAM, WIDE_BEAM, Mode
from raytm.translation.numbering import translate_numbered
from raytm.translation.rewriting import as_given
from raytm.translation.seams import fit_seams
from raytm.translation.typesetting import set_spaces

_FEEDBACK_ROUNDS = 2
_WORTH_ASKING_AGAIN = "omission", "repetition"
"""The warnings that a second answer may mend, beside the faults."""
_REPAIR_BEAM = 3
"""A model that has the target before it has less to choose. This costs 0.6 of a beam of 5."""


@dataclass(frozen=True)
class Asker:
    engine: Engine
    languages: tuple[Language, Language]
    given_beam: int | None

    @property
    def beam(self) -> int:
        return self.given_beam or WIDE_BEAM

    @property
    def first_beam(self) -> int:
        """Only a model's score can tell which sentences deserve a wider search."""
        abilities = self.engine.abilities
        narrow = NARROW_BEAM if abilities.copying else FROM_SCRATCH_BEAM
        return self.given_beam or (narrow if abilities.scoring else WIDE_BEAM)

    @property
    def repair_beam(self) -> int:
        return min(self.beam, _REPAIR_BEAM)

    def attempt(
        self,
        draft: Draft,
        candidate: Candidate,
        shown: Request | None = None,
        forced: frozenset[int] = frozenset(),
    ) -> Attempt:
        source, abilities = draft.source, self.engine.abilities
        if abilities.markup:
            written = read_markup(candidate.text, like=source)
        else:
            text = set_spaces(candidate.text, source, self.languages[1])
            written = Segment(fit_seams(text, source, self.languages[1]))
        target = written if abilities.markup else written.text
        verdict = assess(source, target, self.languages, is_translation=abilities.translating)
        return Attempt(written, verdict, candidate, candidate.flags, shown, forced)

    def edited(self, draft: Draft, attempt: Attempt, text: str) -> Attempt:
        """The attempt with other words, of which the engine's score says nothing."""
        verdict = assess(draft.source, text, self.languages)
        candidate = replace(attempt.candidate, text=text, score=None)
        return replace(attempt, segment=Segment(text), verdict=verdict, candidate=candidate)

    def ask(
        self,
        drafts: Sequence[Draft],
        shown: Sequence[Request],
        strategy: Strategy,
        forcing: bool = False,
    ) -> list[Attempt]:
        """Give each draft its best candidate, if that is better. Returns the engine's choices."""
        if not drafts:
            return []
        choices, answers = [], translate_numbered(self.engine, shown, strategy, self.languages[1])
        for draft, segment, candidates in zip(drafts, shown, answers, strict=True):
            draft.add_usage(candidates[0])
            everything = range(len(draft.source.constraints))
            pressed = (
                draft.missed - draft.deferred | draft.best.forced if draft.best else everything
            )
            forced = frozenset(pressed if forcing else ())
            told = segment if forcing or strategy.tags else None
            attempts = [self.attempt(draft, candidates[0], told, forced)]
            choices.append(attempts[0])
            draft.missed.update(attempts[0].placing.missed)
            # What the model chose by itself is left alone if it has no fault.
            if attempts[0].faults or (draft.best and attempts[0].flags):
                others = (self.attempt(draft, each, told, forced) for each in candidates[1:])
                attempts += (each for each in others if self._may_replace(draft, attempts[0], each))
            draft.best = min([*filter(None, [draft.best]), *attempts], key=lambda each: each.rank)
        return choices

    def ask_once(
        self, asked: Sequence[tuple[Draft, Request]], strategy: Strategy, forcing: bool = False
    ) -> None:
        """Ask only what each draft has not been asked yet."""
        new = [(draft, shown) for draft, shown in asked if (shown, strategy) not in draft.asked]
        for draft, shown in new:
            draft.asked.add((shown, strategy))
        self.ask([draft for draft, _ in new], [shown for _, shown in new], strategy, forcing)

    def _may_replace(self, draft: Draft, first: Attempt, other: Attempt) -> bool:
        """A copy of the source with one word changed could pass the check, and is no better."""
        if not first.is_copy or other.placing.violations < first.placing.violations:
            return True
        words = set(WORD.findall(draft.source.text.lower()))
        gone = words.difference(WORD.findall(other.segment.text.lower()))
        # Only a pretrained model copies by mistake. Another one has been taught to.
        return self.engine.abilities.copying and 3 * len(gone) > len(words)

    def give_feedback(self, drafts: Sequence[Draft], mode: Mode) -> None:
        """Ask again for each translation that has a fault, and name the fault."""
        obeys, strategy = mode in ("force", "guarantee"), Strategy(self.beam)

        def faults(attempt: Attempt) -> tuple[str, ...]:
            wanted = (f for f in attempt.flags if f.is_fault or f.kind in _WORTH_ASKING_AGAIN)
            return tuple(f.message for f in wanted if obeys or f.kind not in ("term", "forbidden"))

        asked = [(d, as_given(d.source, mode != "off"), d.best) for d in drafts if d.best]
        for _ in range(_FEEDBACK_ROUNDS):
            failed = []
            for draft, shown, last in asked:
                if named := faults(last):
                    feedback = *shown.feedback, Feedback(last.candidate.text, named)
                    failed.append((draft, replace(shown, feedback=feedback)))
            answers = self.engine.translate([s for _, s in failed], strategy) if failed else []
            asked = []
            for (draft, shown), (candidate, *_) in zip(failed, answers, strict=True):
                assert draft.best
                draft.add_usage(candidate)
                attempts = draft.best, self.attempt(draft, candidate)
                draft.best = min(attempts, key=lambda a: (not a.segment.text, len(faults(a))))
                asked.append((draft, shown, attempts[1]))
