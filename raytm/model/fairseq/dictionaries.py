"""fairseq's dictionaries, and the subword files that go with them."""

from collections.abc import Sequence
from pathlib import Path

from raytm.core.errors import InputError
from raytm.core.storage import write_bytes
from raytm.formats.lines import read_lines
from raytm.model.vocabulary import Vocabulary

SPECIALS = ["<s>", "<pad>", "</s>", "<unk>"]
# fairseq would split a piece at a no-break space.
_SPACES = {"\xa0": "&#160;", "\u202f": "&#8239;"}


def symbol_of(piece: str) -> str:
    for space, entity in _SPACES.items():
        piece = piece.replace(space, entity)
    return piece


def read_dictionary(path: Path) -> list[str]:
    """The piece of each id."""
    pieces = dict.fromkeys(SPECIALS)
    for number, line in enumerate(read_lines(path), 1):
        piece, _, count = line.removesuffix(" #fairseq:overwrite").rstrip(" ").rpartition(" ")
        if not line.strip():
            continue
        if not (piece and count.lstrip("-").isdecimal()):
            raise InputError(
                f"{path}, line {number}: this is not a symbol, a space and a count.\n"
                "Give the dict.LANGUAGE.txt that fairseq-preprocess wrote."
            )
        for space, entity in _SPACES.items():
            piece = piece.replace(entity, space)
        if piece in pieces:
            # It takes over the spelling, and the earlier one keeps its id.
            pieces = {f"<overwritten{number}>" if old == piece else old: None for old in pieces}
        pieces[piece] = None
    return list(pieces)


def _write_dictionary(path: Path, pieces: Sequence[str]) -> None:
    lines = (f"{symbol_of(piece)} 1\n" for piece in pieces if piece not in SPECIALS)
    write_bytes(path, "".join(lines).encode())


def write_vocabulary(vocabulary: Vocabulary, folder: Path, source: str, target: str) -> None:
    _write_dictionary(folder / f"dict.{source}.txt", vocabulary.input_pieces)
    _write_dictionary(folder / f"dict.{target}.txt", vocabulary.target.pieces)
    vocabulary.save(folder)
