"""White space as models see it."""

import re

# A lone no-break space is typography, and stays.
UNTIDY = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufeff]{2,}|[^\S \xa0\u202f]|[\x00-\x1f\x7f-\x9f\ufeff]")


def tidy(text: str) -> str:
    """Turn control characters, stray line breaks and runs of white space into one space."""
    return UNTIDY.sub(" ", text).strip()
