"""YAML catalogues. Rails puts all of one under its locale, which is part of no id."""

import json
import re
from collections.abc import Iterator

from ruamel.yaml import YAML, YAMLError, events

from raytm.core.errors import InputError
from raytm.documents.catalogues.catalogue import CatalogueFormat
from raytm.documents.catalogues.json import set_syntaxes
from raytm.documents.catalogues.names import is_locale, spelling
from raytm.documents.catalogues.nodes import Catalogue, Locale, Node, syntax_error
from raytm.documents.catalogues.syntaxes import RUBY
from raytm.documents.job import Job
from raytm.segments.segment import Segment

# As Ruby reads a plain scalar, by YAML 1.1. A symbol starts with a colon.
_NO_STRING = re.compile(r"(?i:yes|no|true|false|on|off|null|~|[-+]?\.(?:inf|nan))?|:.+|0x\w+", re.S)
_PLAIN = re.compile(r"[^\W\d_](?:[^\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff:#,\[\]{}])*(?<!\s)")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff]")
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")
_MAX_DEPTH = 100


def _read_yaml(text: str, job: Job) -> Catalogue:
    try:
        parsed = [*_checked(YAML(typ="safe", pure=True).parse(text), text, job)]
    except YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        at = mark.index if mark else getattr(error, "position", 0)
        format = f"YAML ({problem})" if problem else "YAML"
        raise syntax_error(job, text, at, format, "Mend that line.") from None
    if sum(isinstance(event, events.DocumentStartEvent) for event in parsed) > 1:
        raise InputError(f"{job.path} holds several YAML documents.\nGive each a file of its own.")
    rest = iter(parsed[2:-2])
    if (first := next(rest, None)) is None:
        return Catalogue([], _write)
    root, locale = _node(first, rest, text), None
    if root.kind == "keys" and root.children and all(is_locale(n.key) for n in root.children):
        if len(root.children) == 1 and not root.children[0].text:
            [root], key = root.children, parsed[3]
            span = key.start_mark.index, key.end_mark.index
            locale, root.key = Locale(root.key, span, _scalar(spelling(job.target, "-"))), ""
        elif all(node.children for node in root.children):
            raise InputError(f"{job.path} holds several languages.\nGive each a file of its own.")
    return Catalogue([root], _write, locale, set_syntaxes(root, text, RUBY, job))


def _checked(parsed: Iterator[events.Event], text: str, job: Job) -> Iterator[events.Event]:
    anchors, depth = set[str | None](), 0
    for event in parsed:
        depth += isinstance(event, events.CollectionStartEvent)
        depth -= isinstance(event, events.CollectionEndEvent)
        if depth > _MAX_DEPTH:
            raise InputError(f"{job.path}: its values nest too deep.\nFlatten them.")
        if isinstance(event, events.AliasEvent) and event.anchor not in anchors:
            remedy = f"Define the anchor &{event.anchor} before it."
            raise syntax_error(job, text, event.start_mark.index, "a known alias", remedy)
        anchors.add(getattr(event, "anchor", None))
        yield event


def _node(event: events.Event, rest: Iterator[events.Event], text: str) -> Node:
    """The value that starts with this event."""
    start, end = event.start_mark.index, event.end_mark.index
    if isinstance(event, events.ScalarEvent):
        # A block takes in the line ends that follow it.
        node = Node(event.value, start, start + len(text[start:end].rstrip()))
        node.is_null = not event.style and event.value.lower() in ("", "~", "null")
        is_string = event.style or not _NO_STRING.fullmatch(event.value)
        is_number = not event.style and not any(map(str.isalpha, event.value))
        if is_string and not is_number and event.tag in (None, "!", "tag:yaml.org,2002:str"):
            properties = _PROPERTIES.match(text, start, node.end)
            node.text = Segment(event.value)
            node.value = properties.end() if properties else start, node.end
        return node
    if not isinstance(event, events.CollectionStartEvent):
        return Node("", start, end)
    children, is_list = list[Node](), isinstance(event, events.SequenceStartEvent)
    while not isinstance(following := next(rest), events.CollectionEndEvent):
        child = _node(following, rest, text)
        if not is_list:
            key, child = child, _node(next(rest), rest, text)
            if child.start == child.end:
                child.end = key.end + text.startswith(":", key.end)
            child.key, child.start, child.note = key.key, key.start, _comment_above(text, key.start)
        children.append(child)
    end = following.end_mark.index if event.flow_style else children[-1].end
    node = Node("", start, end, children=children, kind="list" if is_list else "keys")
    node.separator = "," if event.flow_style else ""
    return node


def _comment_above(text: str, at: int) -> str:
    *above, own = text[max(0, at - 2000) : at].split("\n")
    comments = list[str]()
    while not own.strip() and above and above[-1].startswith(f"{own}#"):
        comments.insert(0, above.pop().strip().lstrip("#"))
    return " ".join(comments)


def _write(node: Node, translation: Segment) -> str:
    return _scalar(translation.text)


def _scalar(text: str) -> str:
    """On one line, so that it is right at any indent of the file that it goes into."""
    if _PLAIN.fullmatch(text) and not _NO_STRING.fullmatch(text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda sign: f"\\u{ord(sign[0]):04x}", quoted)


translate_yaml = CatalogueFormat(_read_yaml)
