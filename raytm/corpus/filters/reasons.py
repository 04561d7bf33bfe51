"""Why a pair was rejected, in words."""

from raytm.corpus.filters.settings import Filters

_OTHERS = {
    "empty": "a side is empty",
    "too_long": "a side is longer than cleaning.max_words",
    "ratio": "the sides differ in length by more than cleaning.max_ratio",
    "identical": "the target is the source",
    "in_valid": "a side is in a validation set",
    "in_test": "a side is in a test set",
    "near_copy": "the source is nearly one of a validation or test set",
    "duplicate": "another pair is the same",
    "corrected": "a corpus of corrections has the same source",
    "flagged": "the teacher’s translation kept a flag",
    "not_selected": "select left it out",
}


def meaning_of(reason: str) -> str:
    if reason in _OTHERS:
        return _OTHERS[reason]
    field = Filters.model_fields.get(reason)
    text = (field and field.description) or "Your own filter rejected it."
    return text[0].lower() + text[1:-1]
