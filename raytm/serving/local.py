"""The application under uvicorn, on this machine."""

import socket
from collections.abc import Callable

import uvicorn

from raytm.core.errors import InputError
from raytm.serving.app import make_app
from raytm.serving.settings import ServerSettings

# Longer than the 60 seconds for which load balancers keep a connection.
_KEEP_ALIVE_SECONDS = 75


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {str(error.strerror).partition(' (')[0]}.\n"
            "Give another --port, or a --host that is this machine's."
        ) from None
    # Otherwise an answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def make_server(settings: ServerSettings) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(settings),
        # A query may hold a text or a key.
        access_log=False,
        log_level="warning",
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    return uvicorn.Server(config)


def serve_here(
    settings: ServerSettings, host: str, port: int, ready: Callable[[int], None]
) -> None:
    """Serve until a signal comes, and then finish the requests in flight."""
    with listen(host, port) as listener:
        server = make_server(settings)
        ready(listener.getsockname()[1])
        server.run([listener])
