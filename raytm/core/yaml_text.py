"""YAML as a user writes it, in a recipe or in an option."""

import re
from typing import Any

from ruamel.yaml import YAML, YAMLError

from raytm.core.errors import InputError

_BARE_VARIABLE = re.compile(r"(?<=: )\$\{\w+\}(?= *[,}])")


def parse_yaml(text: str, place: str) -> Any:
    try:
        return YAML().load(text)
    except YAMLError as error:
        if _BARE_VARIABLE.search(text):
            return parse_yaml(_BARE_VARIABLE.sub(r'"\g<0>"', text), place)
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{place}{f', line {mark.line + 1}' if mark else ''}: this is not valid YAML: "
            f"{getattr(error, 'problem', error)}.\n"
            "Indent with spaces, and quote values that hold {…}, commas or colons."
        ) from None
