"""An external program as an engine. It is given a batch of lines, and must answer each."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ValidationError, field_validator

from raytm.checks.source import Source
from raytm.core.errors import InputError
from raytm.core.settings import Location
from raytm.core.stages import Digests
from raytm.engines.engine import Abilities, Candidate, Engine, EngineKeys, Strategy
from raytm.engines.request import Request
from raytm.languages.spacing import on_one_line, tidy

if TYPE_CHECKING:
    import psutil

_LAST_LINES, _LAST_BYTES = 10, 2000


class CommandKeys(EngineKeys):
    command: list[str] | None = None
    """A program and its arguments. It reads lines, and writes one for each."""
    folder: Location | None = None
    """Where the command runs. By default, beside the recipe."""
    format: Literal["text", "jsonl"] = "text"
    """With jsonl, the command reads each line's terms beside its text, and answers in JSON."""

    @field_validator("command", mode="before")
    @classmethod
    def _is_a_list(cls, value: object) -> object:
        if isinstance(value, str):
            raise ValueError("a command is a list of arguments, as in [python, translate.py]")
        return value

    def engines(self) -> dict[str, type[Engine]]:
        return super().engines() | {"command": CommandEngine}


class CommandEngine(Engine):
    abilities = Abilities(markup=True)

    def translate(self, segments: Sequence[Request], strategy: Strategy) -> list[list[Candidate]]:
        lines, size = [_request(self._spec, each) for each in segments], self._spec.batch_lines
        batches = (lines[at : at + size] for at in range(0, len(lines), size))
        return [[Candidate(line)] for batch in batches for line in _answer(self._spec, batch)]

    @classmethod
    def name(cls, spec: CommandKeys) -> str:
        # Its arguments may hold a secret.
        return (spec.command or [""])[0]

    @classmethod
    def fingerprint(cls, spec: CommandKeys, digests: Digests) -> object:
        return spec.command, spec.version, *([spec.format] if spec.format != "text" else [])


class _Answer(BaseModel, defer_build=True):
    text: str


def _request(spec: CommandKeys, segment: Source) -> str:
    """In jsonl, a line as `raytm translate --format jsonl` reads it."""
    if spec.format == "text":
        return on_one_line(segment.markup())
    spans = segment.markup_spans
    terms = [
        {"source": each.entry.source, "targets": each.targets, "forbidden": each.entry.forbidden}
        # After a pivot, a term has no place.
        | (
            {"start": spans[each.start][0], "end": spans[each.end - 1][1]}
            if each.start < each.end
            else {}
        )
        for each in segment.constraints
        if each.kind == "term"
    ]
    line = {"text": segment.markup(), "terms": terms, "codes": segment.written_codes()}
    return json.dumps(line | {"from": spec.source, "to": spec.target})


def _read_answers(spec: CommandKeys, written: bytes) -> list[str]:
    lines = written.decode("utf-8-sig").removesuffix("\n").split("\n") if written else []
    if spec.format == "jsonl":
        lines = [_Answer.model_validate_json(line).text for line in lines]
    return [on_one_line(line).strip(" ") for line in lines]


def _answer(spec: CommandKeys, lines: Sequence[str]) -> list[str]:
    import psutil

    # Files, since a pipe that a stray child holds open would never end.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write("".join(f"{line}\n" for line in lines).encode())
        given.seek(0)
        try:
            process = psutil.Popen(
                spec.command, stdin=given, stdout=output, stderr=errors, cwd=spec.folder
            )
        except OSError as error:
            raise InputError(
                f"the engine `{spec}` cannot start: {error}.\n"
                "Give the program and each argument as its own item, and install it on each node."
            ) from None
        problem = _wait(process, spec.timeout)
        output.seek(0)
        written = output.read()
        try:
            answers = _read_answers(spec, written)
        except ValidationError:
            answers, problem = [], problem or 'did not answer each line as {"text": "…"}'
        except UnicodeError:
            answers, problem = [], problem or "did not answer in UTF-8"
        if not problem and len(answers) == len(lines):
            return answers
        errors.seek(max(0, errors.seek(0, 2) - _LAST_BYTES))
        said = (errors.read().strip() or written[-_LAST_BYTES:]).decode(errors="replace")
    problem = problem or f"answered {len(answers):,} lines for {len(lines):,}"
    last = "".join(f"  {tidy(line)}\n" for line in said.splitlines()[-_LAST_LINES:])
    heard = f"Its last words:\n{last}" if last else "It said nothing.\n"
    raise InputError(
        f"the engine `{spec}` {problem}. {heard}Mend it so that it writes one line for each line "
        "within its `timeout`, and run again. A run keeps the batches that were answered."
    )


def _wait(process: "psutil.Popen", timeout: float) -> str | None:
    """What went wrong, if anything."""
    import psutil

    try:
        status = int(process.wait(timeout))
    except (psutil.TimeoutExpired, subprocess.TimeoutExpired):
        return f"did not finish a batch in {timeout:g} seconds"
    finally:
        with suppress(psutil.Error):
            children = process.children(recursive=True)
            for each in process, *children:
                each.kill()
            process.wait()
            psutil.wait_procs(children, timeout=2)
    if status < 0:
        return f"was killed by signal {-status}"
    return f"exited with status {status}" if status else None
