"""The `raytm document` command."""

import sys
from contextlib import redirect_stdout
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
from raytm.memory import NEAR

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
            help="text, html, markdown, docx, pptx, xlsx, odt, odp, ods, srt, vtt, xliff, po, "
            "json, android, arb, strings, stringsdict, xcstrings, yaml, properties, resx or qt. "
            "By default, a file's suffix says. In a folder, only such files are translated.",
        ),
    ] = None,
    review: ReviewPath = None,
    input_encoding: InputEncoding = None,
    glossary: GlossaryPaths = None,
    domain: Domain = None,
    memory: shared.MemoryPaths = None,
    near: shared.Near = NEAR,
    terms: shared.Terms = "guarantee",
    beam: shared.Beam = None,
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
            help="Only say what is stale, count its words by band of match, and estimate what a "
            "chat engine would use. It needs no model. "
            "With --strict, exit with 3 if anything is stale.",
        ),
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON object for each file.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Translate everything anew, and keep no edit.")
    ] = False,
) -> None:
    """Translate a file or a folder, or update its translation."""
    from raytm.cli.updating import DocumentRun
    from raytm.documents.catalogues.names import translated_path, with_target
    from raytm.documents.generated import check_replaceable
    from raytm.documents.updating.folders import Mirror
    from raytm.documents.updating.sending import is_sent_out
    from raytm.engines.spec import UNKNOWN_LANGUAGE

    targets = _targets(target_language, review, None if _can_share(source, output) else output)
    outputs = [with_target(output, target) if target else output for target in targets]
    stdout = sys.stdout

    def run_for(target: str | None, output: Path) -> int:
        glossaries = [_for(each, target) for each in glossary or []]
        memories = [_for(each, target) for each in memory or []]
        page = Path(_for(str(review), target)) if review else None
        resources = paths_of(glossaries, memories)
        setup = shared.TranslatorSetup.of(
            _for(engine, target),
            glossary=glossaries,
            domain=domain,
            memory=memories,
            near=near,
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
        languages, is_first = setup.languages, output not in outputs[: targets.index(target)]
        if not source.is_dir() and output.is_dir():
            is_known = UNKNOWN_LANGUAGE not in languages
            output /= translated_path(Path(source.name), languages) if is_known else source.name
        is_in_place = _is_multilingual(source) and not overwrite
        check_not_input(output, resources if is_in_place else [source, *resources])
        is_sent = is_sent_out(source, output, kind)
        is_mirrored = source.is_dir() and not is_sent
        mirror = Mirror(source, output, outputs, languages, kind, dry_run) if is_mirrored else None
        if page:
            check_not_input(page, [source, *resources, *(mirror.files if mirror else ())])
            written = map(mirror.output_of, mirror.files) if mirror else ()
            if page.resolve() in map(Path.resolve, (output, *written)):
                raise InputError(f"{page} is both an output and the review page.\nName two files.")
            check_replaceable(page)
        run = DocumentRun(
            setup,
            kind,
            input_encoding,
            # A file that holds every language keeps those that this run has just written.
            overwrite and (is_first or not _is_multilingual(source)),
            is_dry=dry_run,
            is_strict=strict,
            is_reviewed=bool(page) and not dry_run,
            names_outputs=len(targets) > 1,
            json_stream=stdout if as_json else None,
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
            with redirect_stdout(sys.stderr if as_json else stdout):
                statuses.add(run_for(target, own))
        except InputError as error:
            statuses.add(report_error(error))
    raise typer.Exit(min(statuses - {0}, default=0))


def _is_multilingual(path: Path) -> bool:
    """Such a file may be its own output, since translating it only adds to it."""
    return path.suffix.lower() == ".xcstrings"


def _can_share(source: Path, output: Path) -> bool:
    """Whether several languages can go to one output, and not take each other's places."""
    from raytm.documents.catalogues.names import is_named_for_its_language

    if source.is_dir():
        return source.resolve() == output.resolve()
    if output.is_dir():
        return _is_multilingual(source) or is_named_for_its_language(source)
    return _is_multilingual(source) and _is_multilingual(output)


def _targets(given: str | None, review: Path | None, output: Path | None) -> list[str | None]:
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
