"""Apple's .strings files."""

import re

from raytm.documents.catalogues.catalogue import CatalogueFormat
from raytm.documents.catalogues.nodes import Catalogue, Node, syntax_error
from raytm.documents.catalogues.syntaxes import PRINTF
from raytm.documents.job import Job
from raytm.formats.encodings import with_surrogates_joined
from raytm.segments.segment import Segment

_COMMENT = r"/\*.*?\*/|//[^\n]*+"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_STRING = r"""(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|[\w$:./-]++)"""
_BETWEEN = re.compile(_GAP, re.DOTALL)
_PAIR = re.compile(rf"(?P<key>{_STRING}){_GAP}(?:={_GAP}(?P<value>{_STRING}){_GAP})?;", re.DOTALL)
_ABOVE = re.compile(r"(?ms)^[ \t]*+(/\*(?:(?!\*/).)*+\*/[ \t]*\r?\n?|(?://[^\n]*+\n)++)[ \t]*\Z")
_BESIDE = re.compile(r"[ \t]*+(?://([^\n]*)|/\*([^\n]*?)\*/[ \t]*\r?$)", re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:[Uu]([0-9a-fA-F]{1,4})|([0-7]{1,3})|(.))", re.DOTALL)
_SIGNS = dict(zip("ntrabfv", "\n\t\r\a\b\f\v", strict=True))
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\t": r"\t", "\r": r"\r"})
_NO_COMMENT = "No comment provided by engineer."


def _read_strings(text: str, job: Job) -> Catalogue:
    nodes, done = list[Node](), 0
    while (gap := _BETWEEN.match(text, done)) and gap.end() < len(text):
        if not (pair := _PAIR.match(text, gap.end())):
            remedy = 'Write it as "key" = "value"; with its semicolon.'
            raise syntax_error(job, text, gap.end(), "a .strings entry", remedy)
        key, done = _unquoted(pair["key"]), pair.end()
        node = Node(key, pair.start(), done, syntax=PRINTF)
        # A key by itself is its own value, and is written anew as a whole.
        node.value = pair.span("value") if pair["value"] else None
        node.text = Segment(_unquoted(pair["value"] or pair["key"]))
        if above := _ABOVE.search(text, gap.start(), gap.end()):
            node.note = re.sub(
                r"(?m)^\s*//|\A/\*+|\*+/\s*\Z|" + re.escape(_NO_COMMENT), "", above[1]
            )
            # A new key brings its comment. One in a translation may be a person's, and stays.
            node.start = node.start if job.original or not node.value else above.start(1)
        elif beside := _BESIDE.match(text, done):
            node.note = beside[1] or beside[2] or ""
        nodes.append(node)
    return Catalogue(nodes, _write)


def _write(node: Node, translation: Segment) -> str:
    value = f'"{translation.text.translate(_ESCAPES)}"'
    return value if node.value else f'"{node.key.translate(_ESCAPES)}" = {value};'


def _unquoted(string: str) -> str:
    if string[0] not in "\"'":
        return string
    return with_surrogates_joined(_ESCAPE.sub(_unescaped, string[1:-1]))


def _unescaped(escape: re.Match[str]) -> str:
    if escape[3]:
        return _SIGNS.get(escape[3], escape[3])
    return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))


translate_strings = CatalogueFormat(_read_strings)
