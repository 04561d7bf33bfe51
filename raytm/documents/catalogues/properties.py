"""Java's resource bundles."""

import re

from raytm.documents.catalogues.catalogue import CatalogueFormat
from raytm.documents.catalogues.nodes import Catalogue, Node, syntax_error
from raytm.documents.catalogues.syntaxes import ICU, JAVA, PRINTF, first_that_parses
from raytm.documents.job import Job
from raytm.formats.encodings import with_surrogates_joined
from raytm.segments.segment import Segment
from raytm.segments.selections import may_select

_JOINT = r"\\\r?\n[ \t\f]*+"
_SPACE = rf"(?:[ \t\f]|{_JOINT})*+"
_LINE = re.compile(
    rf"""[ \t\f]*+ (?: (?P<comment>[\#!][^\r\n]*+)
    | (?P<pair> (?P<key>(?:{_JOINT}|\\.|[^ \t\f\r\n=:\\])*+) (?P<sign>{_SPACE}[=:]?){_SPACE}
        (?P<value>(?:{_JOINT}|\\.|[^\r\n\\])*+) \\? ) ) (?:\r?\n|\r|\Z)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(rf"{_JOINT}|\\u(?P<code>[0-9a-fA-F]{{4}})|\\(?P<sign>.)")
_SIGNS = dict(zip("ntrf", "\n\t\r\f", strict=True))
_ESCAPES = str.maketrans({"\\": r"\\", **{sign: f"\\{name}" for name, sign in _SIGNS.items()}})
_SWITCH = re.compile(r"true|false")


def _read_properties(text: str, job: Job) -> Catalogue:
    nodes, comments = list[Node](), list[re.Match[str]]()
    for line in _LINE.finditer(text):
        if line["comment"]:
            comments.append(line)
            continue
        if line["pair"]:
            if any(each["sign"] == "u" for each in _ESCAPE.finditer(line["pair"])):
                remedy = r"Give \u four digits, or write a backslash as \\."
                raise syntax_error(job, text, line.start(), "an escape that Java reads", remedy)
            node = Node(_unescaped(line["key"]), *line.span("pair"))
            node.value = line.span("value") if line["sign"] else None
            if not _SWITCH.fullmatch(value := _unescaped(line["value"])):
                node.text = Segment(value)
            node.note = " ".join(each["comment"].lstrip("#!") for each in comments)
            nodes.append(node)
        comments = []
    texts = [(node, node.text.text) for node in nodes if node.text]
    # Most programs give MessageFormat only what has a field. A doubled quote shows the others.
    formats_all = any(re.search(r"\w''\w", value) and "{" not in value for _, value in texts)
    for node, value in texts:
        if may_select(value):
            node.syntax = ICU
        elif formats_all and "{" not in value and "'" not in value.replace("''", ""):
            node.syntax = JAVA
        else:
            node.syntax = first_that_parses(value, JAVA, PRINTF)
    return Catalogue(
        nodes, lambda _, new: re.sub(r"\A(?=[ =:])", r"\\", new.text.translate(_ESCAPES))
    )


def _unescaped(written: str) -> str:
    return with_surrogates_joined(_ESCAPE.sub(_character, written)) if "\\" in written else written


def _character(escape: re.Match[str]) -> str:
    if escape["code"]:
        return chr(int(escape["code"], 16))
    return _SIGNS.get(escape["sign"], escape["sign"] or "")


translate_properties = CatalogueFormat(_read_properties)
