"""The first pass, the check, and the repairs, which go from cheap to dear."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from raytm.checks.assess import assess
from raytm.checks.source import Feedback, Source
from raytm.engines.engine import Candidate, Engine, Strategy
from raytm.languages.language import Language
from raytm.segments.markup import read_markup
from raytm.segments.results import Flag
from raytm.segments.segment import Segment
from raytm.translation.agreement import fit_terms
from raytm.translation.capitals import in_ordinary_case
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.modes import Mode
from raytm.translation.rewriting import as_given, for_search, with_targets
from raytm.translation.typesetting import set_spaces

_SEARCHES, _FEEDBACK_ROUNDS = 3, 2
_WORTH_ASKING_AGAIN = "omission", "repetition"
"""The warnings that a second answer may mend, beside the faults."""
_REPAIR_BEAM = 3
"""A model that has the target before it has less to choose. This costs 0.6 of a beam of 5."""


def translate_and_repair(
    engine: Engine,
    segments: Sequence[Source],
    mode: Mode,
    beam: int,
    languages: tuple[Language, Language],
) -> list[Draft]:
    abilities, repairer = engine.abilities, _Repairer(engine, languages, beam)
    drafts, waiting = [], []
    for segment in segments:
        ordinary = None if abilities.markup else in_ordinary_case(segment, languages[0])
        drafts.append(draft := Draft(segment, ordinary or segment))
        if not abilities.markup and (text := _without_engine(draft.source, mode)):
            draft.first = draft.best = repairer.attempt(draft, Candidate(text))
        elif not (mode == "force" and abilities.forcing and as_given(segment).constraints):
            waiting.append(draft)
    repairer.translate_first(waiting, mode)
    if abilities.feedback:
        repairer.give_feedback(waiting, mode)
    if mode == "guarantee":
        repairer.show_targets(drafts)
    if mode in ("force", "guarantee") and abilities.forcing:
        repairer.search(drafts, guarantee=mode == "guarantee")
    if mode == "guarantee" and not abilities.markup:
        repairer.make_agree(drafts)
    return drafts


@dataclass(frozen=True)
class _Repairer:
    engine: Engine
    languages: tuple[Language, Language]
    beam: int

    @property
    def _narrow_beam(self) -> int:
        return min(self.beam, _REPAIR_BEAM)

    def translate_first(self, drafts: list[Draft], mode: Mode) -> None:
        """In `guarantee`, the beam's other hypotheses are the first repair, which costs nothing."""
        # A model inflects a term best where it chooses it by itself, so tags come second.
        tags = self.engine.abilities.tags and mode == "tag"
        shown = [as_given(each.source, terms=mode != "off") for each in drafts]
        strategy = Strategy(self.beam, tags, candidates=self.beam if mode == "guarantee" else 1)
        for draft, choice in zip(drafts, self._ask(drafts, shown, strategy), strict=True):
            draft.first = choice

    def give_feedback(self, drafts: list[Draft], mode: Mode) -> None:
        """Ask again for each translation that has a fault, and name the fault."""
        obeys, strategy = mode in ("force", "guarantee"), Strategy(self.beam)

        def faults(draft: Draft, attempt: Attempt) -> tuple[str, ...]:
            wanted = (f for f in attempt.flags if f.is_fault or f.kind in _WORTH_ASKING_AGAIN)
            return tuple(f.message for f in wanted if obeys or f.kind not in ("term", "forbidden"))

        asked = [(d, as_given(d.source, mode != "off"), d.best) for d in drafts if d.best]
        for _ in range(_FEEDBACK_ROUNDS):
            failed = [
                (
                    draft,
                    replace(
                        shown, feedback=(*shown.feedback, Feedback(last.candidate.text, named))
                    ),
                )
                for draft, shown, last in asked
                if (named := faults(draft, last))
            ]
            answers = self.engine.translate([s for _, s in failed], strategy) if failed else []
            asked = []
            for (draft, shown), (candidate, *_) in zip(failed, answers, strict=True):
                assert draft.best
                draft.add_usage(candidate)
                attempts = draft.best, self.attempt(draft, candidate)
                draft.best = min(
                    attempts, key=lambda a: (not a.segment.text, len(faults(draft, a)))
                )
                asked.append((draft, shown, attempts[1]))

    def show_targets(self, drafts: list[Draft]) -> None:
        """Translate again with tags, then with targets in the source, and then with names."""
        abilities, narrow = self.engine.abilities, self._narrow_beam
        if abilities.tags:
            faulty = [draft for draft in drafts if draft.is_faulty]
            shown = [as_given(draft.source) for draft in faulty]
            beam = narrow if abilities.copying else self.beam
            self._ask(faulty, shown, Strategy(beam, tags=True, candidates=beam))
        # Rewriting one term may lose another, which the second round rewrites too.
        rounds = (narrow, False), (narrow, False), (narrow, True), (2 * self.beam, False)
        tried = set[tuple[Source, int]]()
        for beam, names in rounds if abilities.copying else ():
            faulty = [each for each in drafts if each.is_faulty and each.missed]
            asked = [(each, with_targets(each, self.languages[1], names)) for each in faulty]
            asked = [(draft, shown) for draft, shown in asked if (shown, beam) not in tried]
            tried.update((shown, beam) for _, shown in asked)
            strategy = Strategy(beam, abilities.tags, candidates=beam)
            self._ask([draft for draft, _ in asked], [shown for _, shown in asked], strategy, True)

    def search(self, drafts: list[Draft], guarantee: bool) -> None:
        abilities, batch = self.engine.abilities, [draft for draft in drafts if draft.is_faulty]
        shown = [for_search(each, self.languages[1], abilities.copying) for each in batch]
        strategy = Strategy(self.beam, guarantee and abilities.tags, force=True)
        # A forbidden target may come back in another inflection, which the next round bans too.
        for _ in range(_SEARCHES):
            choices = self._ask(batch, shown, strategy, True)
            again = [
                (draft, replace(segment, banned=(*segment.banned, *choice.placing.unwanted)))
                for draft, segment, choice in zip(batch, shown, choices, strict=True)
                if draft.is_faulty and not set(segment.banned).issuperset(choice.placing.unwanted)
            ]
            batch, shown = [draft for draft, _ in again], [segment for _, segment in again]

    def make_agree(self, drafts: list[Draft]) -> None:
        """Fit the words around each term to it. After a new gender, the model writes the rest."""
        unsettled = []
        for draft in drafts:
            if draft.best and draft.best.shown and (prefix := self._fit(draft, draft.best)):
                unsettled.append((draft, replace(draft.best.shown, prefix=prefix)))
        if unsettled and self.engine.abilities.continuing:
            narrow = self._narrow_beam
            strategy = Strategy(narrow, self.engine.abilities.tags, candidates=narrow)
            answers = self.engine.translate([shown for _, shown in unsettled], strategy)
            for (draft, _), candidates in zip(unsettled, answers, strict=True):
                best = draft.best
                assert best
                attempts = [
                    self.attempt(draft, each, best.shown, best.forced) for each in candidates
                ]
                self._fit(draft, self._choose(draft, [*attempts, best]))

    def _fit(self, draft: Draft, attempt: Attempt) -> str:
        """Make the attempt the best, with its terms fitted. Returns its part that is settled."""
        tagged = self.engine.abilities.tags
        text, settled, flags = fit_terms(draft.source, attempt, self.languages, tagged)
        draft.best = replace(attempt, notes=(*attempt.candidate.flags, *flags))
        if text != attempt.segment.text:
            verdict = assess(draft.source, text, self.languages)
            if verdict.placing.violations > attempt.placing.violations:
                return ""
            draft.best = replace(draft.best, segment=Segment(text), verdict=verdict)
        return text[:settled] if settled else ""

    def attempt(
        self,
        draft: Draft,
        candidate: Candidate,
        shown: Source | None = None,
        forced: frozenset[int] = frozenset(),
    ) -> Attempt:
        source, abilities = draft.source, self.engine.abilities
        if abilities.markup:
            written = read_markup(candidate.text, like=source)
        else:
            written = Segment(set_spaces(candidate.text, source, self.languages[1]))
        target = written if abilities.markup else written.text
        verdict = assess(source, target, self.languages, is_translation=abilities.translating)
        if shown and (copied := _newly_copied(draft, written.text)):
            flag = Flag("untranslated", f"the repair left this untranslated: {copied}")
            candidate = replace(candidate, flags=(*candidate.flags, flag))
        return Attempt(written, verdict, candidate, candidate.flags, shown, forced)

    def _ask(
        self, drafts: list[Draft], shown: list[Source], strategy: Strategy, forcing: bool = False
    ) -> list[Attempt]:
        """Give each draft its best candidate, if that is better. Returns the engine's choices."""
        choices, answers = [], self.engine.translate(shown, strategy) if drafts else []
        for draft, segment, candidates in zip(drafts, shown, answers, strict=True):
            draft.add_usage(candidates[0])
            everything = range(len(draft.source.constraints))
            pressed = draft.missed | draft.best.forced if draft.best else everything
            forced = frozenset(pressed if forcing else ())
            told = segment if forcing or strategy.tags else None
            attempts = [self.attempt(draft, candidates[0], told, forced)]
            choices.append(attempts[0])
            draft.missed.update(attempts[0].placing.missed)
            # What the model chose by itself is left alone if it has no fault.
            if draft.best or attempts[0].rank[1]:
                attempts += (self.attempt(draft, each, told, forced) for each in candidates[1:])
            draft.best = self._choose(draft, [*filter(None, [draft.best]), *attempts])
        return choices

    def _choose(self, draft: Draft, attempts: list[Attempt]) -> Attempt:
        return min(attempts, key=lambda each: each.rank)


