"""What a repair shows to the engine in place of the source."""

from collections.abc import Container
from dataclasses import replace

from raytm.checks.source import Source
from raytm.engines.request import Request
from raytm.languages.capitals import capitalise
from raytm.languages.forms import is_verb
from raytm.languages.language import Language
from raytm.translation.drafts import Draft


def as_given(source: Source, terms: bool = True, but: Container[int] = ()) -> Request:
    """The source without its advisory terms or, if asked, without any. `but` leaves out more."""
    kept = (
        each
        for index, each in enumerate(source.constraints)
        if each.kind != "term" or (terms and not each.entry.advisory and index not in but)
    )
    return Request.of(source, constraints=tuple(kept))


def with_targets(draft: Draft, language: Language, names: bool = False) -> Request:
    """The source with each missed target in its term's place, which the model then inflects.

    With `names`, what is still missed is hidden behind a name, which the model can only copy.
    """
    source, places = draft.source, draft.best.placing.places if draft.best else []
    text, done, constraints = "", 0, []
    for index, each in enumerate(source.constraints):
        text, written = text + source.text[done : each.start], source.text[each.start : each.end]
        if index in draft.missed - draft.deferred:
            is_term = each.kind == "term"
            # A name cannot stand for a verb.
            hidden = names and not places[index]
            hidden = hidden and not (
                is_term and (each.word_class == "verb" or is_verb(each.targets[0], language))
            )
            each = replace(each, shown="name" if hidden else "target" if is_term else "source")
            written = each.spellings[0]
            written = capitalise(written) if is_term and not text else written
        constraints.append(each.at(len(text), len(text) + len(written)))
        text, done = text + written, each.end
    text += source.text[done:]
    codes = source.codes if text == source.text else ()
    return as_given(Source(text, codes, tuple(constraints)), but=draft.deferred)
