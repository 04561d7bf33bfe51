"""The translator's check, on a translation that was made elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from raytm.checks.assess import assess
from raytm.checks.constraints import constrain, read_source
from raytm.checks.items import without_markers
from raytm.checks.source import Source
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.segments.icu import is_counted, selector_before
from raytm.segments.markup import read_markup
from raytm.segments.results import Flag, Translation, shift, with_branches
from raytm.segments.segment import Code, Segment

_COUNTS = {"zero": "0", "one": "1", "two": "2"}


class Checker:
    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._languages = Language.of(glossary.source), Language.of(glossary.target)

    def check_closest(
        self, sources: Sequence[str], text: str, counted: bool = False
    ) -> tuple[int, Translation]:
        """A plural form may translate any of several sources. Gives the one that it fits best."""
        results = enumerate(self.check(source, text, counted) for source in sources)
        return min(results, key=lambda result: _faults(result[1].flags))

    def check(self, markup: str, text: str, counted: bool = False) -> Translation:
        """The translation with its terms and flags. Both texts are lines with their markup."""
        if not markup.strip():
            return Translation(
                text, flags=[Flag("empty", "the source is empty")] * bool(text.strip())
            )
        source = self._read(markup, counted)
        target = read_markup(text, counted=counted, like=source)
        verdict = assess(source, target, self._languages)
        if not text.strip():
            verdict = replace(verdict, flags=[Flag("empty", "the translation is empty")])
        checked = Translation(text, verdict.terms, verdict.flags, unapplied=[*source.unapplied])
        if not (source.codes or target.codes):
            return checked
        checked = checked.moved(source.markup_span, target.markup_span)
        return with_branches(checked, self._messages(source, target))

    def _read(self, markup: str, counted: bool) -> Source:
        segment = read_source(markup, self._glossary, counted)
        # A tab is a boundary, which no term crosses.
        matches = self._glossary.match(segment.text.replace("\t", "\ufffc"))
        sentences = find_sentences(segment.text, self._languages[0]) if matches else []
        sentences, matches = without_markers(segment.text, sentences, matches, self._languages[0])
        source = constrain(segment, matches, sentences, self._languages)
        blacklist = self._glossary.blacklist
        return replace(source, blacklist=blacklist) if blacklist else source

    def _messages(self, source: Segment, target: Segment) -> Iterator[Translation]:
        """Each branch of the ICU messages, with offsets into the two lines."""
        theirs = {target.text[c.start : c.end]: c for c in target.codes if c.branches}
        for message in (code for code in source.codes if code.branches):
            if translated := theirs.get(source.text[message.start : message.end]):
                ours, _ = source.markup_span(message.start, message.end)
                start, _ = target.markup_span(translated.start, translated.end)
                for branch in self._branches(message, translated):
                    yield branch.moved(shift(ours), shift(start))

    def _branches(self, source: Code, target: Code) -> Iterator[Translation]:
        """Each branch of a translated message, with offsets into the two messages."""
        ours, theirs = (
            {selector_before(code.original, a): (a, code.original[a:b]) for a, b in code.branches}
            for code in (source, target)
        )
        counted, other = is_counted(source.original), ours.get("other", [*ours.values()][-1])
        for selector in ours:
            # Languages have different plural categories, but all have `other`.
            is_category = counted and selector.isalpha() and selector != "other"
            if selector not in theirs and not is_category:
                yield Translation("", flags=[Flag("placeholder", f"lost the branch {selector}")])
        for selector, (start, text) in theirs.items():
            options = [ours.get(selector, other), *[other] * counted]
            count = _COUNTS.get(selector, selector[1:] if selector.startswith("=") else "")
            if counted and count:
                options.append((options[0][0], options[0][1].replace("#", count[:9])))
            best, branch = self.check_closest([each for _, each in options], text, counted)
            yield branch.moved(shift(options[best][0]), shift(start))


def _faults(flags: Sequence[Flag]) -> tuple[int, int]:
    return sum(flag.is_fault for flag in flags), len(flags)
