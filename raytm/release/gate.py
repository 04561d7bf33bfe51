"""The gate: whether a glossary looks whole, and whether a candidate may replace the live model."""

from collections.abc import Sequence

from raytm.core.errors import InputError
from raytm.evaluation.bleu import Bleu
from raytm.evaluation.folder import Scored
from raytm.glossary.glossary import Glossary
from raytm.glossary.review import changes
from raytm.languages.language import Language
from raytm.model.versions import Verdict
from raytm.release.bootstrap import change_interval
from raytm.release.settings import ReleaseSettings

_FEW_REMOVED = 5
_FEWEST_PAIRS = 20
"""With fewer, a bootstrap shows less noise than there is."""


def check_glossary(old: Glossary, new: Glossary, files: str, max_removed: float) -> None:
    """A list of terms that was saved half-way is still a valid list, so only this shows it."""
    removed = sum(after is None for _, _, after in changes(old, new))
    remedy = "Save it again, whole. If this is meant, add --set release.max_removed=1 this once."
    if removed > max_removed * len(old) and (removed >= _FEW_REMOVED or not new):
        raise InputError(
            f"{files} lacks {removed:,} of the live model's {len(old):,} entries.\n{remedy}"
        )
    if max_removed < 1 and 0 < len(new.entries) < len(old.entries):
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
    live: Sequence[Scored],
    candidate: Sequence[Scored],
    language: Language,
    against: int,
    rules: ReleaseSettings,
) -> Verdict:
    """Compare two models' translations of the same sets, in the same order."""
    findings = [
        _judge_bleu(old, new, language, rules.max_bleu_drop)
        for old, new in zip(live, candidate, strict=True)
    ]
    if total := sum(each.scores["terms_total"] for each in candidate):
        was, now = (
            sum(each.scores["terms_found"] for each in sets) / total for sets in (live, candidate)
        )
        fine = now >= rules.min_exact_match
        limit = "" if fine else f", below min_exact_match {rules.min_exact_match:g}"
        findings.append((fine, f"exact match of {total:,} terms: {was:.1%} → {now:.1%}{limit}"))
    elif rules.min_exact_match:
        findings.append((True, "exact match: not judged, as the validation sets hold no term"))
    passed = all(fine for fine, _ in findings)
    return Verdict(passed=passed, reasons=[reason for _, reason in findings], against=against)


def _judge_bleu(old: Scored, new: Scored, language: Language, max_drop: float) -> tuple[bool, str]:
    was, now = old.scores["bleu"], new.scores["bleu"]
    bleu = Bleu.of_signature(new.scores["signature"], language)
    low, high = change_interval(bleu, old.translations, new.translations, new.references)
    # Chance may excuse a loss, but never stands in for a gain that the recipe asks for.
    fine = was - now <= max_drop or (max_drop >= 0 and high > 0)
    reason = f"BLEU on {new.scores['test']}: {was:.1f} → {now:.1f} ({low:+.1f} to {high:+.1f})"
    if not fine:
        reason += f", past max_bleu_drop {max_drop:g}"
    if len(new.references) < _FEWEST_PAIRS or (low < -max_drop < high and high > 0):
        reason += f". The set is too small to decide: it has {len(new.references):,} pairs"
    return fine, reason
