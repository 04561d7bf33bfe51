"""The extras of `pip install raytm[…]`, and the message for work that needs a missing one."""

import re
from importlib.util import find_spec

from raytm.core.errors import InputError

MODULES = {
    "corpus": ("polars", "pyarrow", "scipy"),
    "hf": ("torch", "transformers"),
    "train": ("polars", "pyarrow", "ray", "scipy", "torch"),
}


def require_extra(extra: str, work: str, *modules: str) -> None:
    """`modules` are those of the extra that the work needs, if it does not need them all."""
    if missing := [name for name in modules or MODULES[extra] if not find_spec(name)]:
        raise InputError(_message(extra, work, missing))


def explained(error: ImportError) -> Exception:
    """What an input turned out to need, as a Parquet file does, if that is part of an extra."""
    for extra, modules in MODULES.items():
        for name in (
            each
            for each in modules
            if re.search(rf"\b{each}\b", str(error)) and not find_spec(each)
        ):
            return InputError(_message(extra, "this input", [name]))
    return error


def _message(extra: str, work: str, missing: list[str]) -> str:
    return f"{work} needs {', '.join(missing)}. Run: pip install 'raytm[{extra}]'"
