"""Filling one language of a String Catalog. Every other language stays as it is written."""

import json
from collections.abc import Sequence

from raytm.core.errors import InputError
from raytm.documents.catalogues.json import read_tree
from raytm.documents.catalogues.messages import translate_unit
from raytm.documents.catalogues.names import apples_code
from raytm.documents.catalogues.nodes import Node
from raytm.documents.catalogues.plurals import Edit
from raytm.documents.catalogues.syntaxes import PRINTF
from raytm.documents.editing import Editor, line_end
from raytm.documents.job import Job, is_language
from raytm.documents.members import Member, space_before
from raytm.formats.xcstrings import StringCatalog, strings_of
from raytm.segments.segment import Segment


def translate_xcstrings(text: str, job: Job) -> str:
    catalog = StringCatalog(text, job.path)
    if not job.knows_target:
        raise InputError(f"{job.path} can hold any language.\nGive --from and --to.")
    code = _code(catalog, job)
    if not is_language(catalog.source_language, job.source) or code == catalog.source_language:
        raise InputError(
            f"{job.path} is translated from {catalog.source_language}, and the engine translates "
            f"{job.source} into {job.target}.\nUse an engine from {catalog.source_language}."
        )
    variants = {key: catalog.variants(key, code) for key in catalog.entries}
    wanted = {
        k: own for k, own in variants.items() if any(v.unit.state == "untranslated" for v in own)
    }
    if sets := sum(map(catalog.is_set, catalog.entries)):
        job.warn(f"sets of phrases for Siri stay as they are: {sets:,}")
    if job.answers is None:
        editor = Editor(text)
        for entry in _entries(text, job):
            if entry.key in wanted:
                editor.replace(*_room_for(code, entry, text))
        job.text = text = str(editor)
    job.editor = editor = Editor(text)
    for entry in (each for each in _entries(text, job) if each.key in wanted):
        new = catalog.template(entry.key, code)
        strings = dict(strings_of(new))
        for route, unit, category in wanted[entry.key]:
            numbers, member = job.numbers_of(category), _member_id(entry.key, code)
            done = translate_unit(job, unit, PRINTF, numbers=numbers, member=member)
            state = "translated" if done.is_final else "needs_review"
            strings[route] |= {"state": state, "value": done.segment.text}
        own = _child(_child(entry, "localizations"), code)
        editor.replace(own.start, own.end, _written(code, new, text, own.start))
    # An app shows the source of a string that has no translation.
    return str(editor) if job.changes else text


def _code(catalog: StringCatalog, job: Job) -> str:
    return catalog.code_for(job.target) or apples_code(job.target)


def _member_id(key: str, code: str) -> str:
    return f"/strings/{key}/localizations/{code}"


def _child(parent: Node, key: str) -> Node:
    return next(node for node in reversed(parent.children) if node.key == key)


def _entries(text: str, job: Job) -> Sequence[Node]:
    return _child(read_tree(text, job), "strings").children


def _room_for(code: str, entry: Node, text: str) -> Edit:
    """What gives an entry an empty member for the language, in Xcode's order."""
    holder = next((node for node in entry.children if node.key == "localizations"), entry)
    key = "localizations" if holder is entry else code
    value: dict[str, object] = {code: {}} if holder is entry else {}
    if not holder.children:
        return holder.start, holder.end, _written(holder.key, {key: value}, text, holder.start)
    if any(node.key == key for node in holder.children):
        return holder.start, holder.start, ""
    first, last = holder.children[0], holder.children[-1]
    written, joint = _written(key, value, text, first.start), "," + space_before(text, first.start)
    if following := next((node for node in holder.children if node.key > key), None):
        return following.start, following.start, written + joint
    return last.end, last.end, joint + written


def _written(key: str, value: object, text: str, at: int) -> str:
    """A member as Xcode writes it, at the indent that the text has there."""
    options = {"ensure_ascii": False, "indent": 2, "separators": (",", " : "), "sort_keys": True}
    written = " : ".join(json.dumps(each, **options) for each in (key, value))  # type: ignore[arg-type]
    return written.replace("\n", line_end(text[:200]) + space_before(text, at).lstrip("\r\n"))


def read_xcstrings(text: str, job: Job) -> str:
    """Each language of each key is a member, which an update copies whole or leaves alone."""
    catalog = StringCatalog(text, job.path)

    def add(node: Node, parent: str | None, depth: int) -> None:
        id = job.identify(f"{parent}/{node.key}" if parent is not None else "")
        is_parent = bool(node.children) and depth < 4
        member = Member(id, parent, node.start, node.end, is_parent, separator=",")
        job.members.append(member._replace(is_sorted=depth > 1))
        for child in node.children if is_parent else ():
            add(child, id, depth + 1)

    add(read_tree(text, job), None, 0)
    code = _code(catalog, job)
    for key in catalog.entries:
        if code in catalog.entries[key].get("localizations", {}):
            member = _member_id(key, code)
            for _, unit, _ in catalog.variants(key, code):
                target = unit.target or Segment("")
                job.translate(target, id=unit.id, message=True, member=member, state=unit.state)
    return text
