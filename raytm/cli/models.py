"""`raytm models`: a run's versions."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from raytm.cli.options import needing
from raytm.cli.retrain import show_replaced_glossary
from raytm.cli.tables import print_table

if TYPE_CHECKING:
    from raytm.model.versions import Version
    from raytm.release.registry import Registry

app = typer.Typer(help="List a run's versions, and choose the live one.", no_args_is_help=True)
_Run = Annotated[str, typer.Argument(help="A run's output folder.")]


def _open(run: str) -> "Registry":
    from raytm.core.storage import locate
    from raytm.release.registry import Registry

    return Registry.of_run(locate(run))


def _describe(registry: "Registry", version: "Version") -> dict[str, Any]:
    from raytm.evaluation.folder import read_scores

    scored = version.scores and not version.pruned
    return {
        "version": version.number,
        "created": version.created.isoformat(),
        "status": version.status,
        "live": version.status == "live",
        "pruned": version.pruned,
        **version.provenance.model_dump(),
        "verdict": version.verdict and version.verdict.model_dump(),
        "report": None if version.pruned else version.report,
        "scores": read_scores(registry.output / str(version.scores)).scores if scored else [],
    }


@app.command("list")
@needing("corpus", "models list")
def list_versions(
    run: _Run,
    as_json: Annotated[bool, typer.Option("--json", help="Print all that is known.")] = False,
) -> None:
    """List the versions, oldest first."""
    from raytm.evaluation.settings import MODEL_SYSTEM

    registry = _open(run)
    versions = [_describe(registry, version) for version in registry.versions.by_number.values()]
    if as_json:
        print(json.dumps(versions, ensure_ascii=False, indent=2))
        return
    rows = [("version", "status", "created (UTC)", "from", "entries", "BLEU", "gate")]
    for each in versions:
        bleu = {
            r["test"]: f"{r['bleu']:.1f}" for r in each["scores"] if r["system"] == MODEL_SYSTEM
        }
        rows.append(
            (
                str(each["version"]),
                each["status"] + ", pruned" * each["pruned"],
                each["created"][:16].replace("T", " "),
                str(each["parent"] or "-"),
                str(each["glossary"].get("entries", "-")),
                " / ".join(bleu.values()) or "-",
                "; ".join(each["verdict"]["reasons"]) if each["verdict"] else "-",
            )
        )
    print_table(rows, 3)


@app.command()
def promote(run: _Run, version: int) -> None:
    """Make a version live, whatever the gate said."""
    _make_live(run, lambda registry: registry.promote(version))


@app.command()
def rollback(run: _Run) -> None:
    """Make the version before the live one live again."""
    _make_live(run, lambda registry: registry.roll_back())


def _make_live(run: str, change: Callable[["Registry"], object]) -> None:
    from raytm.core.storage import locate
    from raytm.release.registry import Registry

    with Registry.changing(locate(run)) as registry:
        replaced = registry.versions.live
        change(registry)
    if live := registry.versions.live:
        print(f"Version {live.number} is live.")
        if replaced and replaced.number != live.number:
            show_replaced_glossary(registry.output, replaced, live)


@app.command()
def prune(
    run: _Run,
    keep: Annotated[int, typer.Option(min=0, metavar="N", help="Keep this many newest too.")] = 3,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what would go.")] = False,
) -> None:
    """Delete old versions and stages. The live version and the one before it always stay."""
    from raytm.core.storage import locate
    from raytm.release import pruning

    versions, folders = pruning.prune(locate(run), keep, dry_run)
    for folder in folders if dry_run else ():
        print(folder)
    gone = (
        f"version{'s' * (len(versions) > 1)} {', '.join(map(str, versions))}"
        if versions
        else "no version"
    )
    print(f"{'Would remove' if dry_run else 'Removed'} {len(folders):,} folders, and {gone}.")
