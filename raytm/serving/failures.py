"""Failures while translating, told without the text that was being translated."""

import logging
import traceback

from raytm.core.errors import InputError
from raytm.serving.limits import Refusal

log = logging.getLogger(__name__)


def engine_failure(error: InputError) -> Refusal:
    # The later lines quote what the engine wrote.
    cause = str(error).partition("\n")[0].removesuffix(" Its last words:")
    log.error("%s", cause)
    return Refusal(502, f"The translation failed: {cause}")


def unexpected(error: Exception) -> Refusal:
    # An exception's message may quote the text, so only its place is logged.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("the server failed with %s in:\n%s", type(error).__name__, frames)
    return Refusal(500, "The server failed. Its log says where.")
