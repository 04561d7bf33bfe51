"""Ray's Jobs API, with errors that say what to do."""

import logging
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from raytm.core.errors import InputError

_SILENT_SECONDS = 120


class Dashboard:
    def __init__(self, url: str) -> None:
        self._url = url.rstrip("/") if "://" in url else f"http://{url}"
        if not self._url.startswith(("http://", "https://")) or "@" in urlsplit(self._url).netloc:
            raise InputError(
                "--dashboard is not a plain address.\n"
                "Write it as http://HOST:8265, and keep the token in RAY_AUTH_TOKEN."
            )
        with self._asking():
            import requests
            from ray.job_submission import JobSubmissionClient

            # The client would wait for ever for an address that does not answer.
            requests.get(f"{self._url}/api/version", timeout=15)
            logging.getLogger("ray").setLevel(logging.ERROR)
            logging.getLogger("ray.dashboard.modules.dashboard_sdk").setLevel(logging.ERROR)
            self._client: Any = JobSubmissionClient(self._url)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        from ray.exceptions import AuthenticationError

        try:
            yield
        except AuthenticationError:
            raise InputError(
                f"Ray at {self._url} did not accept the token.\n"
                "Set RAY_AUTH_TOKEN to the cluster's token."
            ) from None
        except Exception as error:
            lines = str(error).strip().splitlines() or [type(error).__name__]
            cause = "nothing answers" if isinstance(error, OSError) else lines[-1][:300].rstrip(".")
            raise InputError(
                f"cannot use the Ray dashboard at {self._url}: {cause}.\n"
                "Give the address of the head's dashboard, whose port is usually 8265."
            ) from None

    def submit(self, words: Sequence[str], folder: Path) -> str:
        with self._asking():
            environment = {"working_dir": str(folder), "env_vars": {"PYTHONUNBUFFERED": "1"}}
            return self._client.submit_job(entrypoint=shlex.join(words), runtime_env=environment)

    def follow(self, job: str, show: Callable[[str], object]) -> int:
        """Show the job's log as it grows, and return its exit status."""
        shown, heard = 0, time.monotonic()
        while True:
            try:
                with self._asking():
                    state, log = self._client.get_job_info(job), self._client.get_job_logs(job)
            except InputError:
                # A tunnel may drop for a moment, while the job goes on.
                if time.monotonic() - heard > _SILENT_SECONDS:
                    raise
            else:
                show(log[shown:])
                shown, heard = max(shown, len(log)), time.monotonic()
                if state.status.is_terminal():
                    break
            time.sleep(1)
        if state.status == "SUCCEEDED" or state.driver_exit_code:
            code = state.driver_exit_code or 0
            return code if code >= 0 else 128 - code
        raise InputError(
            f"the job {job} ended as {state.status}: {state.message}\n"
            "Submit it again: finished stages are kept."
        )
