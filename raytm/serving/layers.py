"""A request's glossaries on top of the server's, without building the server's matcher again."""

from collections.abc import Sequence
from functools import cached_property

from raytm.glossary.entries import Entry, Match
from raytm.glossary.glossary import Glossary


class LayeredGlossary(Glossary):
    """The leftmost and longest term wins, as in one glossary. A tie goes to the earlier layer."""

    def __init__(self, layers: Sequence[Glossary]) -> None:
        self._layers, self.source, self.target = layers, layers[-1].source, layers[-1].target
        self._domains = {}

    @cached_property
    def entries(self) -> tuple[Entry, ...]:  # type: ignore[override]
        return tuple(entry for layer in self._layers for entry in layer)

    @cached_property
    def blacklist(self) -> tuple[str, ...]:
        return tuple(word for layer in self._layers for word in layer.blacklist)

    def match(self, text: str) -> list[Match]:
        kept, done = list[Match](), 0
        while True:
            rest = "\ufffc" * done + text[done:]
            found = [match for layer in self._layers for match in layer.match(rest)]
            for match in sorted(found, key=lambda match: (match.start, -match.end)):
                if match.start >= done:
                    kept.append(match)
                    done = match.end
                elif match.end > done and rest[done - 1] != "\ufffc":
                    # What lost may have hidden a shorter term of its own layer.
                    break
            else:
                return kept
