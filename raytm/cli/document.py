"""The `raytm document` command."""

from pathlib import Path
from typing import Annotated

import typer

from raytm.cli import translating as shared
from raytm.cli.messages import report_error
from raytm.cli.options import (
    Columns,
    DeviceOption,
    Domain,
    Encoding,
    GlossaryPaths,
    InputEncoding,
    ReviewPath,
    paths_of,
)
from raytm.core.errors import InputError
from raytm.core.storage import check_not_input

_TARGET = "{target}"


def document(
    engine: shared.EngineArgument,
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A file, or a folder whose tree is mirrored.")
    ],
    output: Annotated[
        Path,
        typer.Option(
            "-o",
            "--output",
            metavar="OUTPUT",
            help="The file or folder to write or to update. A .xlf file is for a reviewer, "
            "and --memory takes it back.",
        ),
    ],
    kind: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help="text, html, markdown, docx, pptx, xlsx, xliff, po, json, android, srt or vtt. "
            "By default, a file's suffix says. In a folder, only such files are translated.",
        ),
    ] = None,
    review: ReviewPath = None,
    input_encoding: InputEncoding = None,
    glossary: GlossaryPaths = None,
    domain: Domain = None,
    memory: shared.MemoryPaths = None,
    terms: shared.Terms = "guarantee",
    beam: shared.Beam = 5,
    strict: shared.Strict = False,
    workers: shared.Workers = None,
    source_language: shared.EngineSourceLanguage = None,
    target_language: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="LANGUAGES",
            help="The engine's target, or several with commas. Each takes the place of {target} "
            "in OUTPUT, ENGINE and the other paths.",
        ),
    ] = None,
    prefix: shared.Prefix = None,
    device: DeviceOption = None,
    columns: Columns = None,
    encoding: Encoding = None,
    dry_run: Annotated[
        bool,
        typer.Option(
            "--dry-run",
            help="Only say what is stale, and what a chat engine would use. It needs no model. "
            "With --strict, exit with 3 if anything is stale.",
        ),
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Translate everything anew, and keep no edit.")
    ] = False,
) -> None:
    """Translate a file or a folder, or update its translation."""
    from raytm.cli.updating import DocumentRun
    from raytm.documents.generated import check_replaceable
    from raytm.documents.updating.folders import Mirror
    from raytm.documents.updating.sending import is_sent_out

    targets = _targets(target_language, output, review)
    outputs = [Path(_for(str(output), target)) for target in targets]

    def run_for(target: str | None, output: Path) -> int:
        glossaries = [_for(each, target) for each in glossary or []]
        memories = [_for(each, target) for each in memory or []]
        page = Path(_for(str(review), target)) if review else None
        resources = paths_of(glossaries, memories)
        if not source.is_dir() and output.is_dir():
            output /= source.name
        check_not_input(output, [source, *resources])
        is_sent = is_sent_out(source, output, kind)
        is_mirrored = source.is_dir() and not is_sent
        mirror = Mirror(source, output, outputs, dry_run) if is_mirrored else None
        if page:
            check_not_input(page, [source, *resources, *(mirror.files if mirror else ())])
            written = map(mirror.output_of, mirror.files) if mirror else ()
            if page.resolve() in map(Path.resolve, (output, *written)):
                raise InputError(f"{page} is both an output and the review page.\nName two files.")
            check_replaceable(page)
        setup = shared.TranslatorSetup.of(
            _for(engine, target),
            glossary=glossaries,
            domain=domain,
            memory=memories,
            terms=terms,
            beam=beam,
            strict=strict,
            workers=workers,
            source=source_language,
            target=target,
            prefix=prefix,
            device=device,
            columns=columns,
            encoding=encoding,
            needs_model=not dry_run,
        )
        run = DocumentRun(
            setup,
            kind,
            input_encoding,
            overwrite,
            is_dry=dry_run,
            is_strict=strict,
            is_reviewed=bool(page) and not dry_run,
            names_outputs=len(targets) > 1,
        )
        if is_sent:
            run.send_out(source, output)
        elif mirror:
            run.update_folder(mirror)
        else:
            run.update_file(source, output)
        if page and run.is_reviewed:
            from raytm.documents.review import write_review

            write_review(page, run.results, *setup.languages)
        return run.status

    statuses = set[int]()
    for target, own in zip(targets, outputs, strict=True):
        try:
            statuses.add(run_for(target, own))
        except InputError as error:
            statuses.add(report_error(error))
    raise typer.Exit(min(statuses - {0}, default=0))


def _targets(given: str | None, output: Path, review: Path | None) -> list[str | None]:
    targets: list[str | None] = [
        *dict.fromkeys(filter(None, map(str.strip, (given or "").split(","))))
    ]
    for path in filter(None, (output, review)):
        if len(targets) > 1 and _TARGET not in str(path):
            raise InputError(
                f"{len(targets)} languages cannot share {path}.\n"
                f"Write {_TARGET} where the language goes, as in locales/{_TARGET}.json."
            )
        if not targets and _TARGET in str(path):
            raise InputError(f"{path} has {_TARGET}, and no language is given.\nGive --to.")
    return targets or [None]


def _for(text: str, target: str | None) -> str:
    return text.replace(_TARGET, target) if target else text
