"""How `raytm document` words what it did with its files."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

from raytm.cli.tables import format_table
from raytm.documents.analysis import WordCounts
from raytm.documents.folder_layout import FolderLayout
from raytm.documents.updating.reports import FileReport, TotalReport
from raytm.documents.updating.update import Outcome
from raytm.formats.lines import escape_breaks

_LOG = logging.getLogger(__name__)
_COUNTED = {
    "added": "added",
    "changed": "changed",
    "kept": "kept",
    "removed": "removed",
    "extra": "only in the output",
}
_LISTED_FILES = 5
_WORDLESS = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|ico|bmp|tiff?|mp[34]|ogg|wav|webm|mov|[ot]tf|woff2?|eot|s?css)"
)


def report_left_out(layout: FolderLayout) -> None:
    if layout.translations:
        _LOG.warning("catalogues of other languages are left out: %s", _listed(layout.translations))
    for path, larger in layout.rivals.items():
        _LOG.warning("%s is left out, since %s has the same output", path, larger)


def report_untranslated(paths: Sequence[Path], fate: str) -> None:
    """Name those that may hold text, by their kinds."""
    kinds = defaultdict[str, list[Path]](list)
    for path in paths:
        if not _WORDLESS.fullmatch(suffix := path.suffix.lower()):
            kinds[suffix].append(path)
    for suffix in kinds:
        _LOG.warning("%s %s: %s", f"{suffix} files".strip(), fate, _listed(kinds[suffix]))


def _listed(paths: Sequence[Path]) -> str:
    more = f", and {len(paths) - _LISTED_FILES:,} more" * (len(paths) > _LISTED_FILES)
    return ", ".join(map(str, paths[:_LISTED_FILES])) + more


def summary(done: Outcome, is_dry: bool) -> str:
    translations = [translation for _, translation in done.units.values()]
    counts = {words: done.counts[action] for action, words in _COUNTED.items()}
    if done.is_new:
        counts = {"segment" if counts["added"] == 1 else "segments": counts["added"]}
    counts["from the memory"] = sum(done.units[id][1].origin == "memory" for id in done.news)
    counts["from near matches"] = sum(
        any(match.use != "unused" for match in done.units[id][1].matches) for id in done.news
    )
    counts["flagged"] = sum(bool(each.flags) for each in translations)
    parts = [f"{count:,} {words}" for words, count in counts.items() if count]
    state = ["stale"] * is_dry if done.is_stale else ["unchanged"]
    return ", ".join(state + parts) or "nothing to translate"


def word_table(files: Mapping[str, WordCounts]) -> str:
    bands = [band + "%" * band[0].isdecimal() for band in next(iter(files.values()))]
    rows = [
        [name, *(f"{words:,}" for words in (*counts.values(), sum(counts.values())))]
        for name, counts in files.items()
    ]
    header = ["words to translate", *bands, "total"]
    return "\n" + format_table([header, *rows], range(1, len(header)))


def print_json(report: FileReport | TotalReport, stream: TextIO) -> None:
    fields = asdict(report, dict_factory=lambda pairs: {k: v for k, v in pairs if v is not None})
    print(escape_breaks(json.dumps(fields, ensure_ascii=False)), file=stream, flush=True)
