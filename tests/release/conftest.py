import shutil

import pytest

from raytm.model.versions import Provenance
from raytm.release.registry import Registry


@pytest.fixture(scope="module")
def model(untrained):
    return untrained()


@pytest.fixture
def run(model, tmp_path):
    """A run whose versions 1 to 4 were each live in turn."""
    registry = Registry(tmp_path)
    for number in 1, 2, 3, 4:
        paths = {"model": f"models/m{number}", "data": f"data/d{number}"}
        stages = ["stages/read/shared", f"stages/match/s{number}"]
        shutil.copytree(model, tmp_path / paths["model"])
        for path in paths["data"], *stages, "stages/translations/engine":
            (tmp_path / path).mkdir(parents=True, exist_ok=True)
        registry.promote(
            registry.add(Provenance(**paths, inputs=str(number), stages=stages)).number
        )
    return tmp_path
