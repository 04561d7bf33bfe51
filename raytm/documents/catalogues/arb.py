"""Flutter's Application Resource Bundles: ICU messages, and `@key` for what is said of each."""

import json

from raytm.core.errors import InputError
from raytm.documents.catalogues.catalogue import CatalogueFormat
from raytm.documents.catalogues.json import catalogue_of, read_tree
from raytm.documents.catalogues.names import spelling
from raytm.documents.catalogues.nodes import Catalogue, Locale
from raytm.documents.catalogues.syntaxes import FLUTTER
from raytm.documents.job import Job

_LIMIT_KEYS = "maxLength", "x-max-length", "x-maxLength"


def _read_arb(text: str, job: Job) -> Catalogue:
    root, locale = read_tree(text, job), None
    if not isinstance(values := json.loads(text, parse_int=str), dict):
        raise InputError(f"{job.path} is JSON, but not ARB.\nName its format with --format.")
    for node in root.children:
        if node.key == "@@locale" and node.text and node.value:
            locale = Locale(node.text.text, node.value, f'"{spelling(job.target, "_")}"')
        if node.key.startswith("@") or not node.text:
            node.text, node.children, node.is_optional = None, (), True
            continue
        node.syntax, node.printf = FLUTTER, False
        if isinstance(about := values.get(f"@{node.key}"), dict):
            notes = [str(about[key]) for key in ("description", "context") if about.get(key)]
            notes += (f"(max length: {about[key]})" for key in _LIMIT_KEYS if key in about)
            node.note = " ".join(notes)
    return catalogue_of(root, text)._replace(locale=locale)


translate_arb = CatalogueFormat(_read_arb)
