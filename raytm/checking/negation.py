"""Checking that a translation keeps its source's negations."""

from collections.abc import Iterator

from raytm.checking.results import Flag
from raytm.languages.cues import cue_pattern, has_cues, searchable
from raytm.languages.language import Language


def negation_flags(source: str, text: str, languages: tuple[Language, Language]) -> Iterator[Flag]:
    ours, theirs = languages
    source = searchable(source)
    if not cue_pattern("negation", ours).search(source) or not has_cues(theirs):
        return
    source = cue_pattern("idioms", ours).sub(" ", source)
    negations = [each[0] for each in cue_pattern("negation", ours).finditer(source)]
    rest, kept = cue_pattern("negation", theirs).subn(" ", searchable(text))
    if kept >= len(negations):
        return
    implied = len(cue_pattern("implied", theirs).findall(rest))
    if kept + implied < len(negations):
        yield Flag("negation", f"may have lost a negation: {', '.join(dict.fromkeys(negations))}")
