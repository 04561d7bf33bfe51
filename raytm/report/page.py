"""A run's report: one HTML file that loads nothing."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby, islice
from pathlib import Path

import jinja2

from raytm.checks.checker import Checker
from raytm.core.stages import Stage, fingerprint_of
from raytm.core.storage import relative, write_bytes
from raytm.corpus.files.shards import read_frame
from raytm.corpus.filters.reasons import meaning_of
from raytm.corpus.folder import DataManifest, FilterSample
from raytm.documents.scripts import script_of
from raytm.evaluation.folder import read_costs, read_scores, with_sentences
from raytm.evaluation.settings import MODEL_SYSTEM
from raytm.glossary.glossary import Glossary
from raytm.glossary.review import describe_changes
from raytm.model.versions import Verdict
from raytm.report import terms
from raytm.report.charts import Chart, plot
from raytm.report.flagged import flagged_lines
from raytm.report.histograms import ScorePlot, plot_scores
from raytm.report.summary import summarize
from raytm.training.history import History

_SEARCHED_SHARDS, _REJECTED_EXAMPLES, _MOST_CHANGES = 20, 3, 500
_HERE = Path(__file__).parent


@dataclass(frozen=True)
class ReportInputs:
    """What a report is about."""

    output: Path
    data: Stage
    scores: Path
    glossary: Glossary
    kinds: Mapping[str, str]
    """How each corpus was made."""
    model: Path | None = None
    version: int | None = None
    verdict: Verdict | None = None
    earlier: Glossary | None = None
    """The glossary of the version that the gate judged this one against."""


def write_report(inputs: ReportInputs) -> Path:
    output, verdict = inputs.output, inputs.verdict
    name = fingerprint_of(relative(inputs.scores, output), inputs.version, verdict)
    path = output / "reports" / name / "report.html"
    if not path.exists():
        write_bytes(path, _render(inputs).encode())
    return path


def _render(inputs: ReportInputs) -> str:
    data, manifest = inputs.data, DataManifest.of(inputs.data)
    file = read_scores(inputs.scores)
    scored = with_sentences(file, inputs.scores.parent, data)
    history = History.of(inputs.model) if inputs.model else None
    examples = dict(read_frame(data.folder / manifest.terms).iter_rows())
    earlier = inputs.earlier
    changes = [] if earlier is None else list(describe_changes(earlier, inputs.glossary))
    script = (_HERE / "report.js").read_text(encoding="utf-8")
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["number"] = "{:,}".format
    pages.filters["direction"] = lambda tag: "rtl" if script_of(tag).is_right_to_left else "ltr"
    rows, checker = [each.scores for each in scored], Checker(inputs.glossary)
    return pages.get_template("report.html").render(
        **vars(inputs),
        corpora=manifest.corpora,
        rejected=_rejected(data, manifest),
        meaning_of=meaning_of,
        filters={name: _filters(data, each) for name, each in manifest.filters.items()},
        history=history,
        charts=_charts(history) if history else [],
        on=file.on,
        costs=read_costs(inputs.scores.parent),
        rows=rows,
        summary=summarize(rows, history, file.on == "test"),
        flagged=[flagged_lines(each, checker) for each in scored],
        today=datetime.now(UTC),
        model_system=MODEL_SYSTEM,
        columns=terms.columns_of(scored),
        terms=terms.tabulate(inputs.glossary, examples, scored),
        most_terms=terms.MOST_TERMS,
        most_sentences=terms.MOST_SENTENCES,
        changes=changes[:_MOST_CHANGES],
        changed=Counter(kind for kind, *_ in changes),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _rejected(data: Stage, manifest: DataManifest) -> list[tuple[str, int, list[dict[str, str]]]]:
    """Each reason with its count, and a few rows of each corpus's first shards."""
    counts = sum((Counter(each.rejected) for each in manifest.corpora.values()), Counter[str]())
    examples = defaultdict(list)
    for _, paths in groupby(manifest.rejected, lambda path: path.rpartition("-")[0]):
        found = Counter[str]()
        for path in islice(paths, _SEARCHED_SHARDS):
            rows = read_frame(data.folder / path).group_by("reason").head(_REJECTED_EXAMPLES)
            for row in rows.sort("line").iter_rows(named=True):
                found[row["reason"]] += 1
                if found[row["reason"]] <= _REJECTED_EXAMPLES:
                    examples[row["reason"]].append(row)
    return [(reason, count, examples[reason]) for reason, count in counts.most_common()]


def _filters(data: Stage, sample: FilterSample) -> tuple[int, list[ScorePlot]]:
    pairs = read_frame(data.folder / sample.path)
    return len(pairs), plot_scores(pairs, sample.thresholds)


def _charts(history: History) -> list[Chart]:
    sets = defaultdict(list, {name: [(0, loss)] for name, loss in history.before.items()})
    for each in history.validations:
        for name, loss in (each.parts or {"validation": each.valid_loss}).items():
            sets[name].append((each.step, loss))
    steps = [(point.step, point.loss) for point in history.curve]
    steps = steps or [(each.step, each.train_loss) for each in history.validations]
    return [plot("Validation loss", sets), plot("Training loss", {"one batch": steps})]
