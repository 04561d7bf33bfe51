"""Where a sentence that is too long for a model is best cut."""

import re
from collections.abc import Container

from raytm.languages.function_words import Role, roles_of
from raytm.languages.language import Language

_GAP = re.compile(r"(?P<mark>[.!?;:,)\]]?)\s+|(?<=[；：，、])")
_OPENS_CLAUSE = re.compile(
    r"(?:and|but|or|whereas|while|although|because|which|who|when|where|so|if|with|including)\b"
)
_WORD = re.compile(r"\w*")
_COST_OF_IMBALANCE = 8
"""A cut at an end of the sentence costs this much more than one in its middle."""


def best_cut(text: str, language: Language, inside: Container[int]) -> int | None:
    """An offset near the middle that parts two clauses, if it can, and is not `inside` a term."""
    costs, depth, done = {}, 0, 0
    for gap in _GAP.finditer(text):
        passed, done = text[done : gap.end()], gap.end()
        depth = max(0, depth + sum(map(passed.count, "([（")) - sum(map(passed.count, ")]）")))
        if 0 < done < len(text) and done not in inside:
            imbalance = abs(2 * done / len(text) - 1) ** 2 * _COST_OF_IMBALANCE
            costs[done] = _cost(gap, language) + 5 * bool(depth) + imbalance
    if costs:
        return min(costs, key=costs.__getitem__)
    anywhere = (at for at in range(1, len(text)) if at not in inside)
    return min(anywhere, key=lambda at: abs(2 * at - len(text)), default=None)


def _cost(gap: re.Match[str], language: Language) -> float:
    text, roles = gap.string, roles_of(language.code)
    mark = gap["mark"] if gap["mark"] is not None else text[gap.start() - 1]
    opens_clause = language.code == "en" and _OPENS_CLAUSE.match(text, gap.end())
    if mark and mark in "!?;:；：":
        return 0
    if mark and mark in ",，、":
        return 1 if opens_clause else 2
    last = text[max(0, gap.start() - 20) : gap.start()].rpartition(" ")[2].lower()
    if not mark and last in roles:
        return 9
    if opens_clause:
        return 3 if mark else 4
    following = roles.get(_WORD.match(text, gap.end())[0])  # type: ignore[index]
    return 5 if following in (Role.PREPOSITION, Role.OTHER) else 7
