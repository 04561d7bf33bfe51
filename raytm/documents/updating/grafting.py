"""Moving paragraphs between two versions of an Office or OpenDocument file.

The file that people have worked on is edited in place where that is safe, since it has their
layout, images and comments. Otherwise their paragraphs go into the one that was written anew.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from io import BytesIO
from zipfile import ZipFile

from raytm.documents.archives import repack
from raytm.documents.editing import Editor
from raytm.documents.found import Found
from raytm.documents.members import with_namespaces
from raytm.documents.opendocument.moved_styles import MovedStyles
from raytm.documents.record import hash_of
from raytm.documents.tags import tag_name
from raytm.documents.updating.splicing import Layout
from raytm.formats.encodings import decode

# What points into another part, whose numbers each file has for itself.
_REFERENCE = re.compile(
    r'\br:\w+="[^"]*"|<w:(?:\w+Reference|commentRange\w+)\b[^<>]*>|<w:sectPr'
    r'|xlink:href="(?!\w+:|#)[^"]*"|text:change-id="[^"]*"'
)
_BOOKKEEPING = re.compile(r'\s(?:w:rsid\w*|w14:(?:para|text)Id|xmlns:\w+|mc:Ignorable)="[^"]*"')
_NOT_SHOWN = re.compile(
    r"docProps/|.*[sS]ettings\.xml|.*(?:view|pres)Props\.xml|.*calcChain"
    r"|meta\.xml|Thumbnails/"
)
_PARAGRAPH = re.compile(r"<(?:[wa]:p|text:[ph])[\s>]")
_PARAGRAPH_END = "</w:p>", "</a:p>", "</text:p>", "</text:h>"
_BODY_END = "<w:sectPr", "</office:text>"
_PROPERTIES = re.compile(
    r"<w:p\b[^<>]*>(?:<w:pPr>.*?</w:pPr>(?!</w:pPrChange>))?|<text:[ph]\b[^<>]*>", re.DOTALL
)


class Package:
    def __init__(self, content: bytes, units: Sequence[Found]) -> None:
        self.content, parts = content, defaultdict[str, list[Found]](list)
        for unit in units:
            parts[unit.details.get("part", "")].append(unit)
        self.placeless = [unit.id for unit in parts.pop("", ())]
        with ZipFile(BytesIO(content)) as archive:
            self._others = {
                e.filename: e.CRC for e in archive.infolist() if e.filename not in parts
            }
            self.parts = {
                name: Layout(decode(archive.read(name), name)[0], own)
                for name, own in parts.items()
            }
        self.places = {
            id: (name, at) for name, part in self.parts.items() for id, at in part.numbers.items()
        }

    def frame(self) -> str:
        """A hash of all that a reader sees but the units."""
        shown = sorted(each for each in self._others.items() if not _NOT_SHOWN.match(each[0]))
        frames = (
            part.frame(at) for part in self.parts.values() for at in range(len(part.blocks) + 1)
        )
        return hash_of(repr(shown) + _BOOKKEEPING.sub("", "".join(frames)))

    def written(self, name: str, at: int) -> str:
        block = self.parts[name].blocks[at]
        return self.parts[name].text[block.start : block.end]


def graft(
    base: Package,
    donor: Package,
    partners: Mapping[str, str],
    wanted: Collection[str],
    dropped: Collection[str] = (),
    keeps_layout: bool = False,
) -> tuple[bytes, bool]:
    """The base with the donor's `wanted` units and without its own `dropped` ones.

    `partners` leads from the donor's ids to the base's. With `keeps_layout`, a paragraph that is
    replaced keeps its properties. Also returns whether all of that could be done.
    """
    editors = {name: Editor(part.text) for name, part in base.parts.items()}
    donors, added = dict[str, str](), defaultdict[tuple[str, int], str](str)
    styles = {
        name: MovedStyles(part.text, donor.parts[name].text if name in donor.parts else "")
        for name, part in base.parts.items()
    }
    is_whole = not any(id in wanted for id in donor.placeless) and not any(
        id in dropped for id in base.placeless
    )
    for name, part in donor.parts.items():
        last: tuple[str, int] | None = None
        for at, block in enumerate(part.blocks):
            places = {base.places.get(partners.get(id, "")) for id in block.ids}
            place = next(filter(None, places), None)
            new = _BOOKKEEPING.sub(
                lambda each: each[0] * ("xmlns" in each[0]), donor.written(name, at)
            )
            if not any(id in wanted for id in block.ids):
                last = place or last
            elif place:
                last, old = place, base.written(*place)
                is_mixed = not keeps_layout and not all(id in wanted for id in block.ids)
                is_nested = keeps_layout and len(block.ids) > 1
                if (
                    is_mixed
                    or is_nested
                    or not set(_REFERENCE.findall(new)) <= set(_REFERENCE.findall(old))
                ):
                    is_whole = False
                    continue
                new = styles[place[0]].renamed(new)
                if (
                    keeps_layout
                    and tag_name(new) == tag_name(old)
                    and (ours := _PROPERTIES.match(new))
                    and (theirs := _PROPERTIES.match(old))
                ):
                    new = theirs[0] + new[ours.end() :]
                editors[place[0]].replace(*base.parts[place[0]].blocks[place[1]][:2], new)
                donors[place[0]] = part.text
            elif last and _can_follow(new, part, at, base.written(*last), keeps_layout):
                added[last[0], base.parts[last[0]].blocks[last[1]].end] += styles[last[0]].renamed(
                    new
                )
                donors[last[0]] = part.text
            else:
                is_whole = False
    for name, part in base.parts.items():
        for at, block in enumerate(part.blocks):
            if any(id in dropped for id in block.ids):
                # A cell or a text box must keep a paragraph.
                text = editors[name].original
                has_neighbour = _PARAGRAPH.match(text, block.end) or (
                    text.endswith(_PARAGRAPH_END, 0, block.start)
                    and text.startswith(_BODY_END, block.end)
                )
                is_plain = (
                    _PARAGRAPH.match(old := base.written(name, at)) and "<w:sectPr" not in old
                )
                if has_neighbour and is_plain and all(id in dropped for id in block.ids):
                    editors[name].replace(block.start, block.end, "")
                    donors.setdefault(name, "")
                else:
                    is_whole = False
    for (name, at), new in added.items():
        editors[name].replace(at, at, new)
    changed = {
        name: with_namespaces(styles[name].added_to(str(editors[name])), text)
        for name, text in donors.items()
    }
    with ZipFile(BytesIO(base.content)) as archive:
        return repack(archive, changed) if changed else base.content, is_whole


def _can_follow(new: str, part: Layout, at: int, before: str, is_exact: bool) -> bool:
    """Whether a paragraph may be put after another. In its exact place, nothing is between."""
    if _REFERENCE.search(new) or not (_PARAGRAPH.match(new) and before[:4] == new[:4]):
        return False
    if "<office:spreadsheet" in part.text:
        # It would join the text of another cell.
        return False
    return not (is_exact and part.frame(at).strip())
