"""An external program as an engine. It is given a batch of lines, and must answer each."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress

import psutil
from pydantic import Field, PositiveFloat, field_validator

from raytm.checking.segments import Segment
from raytm.core.errors import InputError
from raytm.core.settings import Location
from raytm.core.stages import Digests
from raytm.engines.engine import Abilities, Candidate, Engine, EngineKeys, Strategy
from raytm.languages.spacing import tidy

_LAST_LINES, _LAST_BYTES = 10, 2000
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ufeff]+")


class CommandKeys(EngineKeys):
    command: list[str] | None = None
    """A program and its arguments. It reads lines, and writes one for each."""
    folder: Location | None = None
    """Where the command runs. By default, beside the recipe."""
    timeout: PositiveFloat = Field(600, le=1e6)
    """The most seconds that the command may take over a batch."""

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

    def translate(self, segments: Sequence[Segment], strategy: Strategy) -> list[list[Candidate]]:
        lines, size = [segment.markup() for segment in segments], self._spec.batch_lines
        batches = (lines[at : at + size] for at in range(0, len(lines), size))
        return [[Candidate(line)] for batch in batches for line in _answer(self._spec, batch)]

    @classmethod
    def name(cls, spec: CommandKeys) -> str:
        # Its arguments may hold a secret.
        return (spec.command or [""])[0]

    @classmethod
    def fingerprint(cls, spec: CommandKeys, digests: Digests) -> object:
        return spec.command, spec.version


def _on_one_line(text: str) -> str:
    """With a space for whatever a program might take for the end of a line. Tabs stay."""
    return _CONTROLS.sub(" ", text)


def _answer(spec: CommandKeys, lines: Sequence[str]) -> list[str]:
    # Files, since a pipe that a stray child holds open would never end.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write("".join(f"{_on_one_line(line)}\n" for line in lines).encode())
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
            answers = written.decode("utf-8-sig").removesuffix("\n").split("\n") if written else []
        except UnicodeError:
            answers, problem = [], problem or "did not answer in UTF-8"
        if not problem and len(answers) == len(lines):
            return [_on_one_line(answer).strip(" ") for answer in answers]
        errors.seek(max(0, errors.seek(0, 2) - _LAST_BYTES))
        said = (errors.read().strip() or written[-_LAST_BYTES:]).decode(errors="replace")
    problem = problem or f"answered {len(answers):,} lines for {len(lines):,}"
    last = "".join(f"  {tidy(line)}\n" for line in said.splitlines()[-_LAST_LINES:])
    heard = f"Its last words:\n{last}" if last else "It said nothing.\n"
    raise InputError(
        f"the engine `{spec}` {problem}. {heard}Mend it so that it writes one line for each line "
        "within its `timeout`, and run again. A run keeps the batches that were answered."
    )


def _wait(process: psutil.Popen, timeout: float) -> str | None:
    """What went wrong, if anything."""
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
