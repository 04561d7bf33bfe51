"""JSON catalogues, as i18next, FormatJS, Vue I18n, Laravel and browser extensions have them."""

import json
import re
from collections import Counter

from raytm.core.errors import InputError
from raytm.documents.catalogues.catalogue import CatalogueFormat
from raytm.documents.catalogues.data import is_setting
from raytm.documents.catalogues.nodes import Catalogue, Form, Node, parents_in, syntax_error
from raytm.documents.catalogues.plurals import mark_forms
from raytm.documents.catalogues.syntaxes import DATA, I18NEXT, ICU, Syntax
from raytm.documents.job import Job
from raytm.languages.cldr import CATEGORIES
from raytm.languages.language import Language
from raytm.segments.plural_forms import has_several_plurals
from raytm.segments.segment import Segment
from raytm.segments.selections import may_select

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_VALUE = re.compile(
    rf"(?:(?P<key>{_STRING})\s*+:\s*+)?(?P<value>{_STRING}|[\[\]{{}}]|[^\s,\[\]{{}}]++)"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_FORM = re.compile(rf"(.+?)(_ordinal)?_({'|'.join(CATEGORIES)})", re.DOTALL)
_COUNT = re.compile(r"(?::|\{ ?)(?:count|n)\b|%d")
_MAX_DEPTH = 200
_DESCRIBED = "messages.json", "code.json"
"""Those of a browser extension and of Docusaurus."""


def read_tree(text: str, job: Job) -> Node:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise syntax_error(job, text, error.pos, f"JSON ({error.msg})", "Mend that line.") from None
    except RecursionError:
        raise _too_deep(job) from None
    levels: list[list[Node]] = [[]]
    for found in _VALUE.finditer(text):
        key, written = found.groups()
        if written in "]}":
            children = levels.pop()
            levels[-1][-1].children, levels[-1][-1].end = children, found.end()
            continue
        node = Node(_read(key or ""), found.start(), found.end())
        levels[-1].append(node)
        if written in "[{":
            node.kind, node.separator = "list" if written == "[" else "keys", ","
            levels.append([])
            if len(levels) > _MAX_DEPTH:
                raise _too_deep(job)
            continue
        node.value, node.is_null = found.span(2), written == "null"
        if written[0] == '"' and not ("\\u" in written and _SURROGATE.search(_read(written))):
            node.text = Segment(_read(written))
    return levels[0][0]


def _too_deep(job: Job) -> InputError:
    return InputError(f"{job.path}: its values nest too deep.\nFlatten them.")


def _read(string: str) -> str:
    return json.loads(string) if "\\" in string else string[1:-1]


def catalogue_of(root: Node, text: str) -> Catalogue:
    """A file that escapes all its accents goes on doing so."""
    is_escaped = text.isascii() and "\\u" in text
    return Catalogue([root], lambda _, new: json.dumps(new.text, ensure_ascii=is_escaped))


def set_syntaxes(root: Node, text: str, usual: Syntax, job: Job) -> str:
    """For JSON and YAML, which any library may read. One ICU selection shows that all are ICU.

    Returns what the user must be told.
    """
    syntax, unchanged = ICU if may_select(text) else usual, 0
    for parent in parents_in([root]):
        mark_forms(parent)
        for node in parent.children:
            if not node.text:
                continue
            value = node.text.text
            if is_setting(parent.key if parent.kind == "list" else node.key, value):
                node.syntax = DATA
            else:
                is_icu = syntax is ICU and "|" not in value and ICU.parses(value)
                node.syntax = ICU if is_icu or (syntax is ICU and may_select(value)) else usual
            unchanged += node.key.endswith("_plural") or bool("|" in value and _COUNT.search(value))
    if not (unchanged and has_several_plurals(Language.of(job.target))):
        return ""
    return (
        f"plurals that are written with bars or with _plural keep the source's forms: "
        f"{unchanged:,}. Add the further forms of {job.target} by hand"
    )


def _read_json(text: str, job: Job) -> Catalogue:
    root = read_tree(text, job)
    warning = set_syntaxes(root, text, I18NEXT, job)
    if job.path.name in _DESCRIBED or '"defaultMessage"' in text:
        _take_descriptions(root)
    for parent in parents_in([root]):
        _mark_suffixes(parent)
    return catalogue_of(root, text)._replace(warning=warning)


def _mark_suffixes(parent: Node) -> None:
    """i18next names a form by the end of its key. `gender_other` by itself is none."""
    keys = ((node, _FORM.fullmatch(node.key)) for node in parent.children if "_" in node.key)
    forms = [(node, Form(key[3], key[1], bool(key[2]))) for node, key in keys if key]
    sizes = Counter(form[1:] for _, form in forms)
    for node, form in forms:
        if node.text and (sizes[form[1:]] > 1 or _COUNT.search(node.text.text)):
            node.form = form


def _take_descriptions(root: Node) -> None:
    """Where each key has a `message`, all that stands beside it is for developers."""
    entries = [{node.key: node for node in entry.children} for entry in root.children]
    if not all("message" in parts or "defaultMessage" in parts for parts in entries):
        return
    for parts in entries:
        message = parts.pop("defaultMessage", None) or parts.pop("message")
        description = parts.get("description")
        message.note = description.text.text if description and description.text else ""
        for node in parts.values():
            node.text, node.children, node.is_optional = None, (), True


translate_json = CatalogueFormat(_read_json)
