"""The `raytm` command. Each subcommand imports what it needs, so that `--help` is quick."""

import gc
import io
import logging
import signal
import sys
from typing import Annotated

import typer

from raytm import __version__
from raytm.cli import (
    check,
    compare,
    corpus,
    demo,
    doctor,
    document,
    export,
    extract,
    glossary,
    imports,
    memory,
    models,
    retrain,
    run,
    score,
    serve,
    submit,
    translate,
)
from raytm.cli.messages import WarningFormatter, report_error
from raytm.cli.options import needing
from raytm.core.extras import explained

app = typer.Typer(
    help="Machine translation that obeys a glossary.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    needing("train", "demo")(demo.demo),
    needing("train", "run")(run.run),
    translate.translate,
    serve.serve,
    document.document,
    check.check,
    score.score,
    needing("corpus", "compare")(compare.compare),
    needing("train", "retrain")(retrain.retrain),
    needing("train", "submit")(submit.submit),
    needing("train", "doctor")(doctor.doctor),
):
    app.command()(command)
glossary.app.command()(needing("corpus", "glossary extract")(extract.extract))
for each in corpus.app.registered_commands:
    each.callback = each.callback and needing("corpus", f"corpus {each.name}")(each.callback)
app.add_typer(glossary.app, name="glossary")
app.add_typer(corpus.app, name="corpus")
app.add_typer(memory.app, name="memory")
app.add_typer(models.app, name="models")
app.add_typer(imports.app, name="import")
app.add_typer(export.app, name="export")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"raytm {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Starting makes many objects and little garbage.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    warnings = logging.StreamHandler()
    warnings.setFormatter(WarningFormatter())
    logging.getLogger("raytm").addHandler(warnings)
    # A scheduler's signal unwinds like Ctrl-C, so that Ray is stopped.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="raytm")
    except ImportError as error:
        sys.exit(report_error(explained(error)))
    except Exception as error:
        sys.exit(report_error(error))
    finally:
        # The interpreter would search all of them for cycles as it exits.
        gc.freeze()
