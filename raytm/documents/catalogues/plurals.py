"""Giving a catalogue's plurals the forms of the target language, before any is translated."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from raytm.documents.catalogues.nodes import Form, Node
from raytm.documents.members import space_before
from raytm.languages.cldr import CATEGORIES, plural_categories
from raytm.languages.language import Language
from raytm.segments.markup import read_markup
from raytm.segments.plural_forms import source_of_form
from raytm.segments.segment import Segment

Edit = tuple[int, int, str]


def mark_forms(parent: Node) -> None:
    """Keys that are only `one`, `other` and the like are a plural, as in Rails."""
    keys = {child.key for child in parent.children} if len(parent.children) < 7 else set()
    if len(keys) > 1 and "other" in keys and keys.issubset(CATEGORIES):
        for child in parent.children:
            child.form = Form(child.key) if child.text else None


def plurals_in(parent: Node) -> Iterator[dict[str, Node]]:
    """The forms of each plural by their categories, if it has `other`."""
    plurals = defaultdict[object, dict[str, Node]](dict)
    for child in parent.children:
        if child.form:
            plurals[child.form[1:]][child.form.category] = child
    return (forms for forms in plurals.values() if "other" in forms)


def form_edits(text: str, parent: Node, language: Language) -> Iterator[Edit]:
    """A form that the language adds is a copy of `other`. `zero` may serve in any language."""
    siblings = dict[str, Node]()
    for forms in plurals_in(parent):
        other = forms["other"]
        if not (other.form and other.value):
            continue
        siblings = siblings or {child.key: child for child in parent.children if child.text}
        categories = plural_categories(language, other.form.is_ordinal)
        head, _, joint = text[other.start : other.value[0]].rpartition("other")
        for category in (each for each in categories if each not in forms):
            # i18next takes `file` for `file_one`.
            like = siblings.get(other.form.name, other) if category == "one" else other
            value = text[slice(*like.value or other.value)]
            written = head + category + joint + value + text[other.value[1] : other.end]
            at = next(
                forms[c].start for c in CATEGORIES[CATEGORIES.index(category) :] if c in forms
            )
            yield at, at, written + parent.separator + space_before(text, at)
        for category in CATEGORIES[1:] if categories and parent.kind == "plural" else ():
            if (unused := forms.get(category)) and category not in categories:
                yield unused.start, len(text) - len(text[unused.end :].lstrip()), ""


def message_of(node: Node, forms: Mapping[str, Node], counts: Sequence[int]) -> Segment | None:
    """What to translate for a form, which must show its count if it serves several."""
    own, plural = node.text, forms["other"].text
    if not (own and plural):
        return own
    if own.codes or plural.codes:
        lacks_count = _field_count(own) < _field_count(plural)
        return plural if lacks_count and len(counts) > 1 and max(counts) > 1 else own
    text = source_of_form(own.text, plural.text, counts)
    return own if text == own.text else Segment(text)


def _field_count(message: Segment) -> int:
    return sum(code.is_placeholder for code in read_markup(message.text).codes)
