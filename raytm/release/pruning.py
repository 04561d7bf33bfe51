"""Freeing what no kept version needs."""

from pathlib import Path

from raytm.core.stages import Stage
from raytm.core.storage import children, relative, remove_tree
from raytm.release.registry import Registry

_RESULTS = ("data", "models", "scores", "reports", "tensorboard")
# An engine's translations cost the most to make again, and a later glossary may select them.
_NEVER_PRUNED = ("translations", "digests.json")


def prune(output: Path, keep: int, dry_run: bool = False) -> tuple[list[int], list[str]]:
    """Keep the live version, the one before it and the newest `keep`.

    Returns the versions and the folders that went.
    """
    with Registry.changing(output) as registry:
        versions, run = registry.versions, registry.run_record()
        present = [version for version in versions.by_number.values() if not version.pruned]
        newest = present[::-1][:keep]
        needed = {run.data, run.model, run.scores, run.report} if run else set()
        old = []
        for version in present:
            if (
                version in (versions.live, versions.previous, *newest)
                or version.provenance.model in needed
            ):
                needed |= {version.provenance.model, version.provenance.data, version.scores}
                needed |= {version.report, *version.provenance.stages}
            else:
                old.append(version.number)
        kept = {
            folder for path in filter(None, needed) for folder in (path, path.rpartition("/")[0])
        }
        parents = [output / name for name in _RESULTS]
        parents += [path for path in children(output / "stages") if path.name not in _NEVER_PRUNED]
        folders = [f for parent in parents for f in children(parent) if f.is_dir()]
        folders = [folder for folder in folders if relative(folder, output) not in kept]
        if not dry_run:
            for number in old:
                registry.change("prune", number)
            for folder in folders:
                # What says that the folder is whole goes first, in case this is interrupted.
                (folder / "model.json").unlink(missing_ok=True)
                Stage(folder).reopen()
                remove_tree(folder)
    return old, [relative(folder, output) for folder in folders]
