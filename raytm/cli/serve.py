"""The `raytm serve` command."""

import logging
import re
import signal
import sys
import tempfile
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from raytm.cli.options import (
    Address,
    Columns,
    DeviceOption,
    Domain,
    Encoding,
    file_options,
    memory_options,
    parse_columns,
    read_engine,
)
from raytm.cli.translating import Beam, Near
from raytm.core.errors import InputError
from raytm.memory import NEAR
from raytm.translation.modes import Mode


def serve(
    engines: Annotated[
        list[str],
        typer.Argument(metavar="ENGINE...", help="One for each language pair, as for translate."),
    ],
    glossary: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Repeat it. Write en:fr=FILE to name its pair."),
    ] = None,
    domain: Domain = None,
    memory: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A memory as for translate, named as a glossary is."),
    ] = None,
    near: Near = NEAR,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port.")] = 8000,
    key_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", exists=True, dir_okay=False, help="A key on each line."),
    ] = None,
    no_key: Annotated[
        bool, typer.Option("--no-key", help="Listen beyond this machine without keys.")
    ] = False,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name by which a server without keys is reached."),
    ] = None,
    state: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Where terms and documents outlast a restart."),
    ] = None,
    address: Address = None,
    replicas: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Serve on this many Ray replicas.")
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANGUAGE", help="The engine's source.")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="LANGUAGE", help="The engine's target.")
    ] = None,
    terms: Annotated[Mode, typer.Option(help="How to use the glossary.")] = "guarantee",
    beam: Beam = None,
    device: DeviceOption = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Serve over HTTP, as DeepL, LibreTranslate and Apertium do."""
    if not all(map(find_spec, ["fastapi", "uvicorn", "python_multipart", "prometheus_client"])):
        raise InputError("the libraries for serving are missing.\nRun: pip install 'raytm[serve]'")
    from raytm.documents.memories import export_tmx
    from raytm.engines.spec import languages_of, parse_engine, pin_engine
    from raytm.serving.access import is_loopback
    from raytm.serving.local import serve_here
    from raytm.serving.settings import PairFile, PairGlossary, ServerSettings, split_pair
    from raytm.serving.state import temporary_state

    if key_file and no_key:
        raise InputError("--key-file and --no-key contradict each other.\nKeep one.")
    if not (key_file or no_key or is_loopback(host)):
        raise InputError(
            f"on {host or 'every address'}, anyone who reaches this machine could use the server.\n"
            "Give --key-file FILE, or --no-key if something else guards it."
        )
    if state and state.parts[:1] in (("s3:",), ("gs:",)):
        raise InputError("--state holds a database, which cannot be in a bucket.\nGive a folder.")
    if (address or replicas) and not port:
        raise InputError("Ray Serve cannot choose a port.\nGive --port another number.")
    _log_changes()
    # A closed terminal ends the server in good order, unless nohup says to ignore it.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))

    def file_for_pair(text: str, kind: type[PairFile]) -> PairFile:
        pair, rest = split_pair(text)
        file = file_options(rest, kind)
        return file.model_copy(update={"pair": pair or file.pair})

    def memory_for_pair(text: str, folder: Path) -> PairFile:
        pair, rest = split_pair(text)
        if not re.match(r"{.*\b(?:source|target) *:", rest):
            return file_for_pair(text, PairFile)
        if not pair and len(chains) > 1:
            raise InputError(
                f"{text} does not say which language pair it is for.\n"
                f"Write the pair before it, as in en:fr={text}"
            )
        pair = pair or languages_of(pin_engine(chains[0], source, target), needed=True)
        # Two folders are paired once, and every replica reads the result.
        folder.mkdir(0o700, parents=True, exist_ok=True)
        own = exits.enter_context(tempfile.TemporaryDirectory(prefix="memory-", dir=folder))
        export_tmx(memory_options([rest]), path := Path(own, "memory.tmx").absolute(), pair)
        return PairFile(path=path, pair=pair)

    def ready(port: int) -> None:
        print(f"Serving at http://{f'[{host}]' if ':' in host else host}:{port}/", flush=True)

    chains = [parse_engine(read_engine(engine), device=device) for engine in engines]
    with ExitStack() as exits:
        folder = state or exits.enter_context(temporary_state())
        settings = ServerSettings(
            engines=chains,
            source=source,
            target=target,
            glossary=[file_for_pair(text, PairGlossary) for text in glossary or []],
            domain=domain or [],
            memory=[memory_for_pair(text, folder) for text in memory or []],
            near=near,
            columns=parse_columns(columns),
            encoding=encoding,
            terms=terms,
            beam=beam,
            state=folder.absolute(),
            is_temporary=not state,
            key_file=key_file and key_file.absolute(),
            allowed_hosts=[host, *(allow_host or [])],
        )
        if address or replicas:
            from raytm.serving.ray_serve import serve_on_ray

            serve_on_ray(settings, address, replicas or 1, host, port, ready)
        else:
            serve_here(settings, host, port, ready)


def _log_changes() -> None:
    handler, log = logging.StreamHandler(sys.stderr), logging.getLogger("raytm.serving")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s: %(message)s"))
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
