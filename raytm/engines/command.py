"""An external program as an engine. It is given a batch of lines, and must answer each."""

import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress

import psutil

from raytm.core.errors import InputError
from raytm.engines.spec import EngineSpec
from raytm.languages.spacing import tidy

_LAST_LINES, _LAST_BYTES = 10, 2000


def run_command(step: EngineSpec, lines: Sequence[str]) -> list[str]:
    batches = (lines[at : at + step.batch_lines] for at in range(0, len(lines), step.batch_lines))
    return [answer for batch in batches for answer in _answer(step, batch)]


def _answer(step: EngineSpec, lines: Sequence[str]) -> list[str]:
    # Files, since a pipe that a stray child holds open would never end.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write("".join(f"{tidy(line)}\n" for line in lines).encode())
        given.seek(0)
        try:
            process = psutil.Popen(
                step.command, stdin=given, stdout=output, stderr=errors, cwd=step.folder
            )
        except OSError as error:
            raise InputError(
                f"the engine `{step}` cannot start: {error}.\n"
                "Give the program and each argument as its own item, and install it on each node."
            ) from None
        problem = _wait(process, step.timeout)
        output.seek(0)
        written = output.read()
        try:
            answers = written.decode("utf-8-sig").removesuffix("\n").split("\n") if written else []
        except UnicodeError:
            answers, problem = [], problem or "did not answer in UTF-8"
        if not problem and len(answers) == len(lines):
            return [tidy(answer) for answer in answers]
        errors.seek(max(0, errors.seek(0, 2) - _LAST_BYTES))
        said = (errors.read().strip() or written[-_LAST_BYTES:]).decode(errors="replace")
    problem = problem or f"answered {len(answers):,} lines for {len(lines):,}"
    last = "".join(f"  {tidy(line)}\n" for line in said.splitlines()[-_LAST_LINES:])
    heard = f"Its last words:\n{last}" if last else "It said nothing.\n"
    raise InputError(
        f"the engine `{step}` {problem}. {heard}Mend it so that it writes one line for each line "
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
