"""Programs that were written against a release keep working."""

import json
import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "4015f59" / "interface.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def today():
    module = runpy.run_path(str(HERE / "interface.py"))
    return module["commands"]() | module["signatures"]()


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_command_or_function_takes_what_it_took(today, name):
    for key, then in RELEASED[name].items():
        now = dict(today[name][key])
        if then.get("choices"):
            now["choices"] = [choice for choice in now["choices"] if choice in then["choices"]]
        assert now == then, key
    added = today[name].keys() - RELEASED[name].keys()
    assert not [key for key in added if today[name][key]["required"]]
