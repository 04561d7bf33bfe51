"""The ids that steer a network. Importing this does not import PyTorch."""

from typing import NamedTuple

# The first four are fairseq's. SentencePiece never makes a control id from text.
BOS, PAD, EOS, UNK, TERM_START, TARGET_START, TERM_END, MASK = range(8)
NEVER_WRITTEN = (BOS, PAD, UNK, TERM_START, TARGET_START, TERM_END, MASK)


class Controls(NamedTuple):
    """The ids that no text spells. The defaults are those of a vocabulary that raytm learnt."""

    end: int = EOS
    unknown: int = UNK
    never_written: tuple[int, ...] = NEVER_WRITTEN
    tags: tuple[int, ...] = (TERM_START, TARGET_START, TERM_END, MASK)
    prefix: tuple[int, ...] = ()
    """What every source starts with, such as a prompt or a language code."""
    start: tuple[int, ...] = (EOS,)
    """What the decoder is given before it chooses anything."""
