"""The `raytm run` command, and its closing tables."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from raytm.pipeline import Run


def run(
    recipe: Annotated[Path, typer.Argument(help="A YAML recipe.")],
    until: Annotated[
        Literal["data", "model"] | None, typer.Option(help="Stop after this stage.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Override a key: training.workers=2."),
    ] = None,
    address: Annotated[
        str | None,
        typer.Option(metavar="RAY", help="Join the Ray cluster at HOST:PORT, or auto."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check the recipe, and list the stages to do.")
    ] = False,
) -> None:
    """Prepare the data, train a model and score it. Finished stages are not run again."""
    from raytm import pipeline
    from raytm.recipe_file import parse_overrides

    overrides = parse_overrides(assignments or [])
    result = pipeline.run(
        recipe, until=until, overrides=overrides, address=address, dry_run=dry_run
    )
    if dry_run:
        _print_table(
            [(name, "done" if done else "to do") for name, done in result.stages.items()], 2
        )
    else:
        summarise(result)


def summarise(result: "Run") -> None:
    if all(result.stages.values()):
        print("Nothing to do: every stage was already done.")
    _print_counts(result)
    _print_scores(result)
    here = f"{Path.cwd()}{os.sep}"
    paths = {"data": result.data, "model": result.model, "scores": result.scores_file}
    _print_table([(name, str(path).removeprefix(here)) for name, path in paths.items() if path], 2)


def _print_counts(result: "Run") -> None:
    from raytm.corpus.folder import DataManifest
    from raytm.runtime.stages import Stage

    assert result.data
    rows = [("corpus", "read", "kept", "with terms", "rows", "tagged", "rejected")]
    for name, counts in DataManifest.of(Stage(result.data)).corpora.items():
        numbers = counts.read, counts.kept, counts.grounded, counts.rows, counts.tagged
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.rejected.items())
        rows.append((name, *(f"{number:,}" for number in numbers), reasons or "0"))  # type: ignore[arg-type]
    _print_table(rows, 1)


def _print_scores(result: "Run") -> None:
    def share(found: int, total: int) -> str:
        return f"{found / total:.1%} of {total:,}" if total else "-"

    rows = [("set", "mode", "BLEU", "chrF", "terms", "unseen terms", "exact form", "flagged lines")]
    for each in result.scores:
        rows.append(
            (
                each["test"],
                each["terms"],
                f"{each['bleu']:.1f}",
                f"{each['chrf']:.1f}",
                share(each["terms_found_inflected"], each["terms_total"]),
                share(each["unseen_found_inflected"], each["unseen_total"]),
                f"{each['exact_match']:.1%}" if each["terms_total"] else "-",
                f"{each['flagged']:,} of {each['segments']:,}",
            )
        )
    if rows[1:]:
        _print_table(rows, 2)


def _print_table(rows: Sequence[Sequence[str]], labels: int) -> None:
    """Print aligned columns. The first `labels` and the last are text; the rest are numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for *cells, last in rows:
        padded = (
            cell.ljust(width) if index < labels else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(cells, widths, strict=False))
        )
        print(*padded, last, sep="  ")