def _newly_copied(draft: Draft, text: str) -> str | None:
    """Three of the source's words in a row that the first translation did not have.

    A model that reads a target in its source may take the whole sentence for translated.
    """
    first, words = draft.first.segment.text if draft.first else text, draft.source.text.split()
    runs = (" ".join(words[at : at + 3]).rstrip(".,;:!?") for at in range(len(words) - 2))
    kept = "\n".join(target for each in draft.source.constraints for target in each.spellings)
    plain = (run for run in runs if run.islower() and run.replace(" ", "").isalpha())
    return next((run for run in plain if run in text and run not in first + kept), None)


def _without_engine(segment: Source, mode: Mode) -> str | None:
    """The translation of a bare number, term or placeholder, which a model could only spoil."""
    text, constraints = segment.text, segment.constraints
    if not constraints:
        return None if any(c.isalpha() or c.isspace() for c in text) else text
    terms = [each for each in constraints if each.kind == "term"]
    rest = text
    for each in reversed(constraints):
        rest = rest[: each.start] + rest[each.end :]
    if not terms:
        return None if any(map(str.isalpha, rest)) else text
    term, *others = terms
    if others or rest.strip() or not term.is_required or mode == "off":
        return None
    return text[: term.start] + term.spellings[0] + text[term.end :]
