"""Programs that were written against a release keep working."""

import json
import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RELEASED = {
    (path.parent.name, name): offer
    for path in sorted(HERE.glob("*/interface.json"))
    for name, offer in json.loads(path.read_text(encoding="utf-8")).items()
}
CHANGED_DEFAULTS = {"beam"}
"""Each has its upgrade step in the changelog."""


@pytest.fixture(scope="module")
def today():
    module = runpy.run_path(str(HERE / "interface.py"))
    return module["commands"]() | module["signatures"]()


@pytest.mark.parametrize(("release", "name"), RELEASED)
def test_a_released_command_or_function_takes_what_it_took(today, release, name):
    for key, then in RELEASED[release, name].items():
        now = dict(today[name][key])
        if then.get("choices"):
            now["choices"] = [choice for choice in now["choices"] if choice in then["choices"]]
        if key.lstrip("-") in CHANGED_DEFAULTS:
            now["default"] = then["default"]
        assert now == then, key
    added = today[name].keys() - RELEASED[release, name].keys()
    assert not [key for key in added if today[name][key]["required"]]
