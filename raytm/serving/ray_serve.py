"""The same application on Ray Serve. Each replica has the engines, and all share the state."""

import signal
from collections.abc import Callable, Mapping
from typing import Any

from fastapi import FastAPI
from pydantic import ValidationError
from ray import serve
from ray.serve.context import _get_global_client

from raytm.cluster.cluster import Cluster, Resources
from raytm.core.errors import InputError
from raytm.engines.spec import wants_gpu
from raytm.serving.limits import DOCUMENTS, GLOSSARIES, TEXTS
from raytm.serving.settings import ServerSettings

APPLICATION = "raytm"
# A query may hold a text or a key.
_LOGGING = {"enable_access_log": False}
_DRAINING_SECONDS, _MOST_CPUS = 120, 4


def bind(settings: ServerSettings, replicas: int, cpus: int, gpus: int) -> serve.Application:
    def build() -> FastAPI:
        from raytm.serving.app import make_app

        return make_app(settings)

    deployment = serve.deployment(
        serve.ingress(build)(),
        name="translator",
        num_replicas=replicas,
        ray_actor_options={"num_cpus": cpus, "num_gpus": gpus},
        # The default of 5 would starve batching. The application refuses past its own limits.
        max_ongoing_requests=TEXTS.max_open + GLOSSARIES.max_open + DOCUMENTS.max_open,
        max_queued_requests=TEXTS.max_open,
        graceful_shutdown_timeout_s=_DRAINING_SECONDS,
        logging_config=_LOGGING,
    )
    return deployment.bind()


def application(arguments: Mapping[str, Any]) -> serve.Application:
    """What a RayService imports. Its proxies listen on every address, so it needs keys."""
    keys = dict(arguments)
    if bool(keys.pop("no_key", False)) == bool(keys.get("key_file")):
        raise InputError("give either key_file, or no_key: true if something else guards it.")
    try:
        return bind(ServerSettings.model_validate(keys), 1, 1, 0)
    except ValidationError as error:
        raise InputError(f"the application's args are wrong: {error}") from None


def serve_on_ray(
    settings: ServerSettings,
    address: str | None,
    replicas: int,
    host: str,
    port: int,
    ready: Callable[[int], None],
) -> None:
    """Serve until a signal comes, and then finish the requests in flight."""
    steps = [step for engine in settings.engines for step in engine]
    inputs = [settings.key_file, *(each.path for each in settings.glossary + settings.memory)]
    settings.state.mkdir(0o700, parents=True, exist_ok=True)
    with Cluster(address, settings.state, list(filter(None, inputs))) as cluster:
        cpus, gpus = _share(cluster.resources(), replicas, wants_gpu(steps))
        is_new = _start_proxies(host, port)
        try:
            try:
                serve.run(bind(settings, replicas, cpus, gpus), name=APPLICATION)
            except RuntimeError as error:
                cause = str(error).rpartition("InputError: ")[2].strip()
                raise InputError(f"a replica did not start: {cause}") from None
            ready(port)
            while True:
                signal.pause()
        finally:
            serve.delete(APPLICATION)
            if is_new and not serve.status().applications:
                serve.shutdown()


def _share(resources: Resources, replicas: int, gpu: bool) -> tuple[int, int]:
    """Each replica's CPUs and GPUs. Ray would wait for ever for replicas that do not fit."""
    if gpu and resources.gpus:
        most, kind, share = resources.gpus, "GPUs", (0, 1)
    else:
        nodes, sizes = resources.node_cpus, range(1, _MOST_CPUS + 1)
        fitting = (size for size in sizes if sum(cpus // size for cpus in nodes) >= replicas)
        most, kind, share = sum(nodes), "CPUs", (max(fitting, default=1), 0)
    if replicas > most:
        raise InputError(
            f"--replicas is {replicas}, but Ray has {most} {kind}.\nGive at most {most}."
        )
    return share


def _start_proxies(host: str, port: int) -> bool:
    """Whether Serve was started just now."""
    if not (running := _get_global_client(raise_if_no_controller_running=False)):
        serve.start(http_options={"host": host, "port": port}, logging_config=_LOGGING)
        return True
    # Serve would keep its own address, which may be open to more people than was asked for.
    theirs = running.http_config
    if (theirs.host, theirs.port) != (host, port):
        raise InputError(
            f"Ray Serve already listens on {theirs.host}, port {theirs.port}, in this cluster.\n"
            "Give that --host and --port, or use another cluster."
        )
    return False
