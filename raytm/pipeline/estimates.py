"""What a run's chat engines would be paid, from the first lines of what they would translate."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import islice

from raytm.corpus.files.readers import read_pairs
from raytm.corpus.settings import NamedFiles
from raytm.engines.spec import EngineSpec, is_remote, languages_of
from raytm.glossary.glossary import Glossary
from raytm.pipeline.plan import Plan
from raytm.segments.results import TokenUsage
from raytm.translation.modes import Mode
from raytm.translation.translator import Translator

_SAMPLE_LINES = 1000


def estimate_tokens(plan: Plan) -> Iterator[tuple[str, TokenUsage]]:
    """Each unfinished stage of a chat engine, with the most that its first pass would use."""
    recipe, settings = plan.recipe, plan.recipe.data_settings()

    def lines_of(files: NamedFiles, backwards: bool = False) -> Iterator[str]:
        pairs = read_pairs(files, *files.written_in(settings.source, settings.target))
        return (target if backwards else source or target for _, source, target in pairs)

    for key, each in plan.preparation.synthetic.items():
        files, engine, select = each.files, each.files.engine or [], each.select
        if is_remote(engine) and not each.pairs.done:
            glossary = plan.glossary if files.is_distilled else Glossary({}, *languages_of(engine))
            lines = lines_of(files, files.back_translates(settings.target))
            if select.grounded != "all" and select.other != "all":
                lines = islice(lines, select.grounded + select.other)
            lines = islice(lines, each.like.pairs) if each.like else lines
            yield f"synthesize {key}", _estimate(engine, glossary, "guarantee", lines)
    on = "test" if recipe.test or any(each.holdout.test for each in recipe.corpora) else "valid"
    for stage, system in plan.scoring.parts:
        if is_remote(system.engine) and not stage.done:
            sets = [(each, None) for each in getattr(recipe, on)]
            sets += [(each, getattr(each.holdout, on)) for each in recipe.corpora]
            usages = (
                _estimate(system.engine, plan.glossary, mode, islice(lines_of(files), most))
                for files, most in sets
                for mode in system.terms
            )
            yield f"system {system.name}", sum(usages, TokenUsage())


def _estimate(
    engine: Sequence[EngineSpec], glossary: Glossary, mode: Mode, lines: Iterator[str]
) -> TokenUsage:
    sample = list(islice(lines, _SAMPLE_LINES))
    scale = 1 + sum(1 for _ in lines) / _SAMPLE_LINES
    usage = Translator(engine, glossary, terms=mode).estimate(sample)
    return TokenUsage(*(round(count * scale) for count in astuple(usage)))
