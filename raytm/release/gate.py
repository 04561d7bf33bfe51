"""The gate: whether a glossary looks whole, and whether a candidate may replace the live model."""

from collections.abc import Sequence

from raytm.core.errors import InputError
from raytm.evaluation.folder import RunScores
from raytm.glossary.glossary import Glossary
from raytm.glossary.review import changes
from raytm.model.versions import Verdict
from raytm.release.settings import ReleaseSettings

_FEW_REMOVED = 5


def check_glossary(old: Glossary, new: Glossary, files: str, max_removed: float) -> None:
    """A list of terms that was saved half-way is still a valid list, so only this shows it."""
    removed = sum(after is None for _, _, after in changes(old, new))
    remedy = "Save it again, whole. If this is meant, add --set release.max_removed=1 this once."
    if removed > max_removed * len(old) and (removed >= _FEW_REMOVED or not new):
        raise InputError(
            f"{files} lacks {removed:,} of the live model's {len(old):,} entries.\n{remedy}"
        )
    if max_removed < 1 and 0 < len(new) < len(old):
        *same, last = new.entries
        whole = old.entries[len(same)]
        written, meant = ("\t".join((each.source, *each.targets[:1])) for each in (last, whole))
        if (
            tuple(same) == old.entries[: len(same)]
            and written != meant
            and meant.startswith(written)
        ):
            raise InputError(f"{files} ends in the middle of the entry {whole.source}.\n{remedy}")


def judge(
    live: Sequence[RunScores], candidate: Sequence[RunScores], against: int, rules: ReleaseSettings
) -> Verdict:
    """Compare two models' scores on the same sets, in the same order."""
    findings = []
    for old, new in zip(live, candidate, strict=True):
        fine = old["bleu"] - new["bleu"] <= rules.max_bleu_drop
        limit = "" if fine else f", past max_bleu_drop {rules.max_bleu_drop:g}"
        findings.append(
            (fine, f"BLEU on {new['test']}: {old['bleu']:.1f} → {new['bleu']:.1f}{limit}")
        )
    if total := sum(row["terms_total"] for row in candidate):
        was, now = (sum(row["terms_found"] for row in rows) / total for rows in (live, candidate))
        fine = now >= rules.min_exact_match
        limit = "" if fine else f", below min_exact_match {rules.min_exact_match:g}"
        findings.append((fine, f"exact match of {total:,} terms: {was:.1%} → {now:.1%}{limit}"))
    elif rules.min_exact_match:
        findings.append((True, "exact match: not judged, as the validation sets hold no term"))
    passed = all(fine for fine, _ in findings)
    return Verdict(passed=passed, reasons=[reason for _, reason in findings], against=against)
