"""Ray Train's trainer, with fewer processes to wait for. Each takes seconds to import Ray.

Ray has no public switch for these helpers, so this module and `privacy` know its internals.
"""

from typing import Any

from ray._private.worker import global_worker
from ray.data._internal.cluster_autoscaler import get_or_create_autoscaling_coordinator
from ray.train import Result
from ray.train.v2._internal.callbacks.datasets import DatasetsCallback
from ray.train.v2._internal.callbacks.placement_group_callback import PlacementGroupCleanerCallback
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer


class Trainer(DataParallelTrainer):
    def fit(self) -> Result:
        # The controller would start this actor only once it is up itself, and then wait for it.
        get_or_create_autoscaling_coordinator()
        return super().fit()

    def _create_default_callbacks(self) -> list[Any]:
        # Workers map their rows themselves, and the cleaner works only through the dashboard.
        cleaner = () if global_worker.node.webui_url else (PlacementGroupCleanerCallback,)
        callbacks = super()._create_default_callbacks()
        return [each for each in callbacks if not isinstance(each, (DatasetsCallback, *cleaner))]
