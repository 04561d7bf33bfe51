"""The ways to use a glossary when translating."""

from typing import Literal, get_args

Mode = Literal["off", "tag", "force", "guarantee"]
MODES: tuple[Mode, ...] = get_args(Mode)
MAX_BEAM = 64
