"""Filling the untranslated messages of a Qt .ts file, and leaving the rest as it is written."""

import re
from collections.abc import Sequence

from raytm.documents.catalogues.messages import translate_unit
from raytm.documents.catalogues.names import spelling
from raytm.documents.catalogues.syntaxes import DATA, QT
from raytm.documents.editing import line_end
from raytm.documents.job import Job, Translated, is_language
from raytm.documents.members import Member, space_before
from raytm.documents.tags import with_attribute
from raytm.documents.xml import XmlEditor, escape_text
from raytm.formats.qt import QtMessage, messages_of, numerus_forms
from raytm.languages.plurals import in_order
from raytm.segments.segment import Segment

# Qt parses the translation of a shortcut, whose keys must keep their English names.
_SHORTCUT = re.compile(r"(?:(?:Ctrl|Alt|Shift|Meta)\+)+\S+|F\d\d?")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def translate_qt(text: str, job: Job) -> str:
    job.editor = xml = XmlEditor(text, job.path)
    messages = [*messages_of(xml.root, job.path)]
    if guessed := sum(
        m.state == "draft" and m.element.find("oldsource") is not None for m in messages
    ):
        job.warn(f"unfinished translations of an earlier source stay as they are: {guessed:,}")
    if not (wanted := [message for message in messages if message.state == "untranslated"]):
        return text
    declared = xml.root.get("language")
    if job.is_other_target(declared, _has_translations(messages)):
        xml.set_attribute(xml.root, "language", declared := spelling(job.target, "_"))
    forms = numerus_forms(declared or job.target)
    for message in wanted:
        syntax = DATA if _SHORTCUT.fullmatch(message.source) else QT
        results = [
            translate_unit(
                job, unit, syntax, numbers=in_order(numbers, bool(forms[1:])), printf=False
            )
            for unit, numbers in message.units(forms)
        ]
        _fill(xml, message, results)
    # Qt shows the source of a message that has no translation.
    return str(xml) if job.changes else text


def _has_translations(messages: Sequence[QtMessage]) -> bool:
    return any(message.state in ("draft", "reviewed") for message in messages)


def _fill(xml: XmlEditor, message: QtMessage, results: Sequence[Translated]) -> None:
    old = message.element.find("translation")
    last = old if old is not None else message.element.findall("*")[-1]
    place = xml.places[last]
    texts = [_escaped(each.segment.text).replace("\n", line_end(xml.original)) for each in results]
    content, indent = texts[0], space_before(xml.original, place.start)
    if message.is_plural:
        inner = indent + "    " * bool(indent)
        content = "".join(f"{inner}<numerusform>{each}</numerusform>" for each in texts) + indent
    kind = "" if all(each.is_final for each in results) else ' type="unfinished"'
    written = f"<translation{kind}>{content}</translation>"
    if old is None:
        xml.insert(place.end, written, last)
    else:
        xml.replace(place.start, place.end, written)


def _escaped(text: str) -> str:
    text = escape_text(text).replace('"', "&quot;").replace("'", "&apos;")
    return _CONTROL.sub(lambda sign: f'<byte value="x{ord(sign[0]):x}"/>', text)


def read_qt(text: str, job: Job) -> str:
    xml = XmlEditor(text, job.path)
    messages, declared = [*messages_of(xml.root, job.path)], xml.root.get("language")
    if job.is_other_target(declared, _has_translations(messages)):
        start, end = xml.places[xml.root][:2]
        tag = with_attribute(text[start:end], "language", spelling(job.target, "_"))
        job.relabelling = start, end, tag
    forms = numerus_forms(
        declared if declared and is_language(declared, job.target) else job.target
    )
    contexts: dict[object, str | None] = {xml.root: None}
    for message in messages:
        holder = next(message.element.iterancestors())
        if holder not in contexts:
            contexts[holder] = id = job.identify(f"context {holder.findtext('name')}")
            place = xml.places[holder]
            job.members.append(Member(id, None, place.start, place.end, is_parent=True))
        id, place = job.identify(f"message {message.name}"), xml.places[message.element]
        is_blank = not (any(message.translations) or message.element.findtext("translatorcomment"))
        member = Member(id, contexts[holder], place.start, place.end, source=message.source)
        job.members.append(member._replace(is_blank=is_blank))
        for unit, _ in message.units(forms) if message.state != "locked" else ():
            job.translate(
                unit.target or Segment(""), id=unit.id, message=True, member=id, state=unit.state
            )
    return text
