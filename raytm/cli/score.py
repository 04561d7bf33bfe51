"""The `raytm score` command."""

import json
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from raytm.cli.options import (
    Columns,
    Domain,
    Encoding,
    GlossaryPaths,
    SourceLanguage,
    TargetLanguage,
    load_glossary,
)
from raytm.cli.tables import format_table

if TYPE_CHECKING:
    from raytm.evaluation.score import Scores


def score(
    source: Annotated[Path, typer.Option(metavar="FILE", help="The text that was translated.")],
    reference: Annotated[Path, typer.Option(metavar="FILE", help="The right translation.")],
    hypothesis: Annotated[Path, typer.Option(metavar="FILE", help="The translation to score.")],
    source_language: SourceLanguage,
    target_language: TargetLanguage,
    glossary: GlossaryPaths = None,
    domain: Domain = None,
    columns: Columns = None,
    encoding: Encoding = None,
    tokenize: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="BLEU's tokeniser: 13a (the default), zh (the default for Chinese), char (the "
            "default for Japanese and Thai), intl, none or moses.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score a translation by BLEU, chrF and its terms.

    The files hold one segment a line, or WMT21's SGML, whose <term> marks need no glossary.
    """
    from raytm.evaluation.score import score as score_texts

    languages = source_language, target_language
    loaded = load_glossary(glossary or [], *languages, columns, encoding).within(domain)
    terms = loaded if glossary else None
    scores = score_texts(source, reference, hypothesis, *languages, terms, tokenize=tokenize)
    if glossary and not scores["terms_total"]:
        logging.getLogger(__name__).warning(
            "No glossary entry stands in both %s and %s. Check --from, --to and --columns.",
            source,
            reference,
        )
    print(json.dumps(scores, indent=2) if as_json else _table(scores))


def _table(scores: "Scores") -> str:
    rows = [
        ("segments", f"{scores['segments']:,}", f"{scores['segments_with_terms']:,} with terms"),
        ("BLEU", f"{scores['bleu']:.2f}", scores["signature"]),
        ("chrF", f"{scores['chrf']:.2f}", ""),
    ]
    if total := scores["terms_total"]:
        for name, found in (
            ("exact match", scores["terms_found"]),
            ("inflected match", scores["terms_found_inflected"]),
        ):
            rows.append((name, f"{found / total:.3f}", f"{found:,} of {total:,} terms"))
        for name, overall, with_terms in (
            ("window 2", scores["window_2"], scores["window_2_with_terms"]),
            ("window 3", scores["window_3"], scores["window_3_with_terms"]),
        ):
            rows.append((name, f"{overall:.3f}", f"{with_terms:.3f} over the segments with terms"))
    rows.append(("1-TERm", f"{scores['one_minus_term']:.3f}", ""))
    return format_table(rows, numeric=[1])
