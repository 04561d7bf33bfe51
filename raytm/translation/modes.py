"""The ways to use a glossary when translating."""

from typing import Literal, get_args

Mode = Literal["off", "tag", "force", "guarantee"]
MODES: tuple[Mode, ...] = get_args(Mode)
MAX_BEAM = 64
WIDE_BEAM, NARROW_BEAM = 5, 2
"""Without a given beam, a model searches narrowly first, and widely where that leaves doubt."""
FROM_SCRATCH_BEAM = 3
"""Such a model is unsure of most sentences, and one search of this size costs less than two."""
