"""What changed between a match's source and the new one, and so must not stay as it was."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from raytm.checks.places import find_places
from raytm.checks.source import Precedent, Source
from raytm.glossary.matching import find_targets
from raytm.languages.cues import cue_pattern, searchable
from raytm.languages.function_words import Role, roles_of
from raytm.languages.language import Language
from raytm.segments.alignment import Words
from raytm.translation.near.differences import fewest_edits, keys_of, tokens_of

_SLIGHT = Role.LINK, Role.ARTICLE
_PUNCTUATION = {*".,;:!?…-—'\"“”„«»()。，、；：！？（）「」"}


def _surplus(tokens: Words, changed: list[int], other: Words) -> str:
    """These changed words, without those that only moved."""
    extra = Counter(keys := keys_of(tokens)) - Counter(keys_of(other))
    return " ".join(tokens.text[slice(*tokens.spans[at])] for at in changed if keys[at] in extra)


class Change:
    def __init__(
        self, match: Precedent, source: Source, languages: tuple[Language, Language]
    ) -> None:
        self.match, self.source, self.languages = match, source, languages
        self.old, self.new = (
            tokens_of(side.text, ((each.start, each.end) for each in side.constraints))
            for side in (match.source, source)
        )
        self.edits = fewest_edits(self.old, self.new)
        self.places = find_places(match.target, match.source, languages[1]).places
        """Where the person's translation has each constraint of the old source."""

    @property
    def turns_sense(self) -> bool:
        """Whether a negation came, went or moved. Its translation is spread over the sentence."""
        cues = [cue_pattern(name, self.languages[0]) for name in ("negation", "negatives")]
        for tokens, changed in (self.old, self._changed("old")), (self.new, self._changed("new")):
            spans = [tokens.spans[at] for at in changed]
            for cue in (found for each in cues for found in each.finditer(searchable(tokens.text))):
                if any(start < cue.end() and cue.start() < end for start, end in spans):
                    return True
        return False

    def _changed(self, side: str) -> list[int]:
        return [at for edit in self.edits for at in getattr(edit, side)]

    def _meaningful(self, side: str) -> list[int]:
        keys, roles = keys_of(getattr(self, side)), roles_of(self.languages[0].code)
        words = (at for at in self._changed(side) if keys[at] not in _PUNCTUATION)
        return [at for at in words if roles.get(keys[at]) not in _SLIGHT]

    @cached_property
    def gone(self) -> list[int]:
        """The numbers of the old source's changed words, without articles and their like."""
        return self._meaningful("old")

    @cached_property
    def added(self) -> list[int]:
        return self._meaningful("new")

    def doubt(self, text: str) -> str | None:
        """A warning if the source lost or gained a word, and the translation did not."""
        old, new = (Counter(keys_of(tokens_of(each))) for each in (self.match.target, text))
        if not old - new and (words := _surplus(self.old, self.gone, self.new)):
            return f"may still translate what only its near match has: {words}"
        if not new - old and (words := _surplus(self.new, self.added, self.old)):
            return f"may lack what its near match lacks: {words}"
        return None

    def survivors(self, text: str) -> Iterator[str]:
        """The names, numbers and terms that only the old source has, and the text still does."""
        old, new, written = (
            Counter(map(str.casefold, keys_of(tokens_of(each))))
            for each in (self.old.text, self.new.text, text)
        )
        copied = set(map(str.casefold, keys_of(tokens_of(self.match.target))))
        roles = roles_of(self.languages[1].code)
        for word in copied.intersection(old - new):
            if written[word] > new[word] and word not in roles and any(map(str.isalnum, word)):
                yield word
        olds, news = (
            Counter(each.entry for each in side.constraints if each.kind == "term")
            for side in (self.match.source, self.source)
        )
        places = find_places(text, self.source, self.languages[1]).places
        for entry in olds - news:
            for found in find_targets(entry, text, self.languages[1]):
                if not any(p and p.start <= found.start and found.end <= p.end for p in places):
                    yield text[found.start : found.end]
