"""Train a prepared recipe for some steps without Ray, and print its target tokens a second."""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from raytm.nn.ranks import Ranks
from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe_file import load_recipe
from raytm.training.history import History
from raytm.training.loop import train

torch.set_flush_denormal(True)
job = Plan(load_recipe(Path(sys.argv[1]), {"training.max_steps": int(sys.argv[2])})).job()
with TemporaryDirectory() as scratch:
    job = replace(job, **{name: Path(scratch, name) for name in ("checkpoints", "model", "logs")})
    train(job, Ranks())
    first, *_, last = History.of(job.model).curve
print((last.tokens - first.tokens) / (last.seconds - first.seconds))
