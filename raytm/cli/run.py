"""The `raytm run` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from raytm.cli.summary import print_table, summarise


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
        print_table(
            [(name, "done" if done else "to do") for name, done in result.stages.items()], 2
        )
    else:
        summarise(result)
