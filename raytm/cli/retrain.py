"""The `raytm retrain` command."""

from collections import Counter
from typing import TYPE_CHECKING

import typer

from raytm.cli.options import Address, Assignments, RecipePath
from raytm.cli.summary import print_paths, print_scores

if TYPE_CHECKING:
    from raytm.glossary.glossary import Glossary

REJECTED = 4
_SHOWN_CHANGES = 50


def retrain(recipe: RecipePath, assignments: Assignments = None, address: Address = None) -> None:
    """Train again if the glossary, corpora or recipe changed. Exits with 4 if the gate rejects."""
    from raytm.evaluation.folder import read_scores
    from raytm.pipeline import retrain as retraining
    from raytm.pipeline.recipe_file import load_recipe, parse_overrides

    settings = load_recipe(recipe, parse_overrides(assignments or []))
    outcome = retraining.retrain(settings, address, _show_changes)
    version, live = outcome.version, outcome.live.number
    if outcome.kind == "unchanged":
        other = f" These inputs made version {version.number}, which is {version.status}."
        print(f"Nothing changed. Version {live} is live.{other * (version.number != live)}")
        return
    parent = version.origins.parent
    print(
        f"\nVersion {version.number} "
        + (f"went on from version {parent}." if parent else "started afresh.")
    )
    for reason in version.verdict.reasons if version.verdict else ():
        print(f"  {reason}")
    if outcome.kind == "rejected":
        print(f"The gate rejected version {version.number}. Version {live} stays live.")
        print(
            "It keeps the glossary that it was trained with. Translate with --glossary to use\n"
            "today's, or overrule the gate with `raytm models promote`."
        )
    else:
        print(f"Version {live} is promoted, and now live.")
        print_scores(read_scores(settings.output / str(version.scores)).scores)
    print_paths(report=settings.output / str(version.report))
    raise typer.Exit(REJECTED if outcome.kind == "rejected" else 0)


def _show_changes(old: "Glossary", new: "Glossary") -> None:
    from raytm.glossary.review import describe_changes

    rows = list(describe_changes(old, new))
    counts = ", ".join(f"{n:,} {kind}" for kind, n in sorted(Counter(r[0] for r in rows).items()))
    print(
        f"The glossary has changed: {counts}." if rows else "The glossary's entries are the same."
    )
    for row in rows[:_SHOWN_CHANGES]:
        print(*row, sep="\t")
    print(
        f"… and {len(rows) - _SHOWN_CHANGES:,} more\n" * (len(rows) > _SHOWN_CHANGES),
        end="",
        flush=True,
    )
