"""Training's curves, as TensorBoard's event files."""

import tempfile
import time
from pathlib import Path

from raytm.core.storage import copy_file
from raytm.training.history import History


def write_events(folder: Path, history: History, after: int) -> None:
    """Log the steps since `after`, in a file of their own, since one in a bucket cannot grow."""
    from tensorboardX import SummaryWriter

    scalars = []
    for point in history.curve:
        speed = point.tokens / point.seconds
        values = {"loss": point.loss, "learning_rate": point.rate, "tokens_per_second": speed}
        scalars += [
            (f"train/{tag}", value, point.step, point.seconds) for tag, value in values.items()
        ]
    for each in history.validations:
        values = {"valid/loss": each.valid_loss} | {f"sets/{n}": v for n, v in each.parts.items()}
        scalars += [(tag, value, each.step, each.seconds) for tag, value in values.items()]
    began = time.time() - history.seconds
    with tempfile.TemporaryDirectory(prefix="raytm-") as scratch:
        with SummaryWriter(scratch) as writer:
            for tag, value, step, seconds in sorted(scalars, key=lambda scalar: scalar[2]):
                if step > after:
                    writer.add_scalar(tag, value, step, began + seconds)
        # A run that resumes writes the same name again, so no step is logged twice.
        copy_file(next(Path(scratch).iterdir()), folder / f"events.out.tfevents.{after:010}")
