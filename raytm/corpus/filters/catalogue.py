"""The filters, in the order in which they give their reasons."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from raytm.corpus.filters import debris
from raytm.corpus.filters.alignment import misalignment
from raytm.corpus.filters.language import FOREIGN, LanguageScores, language_scores
from raytm.corpus.filters.learning import Lessons
from raytm.corpus.filters.lengths import CUT_SHORT, shortfall, slippage
from raytm.corpus.filters.numbers import changed_numbers
from raytm.corpus.filters.word_order import disorder
from raytm.corpus.filters.words import Batch


@dataclass(frozen=True)
class Evidence:
    """What a filter is given: some pairs, and what was learnt from their corpus."""

    batch: Batch
    lessons: Lessons

    @cached_property
    def language(self) -> LanguageScores:
        return language_scores(self.batch, self.lessons.vocabulary)


@dataclass(frozen=True)
class Filter:
    name: str
    """Its key in the recipe, and the reason that it gives."""
    score: Callable[[Evidence], np.ndarray]
    threshold: float
    unit: str
    """What the score measures."""
    cause: str
    """Why most of a corpus may fail it, and the remedy. It may name the sides' languages."""


_ODDS = "log odds"
_OTHER_LANGUAGE = "\nCheck the languages, and the corpus's files and `columns`."
_REALIGN = "\nAlign the sentences again, or check that the two files or `columns` belong together."

FILTERS = (
    Filter(
        "no_text",
        lambda given: debris.wordless_sides(given.batch),
        0,
        "sides without a letter or a digit",
        "A column holds no text.\nName the two columns of text with `columns`.",
    ),
    Filter(
        "damaged",
        lambda given: debris.damaged_characters(given.batch),
        0,
        "lost characters",
        "The text was once read in a wrong encoding, and saved so.\n"
        "Export it again from its origin, in UTF-8.",
    ),
    Filter(
        "markup",
        lambda given: debris.stray_markup(given.batch),
        0,
        "pieces of HTML on one side only",
        "One side holds broken HTML.\nExtract its text with an HTML parser.",
    ),
    Filter(
        "swapped",
        lambda given: given.language.swapped,
        5,
        _ODDS,
        "The columns are reversed: the sources read as {source}, and the targets as {target}.\n"
        "Exchange `source` and `target`, or give `columns` in the other order.",
    ),
    Filter(
        "untranslated",
        lambda given: given.language.untranslated,
        3,
        _ODDS,
        "The targets are copies of the sources.\n"
        "Check that the target's file or column is the translated one.",
    ),
    Filter(
        "source_language",
        lambda given: given.language.source,
        FOREIGN,
        _ODDS,
        "The sources read as {source}." + _OTHER_LANGUAGE,
    ),
    Filter(
        "target_language",
        lambda given: given.language.target,
        FOREIGN,
        _ODDS,
        "The targets read as {target}." + _OTHER_LANGUAGE,
    ),
    Filter(
        "shifted",
        lambda given: slippage(given.batch, given.lessons.ratio),
        1.8,
        "misfit of lengths",
        "{shift}" + _REALIGN,
    ),
    Filter(
        "truncated",
        lambda given: shortfall(given.batch, given.lessons.ratio, given.lessons.freedom),
        CUT_SHORT,
        "log of the shortfall",
        "One side is cut short, as by a limit on a field's length.\nExport the corpus again.",
    ),
    Filter(
        "misaligned",
        lambda given: misalignment(given.batch, given.lessons.ratio, given.lessons.alignment),
        0,
        f"{_ODDS}, less a margin",
        "The sides do not translate each other." + _REALIGN,
    ),
    Filter(
        "misordered",
        lambda given: disorder(given.batch, given.lessons.word_order),
        5,
        _ODDS,
        "The words of one side are out of order.\nExtract the text again from its origin.",
    ),
    Filter(
        "numbers",
        lambda given: changed_numbers(given.batch),
        0,
        "changed numbers",
        "A side may hold a line number or an id.\nName the two columns of text with `columns`.",
    ),
)
