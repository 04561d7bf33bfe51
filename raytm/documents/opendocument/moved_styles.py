"""The automatic styles of paragraphs that move from one file into another.

Each file numbers those styles for itself, and anew whenever it is saved.
"""

import re

from raytm.documents.record import hash_of

_END = "</office:automatic-styles>"
_STYLE = re.compile(
    r'<style:style\b([^<>]*?)\sstyle:name="([^"]*)"([^<>]*?(?:/>|>.*?</style:style>))', re.DOTALL
)
_USE = re.compile(r'(?<=style-name=")[^"]*')


class MovedStyles:
    """Given the texts of the two parts. In any other format, it changes nothing."""

    def __init__(self, base: str, donor: str) -> None:
        self._theirs = _definitions(donor)
        self._names = {definition: name for name, definition in _definitions(base).items()}
        self._added: list[str] = []

    def renamed(self, paragraph: str) -> str:
        """One of the donor's, with the names that the base has or gets for its styles."""
        return (
            _USE.sub(lambda name: self._name_for(name[0]), paragraph) if self._theirs else paragraph
        )

    def _name_for(self, name: str) -> str:
        if (definition := self._theirs.get(name)) is None:
            return name
        if definition not in self._names:
            self._names[definition] = new = f"S{hash_of(definition)}"
            self._added.append(f'<style:style style:name="{new}"{definition}')
        return self._names[definition]

    def added_to(self, base: str) -> str:
        if not self._added:
            return base
        base = base.replace("<office:automatic-styles/>", f"<office:automatic-styles>{_END}", 1)
        return base.replace(_END, "".join(self._added) + _END, 1)


def _definitions(part: str) -> dict[str, str]:
    styles = part.partition("<office:automatic-styles>")[2].partition(_END)[0]
    return {name: before + after for before, name, after in _STYLE.findall(styles)}
