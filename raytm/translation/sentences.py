"""Whole translations of sentences. One that is too much for the model goes through it in parts."""

from collections.abc import Iterable, Sequence

from raytm.checks.source import Source
from raytm.engines.engine import Engine
from raytm.languages.language import Language
from raytm.segments.results import TokenUsage, shift
from raytm.translation.asking import Asker
from raytm.translation.cutting import CutParagraph, cut_sentence
from raytm.translation.doubts import weigh
from raytm.translation.drafts import Draft
from raytm.translation.finishing import Finished, finish
from raytm.translation.first_pass import open_drafts, translate_first, untranslated
from raytm.translation.modes import Mode
from raytm.translation.repair import repair

_SHORTEST_CUT = 80
"""A sentence of fewer characters gains nothing from being cut."""
_MOST_RETRIES = 2


def translate_sentences(
    engine: Engine,
    sentences: Sequence[Source],
    mode: Mode,
    beam: int | None,
    languages: tuple[Language, Language],
) -> list[Finished]:
    """A sentence is cut if the engine says that it is too long, or leaves some of it out."""
    cuts = {
        at: parts
        for at, each in enumerate(sentences)
        if not (engine.abilities.markup or engine.fits(each))
        if len((parts := cut_sentence(each, engine.fits, languages[0])).sentences) > 1
    }
    # The parts go with the others, since a small batch costs a model nearly as much as a full one.
    pieces = [
        p for at, s in enumerate(sentences) for p in (cuts[at].sentences if at in cuts else [s])
    ]
    asker = Asker(engine, languages, beam)
    done = iter(_translate(asker, pieces, mode, _MOST_RETRIES))
    finished = {
        at: join(cuts[at], [next(done) for _ in cuts[at].sentences], languages)
        if at in cuts
        else next(done)
        for at in range(len(sentences))
    }
    return _with_matches(asker, sentences, finished, cuts, mode)


def _translate(
    asker: Asker, sentences: Sequence[Source], mode: Mode, retries: int
) -> list[Finished]:
    engine, languages, cuts = asker.engine, asker.languages, dict[int, CutParagraph]()

    def is_cut_again(at: int, draft: Draft) -> bool:
        size = len(sentences[at].text)
        may_be_cut = retries and size >= _SHORTEST_CUT and not engine.abilities.markup
        if may_be_cut and draft.best and draft.best.is_incomplete:
            parts = cut_sentence(sentences[at], lambda part: len(part.text) < size, languages[0])
            if len(parts.sentences) > 1:
                cuts[at] = parts
        return at in cuts

    opened, mends = open_drafts(asker, sentences, mode), []
    if any(each.match for each in sentences):
        # This imports NumPy, which plain text can start without.
        from raytm.translation.near.reuse import finish_mends, reuse_matches

        mends = reuse_matches(asker, untranslated(asker, opened, mode), mode)
    translate_first(asker, untranslated(asker, opened, mode), mode)
    drafts = {at: draft for at, draft in enumerate(opened) if not is_cut_again(at, draft)}
    repair(asker, [*drafts.values()], mode)
    if mends:
        finish_mends(asker, mends)
    # A constrained search may be the first translation, and a repair may leave words out too.
    drafts = {at: draft for at, draft in drafts.items() if not is_cut_again(at, draft)}
    weigh(engine, [*drafts.values()], mode, languages)
    finished = dict(zip(drafts, finish(engine, [*drafts.values()], languages), strict=True))
    if parts := [part for each in cuts.values() for part in each.sentences]:
        done = iter(_translate(asker, parts, mode, retries - 1))
        for at, each in cuts.items():
            finished[at] = join(each, [next(done) for _ in each.sentences], languages)
    return _with_matches(asker, sentences, finished, cuts, mode)


def _with_matches(
    asker: Asker,
    sentences: Sequence[Source],
    finished: dict[int, Finished],
    cut: Iterable[int],
    mode: Mode,
) -> list[Finished]:
    """The translations in order, once each sentence that was cut has had its near match back."""
    if near := [at for at in cut if sentences[at].match]:
        from raytm.translation.near.long_sentences import reuse_in_joined

        wholes = [sentences[at] for at in near], [finished[at] for at in near]
        finished = finished | dict(zip(near, reuse_in_joined(asker, *wholes, mode), strict=True))
    return [finished[at] for at in range(len(sentences))]


def join(
    cut: CutParagraph, parts: Sequence[Finished], languages: tuple[Language, Language]
) -> Finished:
    """The translation of the whole, which is as doubtful as its worst part."""
    whole, starts = cut.join([part.segment for part in parts], *languages)
    moves = [*zip(parts, map(shift, cut.starts), map(shift, starts), strict=True)]
    usages = [part.usage for part in parts if part.usage]
    return Finished(
        whole,
        [term.moved(ours, theirs) for part, ours, theirs in moves for term in part.terms],
        [flag for part in parts for flag in part.flags],
        min((part.confidence for part in parts if part.confidence is not None), default=None),
        bool(parts) and all(part.from_memory for part in parts),
        sum(usages, TokenUsage()) if usages else None,
        [term.moved(ours) for part, ours, _ in moves for term in part.unapplied],
        [match for part in parts for match in part.matches],
    )
