"""A GPU machine may have little but PyTorch. The benchmark and the CUDA tests must start there."""

import os
import re
import subprocess
import sys
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


def needed_by(*names):
    """These distributions, and all that they need."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := re.sub(r"[_.]", "-", waiting.pop().lower())) not in found:
            found.add(name)
            needs = map(Requirement, requires(name) or [])
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return found


def run_with_only(packages, tmp_path, *words):
    present = needed_by(*packages) | {"raytm"}
    hidden = [
        module
        for module, owners in packages_distributions().items()
        if not present & {re.sub(r"[_.]", "-", owner.lower()) for owner in owners}
    ]
    assert {"ray", "polars", "pydantic", "ctranslate2", "hypothesis", "ziglang"} <= set(hidden)
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys; sys.modules |= dict.fromkeys({hidden})"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        [sys.executable, *words], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_gpu_benchmark_runs_small_on_pytorch_alone(tmp_path):
    words = "benchmarks/gpu.py", "--device", "cpu", "--quick"
    printed = run_with_only(["torch", "numpy", "safetensors"], tmp_path, *words)
    assert printed.count(": ok") == 3
    assert "| tiny | raytm |" in printed


def test_the_cuda_tests_need_no_other_package(tmp_path):
    words = "-m", "pytest", "tests/cuda", "-p", "no:cacheprovider"
    assert " passed" in run_with_only(["torch", "numpy", "safetensors", "pytest"], tmp_path, *words)
