"""The translator's check, on a translation that was made elsewhere."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from raytm.checks.assess import assess
from raytm.checks.branches import branch_flags, paired_wordings
from raytm.checks.constraints import constrain, read_source
from raytm.checks.items import without_markers
from raytm.checks.source import Source
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.segments.markup import read_markup
from raytm.segments.results import Flag, Translation, with_branches
from raytm.segments.segment import Segment
from raytm.segments.selections import read_selections


class Checker:
    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._languages = Language.of(glossary.source), Language.of(glossary.target)

    def check_closest(self, sources: Sequence[str], text: str) -> tuple[int, Translation]:
        """A plural form may translate any of several sources. Gives the one that it fits best."""
        return _closest(self.check(source, text) for source in sources)

    def check(self, markup: str, text: str) -> Translation:
        """The translation with its terms and flags. Both texts are lines with their markup."""
        if text.strip() and (read_selections(markup) or read_selections(text)):
            return self._check_branches(markup, text)
        return self._check_wording(markup, text)

    def _check_wording(self, markup: str, text: str) -> Translation:
        if not markup.strip():
            return Translation(
                text, flags=[Flag("empty", "the source is empty")] * bool(text.strip())
            )
        source = self.read(read_source(markup, self._glossary))
        return self._judge(source, read_markup(text, like=source))

    def check_segments(self, source: Segment, target: Segment) -> Translation:
        """For a document's prose, whose codes are known, and in which * or & is only text."""
        return self._judge(self.read(source), target)

    def _judge(self, source: Source, target: Segment) -> Translation:
        text = target.markup()
        verdict = assess(source, target, self._languages)
        if not text.strip():
            verdict = replace(verdict, flags=[Flag("empty", "the translation is empty")])
        checked = Translation(text, verdict.terms, verdict.flags, unapplied=[*source.unapplied])
        if not (source.codes or target.codes):
            return checked
        return checked.moved(source.markup_span, target.markup_span)

    def read(self, segment: Segment) -> Source:
        """The segment with its constraints."""
        # A tab is a boundary, which no term crosses.
        matches = self._glossary.match(segment.text.replace("\t", "\ufffc"))
        sentences = find_sentences(segment.text, self._languages[0]) if matches else []
        sentences, matches = without_markers(segment.text, sentences, matches, self._languages[0])
        source = constrain(segment, matches, sentences, self._languages)
        blacklist = self._glossary.blacklist
        return replace(source, blacklist=blacklist) if blacklist else source

    def _check_branches(self, markup: str, text: str) -> Translation:
        branches = []
        for options, theirs in paired_wordings(markup, text, self._languages[1]):
            best, branch = _closest(self._check_wording(each.text, theirs.text) for each in options)
            branches.append(branch.moved(options[best].line_span, theirs.line_span))
        flags = [*branch_flags(markup, text, self._languages[1])]
        return with_branches(Translation(text, flags=flags), branches)


def _closest(results: Iterable[Translation]) -> tuple[int, Translation]:
    return min(enumerate(results), key=lambda result: _faults(result[1].flags))


def _faults(flags: Sequence[Flag]) -> tuple[bool, int, int]:
    """A source with other placeholders is the wrong one, however well the rest fits."""
    has_other_fields = any(flag.kind == "placeholder" for flag in flags)
    return has_other_fields, sum(flag.is_fault for flag in flags), len(flags)
