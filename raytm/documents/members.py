"""A catalogue as a tree of members with keys, so that an existing one is edited in place."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from raytm.documents.editing import Editor, line_end
from raytm.segments.segment import Span

_NAMESPACE = re.compile(r"""\sxmlns:([\w.-]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_REMARK = re.compile(r"[ \t]*(?:(?:#|//)[^\r\n]*|(?:/\*.*?\*/|<!--.*?-->)(?=[ \t]*\r?\n))")
_ROOT = re.compile(r"<!--.*?-->|(<[\w:.-]+)", re.DOTALL)


class Member(NamedTuple):
    """A key with its value, a resource, or an entry. Its id is its unit's, if it is one."""

    id: str
    parent: str | None
    start: int
    end: int
    is_parent: bool = False
    value: Span | None = None
    """What is replaced when it is translated again, if not all of it."""
    is_optional: bool = False
    """Whether a translated file may do without it."""
    source: str | None = None
    """In a bilingual file, what it translates."""
    is_stale: bool = False
    """Whether its file says that its translation was written for another source."""
    is_blank: bool = False
    """In a bilingual file, whether it holds nothing that a translator wrote."""
    separator: str = ""
    """What stands between two of its own members."""
    is_sorted: bool = False
    """Whether they are in the order of their ids."""


class Outline(NamedTuple):
    editor: Editor
    """The members' places are in its original."""
    members: Sequence[Member]
    """A parent comes before its members."""


def merge_members(
    old: Outline, new: Outline, fresh: Collection[str], dropped: Collection[str], is_indented: bool
) -> str:
    """The old text with the `fresh` members of the new one, and without the `dropped` ones.

    In a format that `is_indented`, all the lines of a new member move to the indent of its place.
    """
    if not old.members:
        return str(new.editor)
    theirs = {member.id: member for member in old.members}
    ours = {member.id: member for member in new.members}
    editor, newline = old.editor, line_end(old.editor.original)

    def copied(start: int, end: int) -> str:
        return re.sub(r"\r?\n", newline, new.editor.read(start, end))

    def moved(written: str, own: str, space: str) -> str:
        if not (is_indented and "\n" in own and "\n" in space):
            return written
        return written.replace("\n" + own.split("\n")[-1], "\n" + space.split("\n")[-1])

    children, wanted = defaultdict[str | None, list[Member]](list), set[str]()
    for member in old.members:
        children[member.parent].append(member)
    for id in fresh:
        # A parent that the old text lacks, or has as a value, comes whole.
        member = ours[id]
        while member.id not in theirs and (up := member.parent) is not None:
            if up in theirs and theirs[up].is_parent:
                break
            member = ours[up]
        wanted.add(member.id)
    replaced = {id for id in wanted if id in theirs}
    for own, their in sorted(((ours[id], theirs[id]) for id in replaced), key=lambda m: m[1].start):
        if own.value and their.value:
            editor.replace(*their.value, copied(*own.value))
        else:
            spaces = (
                space_before(s.editor.original, m.start) for s, m in ((new, own), (old, their))
            )
            editor.replace(their.start, their.end, moved(copied(own.start, own.end), *spaces))
    # By its parent and the member that it follows, each new member with the space before it.
    added = defaultdict[str | None, dict[str | None, list[tuple[str, str]]]](dict)
    last = dict[str | None, str]()
    for member in new.members:
        if member.id in theirs and theirs[member.id].parent == member.parent:
            last[member.parent] = member.id
        elif member.id in wanted and member.id not in theirs:
            piece = (
                space_before(new.editor.original, member.start),
                copied(member.start, member.end),
            )
            after = last.get(member.parent)
            if member.parent is not None and ours[member.parent].is_sorted:
                after = max(
                    (m.id for m in children[member.parent] if m.id < member.id), default=None
                )
            added[member.parent].setdefault(after, []).append(piece)
    gone = set(dropped) - replaced
    for parent in *(m.id for m in reversed(old.members) if m.is_parent), None:
        members = children[parent]
        if _is_inside(parent, theirs, replaced):
            continue
        is_emptied = parent not in added and all(member.id in gone for member in members)
        if is_emptied and parent is not None and parent not in ours:
            gone.add(parent)
        elif parent in added or any(member.id in gone for member in members):
            separator = "" if parent is None else theirs[parent].separator
            members = [m if m.id in gone else _with_remark(m, editor.original) for m in members]
            text = _listed(editor, members, added.get(parent, {}), gone, separator, moved)
            editor.replace(members[0].start, members[-1].end, text)
    return str(editor)


def _with_remark(member: Member, text: str) -> Member:
    """The member with the comment that ends its line, which no new member may part from it."""
    remark = _REMARK.match(text, member.end)
    return member._replace(end=remark.end()) if remark else member


def _is_inside(id: str | None, members: dict[str, Member], holders: set[str]) -> bool:
    while id is not None and id not in holders:
        id = members[id].parent
    return id is not None


def _listed(
    editor: Editor,
    members: list[Member],
    added: dict[str | None, list[tuple[str, str]]],
    gone: set[str],
    separator: str,
    moved: Callable[[str, str, str], str],
) -> str:
    """One parent's members, from the start of the first to the end of the last."""
    text, parts, done = editor.original, list[str](), members[0].start
    lead, newline = space_before(text, done), line_end(text)

    def add(gap: str, written: str) -> None:
        parts.append(separator + gap + written if parts else gap.lstrip() + written)

    def add_after(id: str | None, space: str) -> None:
        for own, written in added.get(id, ()):
            add(
                space if "\n" in space else own.replace("\r\n", "\n").replace("\n", newline),
                moved(written, own, space),
            )

    add_after(None, lead)
    for member in members:
        gap = text[done : member.start].replace(separator, "") if member is not members[0] else lead
        if member.id not in gone:
            if not gap and parts and member is members[0]:
                gap = " " if separator else newline
            add(gap, editor.read(member.start, member.end))
        elif gap.strip():
            parts.append(gap.rstrip())
        if member.id in added:
            add_after(member.id, space_before(text, member.start))
        done = member.end
    return "".join(parts)


def space_before(text: str, start: int) -> str:
    """The line end and the indent before a place. A member at the margin keeps its blank line."""
    before = text[max(0, start - 200) : start]
    found = re.search(r"(?:\r?\n){1,2}\Z|(?:\r?\n)?[ \t]*\Z", before)
    return found[0] if found else ""


def with_namespaces(text: str, donor: str) -> str:
    """The XML with the declarations that the elements which it took from the donor need."""
    declared = {found[1] for found in _NAMESPACE.finditer(text)}
    missing = {
        found[1]: found[0]
        for found in _NAMESPACE.finditer(donor)
        if found[1] not in declared and re.search(rf"[<\s]{re.escape(found[1])}:\w", text)
    }
    if not (missing and text.lstrip().startswith("<")):
        return text
    end = next(found.end() for found in _ROOT.finditer(text) if found[1])
    return text[:end] + "".join(missing.values()) + text[end:]
