"""What all catalogues of one language share. A format only reads its file into nodes.

A source is first given the target's locale and plural forms. From then on it has the same keys as
its translation, so updates and checks need no rules of their own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from raytm.core.errors import InputError
from raytm.documents.catalogues.data import is_date_pattern
from raytm.documents.catalogues.messages import translate_message
from raytm.documents.catalogues.nodes import Catalogue, Locale, Node
from raytm.documents.catalogues.plurals import Edit, form_edits, message_of, plurals_in
from raytm.documents.catalogues.syntaxes import DATA, Syntax
from raytm.documents.editing import Editor
from raytm.documents.found import Details, Found, PluralForm
from raytm.documents.job import Job, is_language
from raytm.documents.members import Member
from raytm.engines.spec import UNKNOWN_LANGUAGE
from raytm.formats.limits import limit_in
from raytm.languages.calendar import calendar_contexts
from raytm.languages.cldr import plural_categories
from raytm.languages.language import Language
from raytm.languages.plurals import in_order
from raytm.segments.segment import Segment

_MOST_CALENDAR_TEXTS = 10_000
"""More siblings than these are not searched for weekdays, which would slow every update."""


class _Text(NamedTuple):
    node: Node
    message: Segment
    syntax: Syntax
    details: Details
    sources: Sequence[str] = ()
    """What else a plural form may take its arguments from."""


class _Parsed(NamedTuple):
    catalogue: Catalogue
    texts: dict[str, _Text]


@dataclass(frozen=True)
class CatalogueFormat:
    """It is called as any format's function is."""

    read: Callable[[str, Job], Catalogue]

    def __call__(self, text: str, job: Job) -> str:
        if not job.parsed:
            catalogue = self._adapted(text, job)
            text, job.parsed = job.text, _Parsed(catalogue, {})
            _Walk(job, job.parsed.texts).add(Node("", 0, 0, children=catalogue.nodes), None)
        job.editor = editor = Editor(text)
        for id, (node, message, syntax, details, _) in job.parsed.texts.items():
            if job.answers is None and "structure" not in details:
                job.found.append(_found(id, node, message, syntax, details))
            elif "structure" in details or job.wants(id) or syntax is DATA:
                new = translate_message(job, message, syntax, **details | {"id": id}).segment
                if new is not message:
                    start, end = node.value or (node.start, node.end)
                    editor.replace(start, end, job.parsed.catalogue.write(node, new))
        if warning := job.parsed.catalogue.warning:
            job.warn(warning)
        return str(editor)

    def _adapted(self, text: str, job: Job) -> Catalogue:
        catalogue = self.read(text, job)
        job.relabelling = _relabelling(catalogue.locale, job)
        if job.original or not job.knows_target:
            return catalogue
        edits, language = [*filter(None, [job.relabelling])], Language.of(job.target)
        waiting = [node for node in catalogue.nodes if node.children]
        for parent in (node for node in waiting if node.kind != "list"):
            edits += form_edits(text, parent, language)
            waiting += (node for node in parent.children if node.children)
        editor = Editor(text)
        for edit in edits:
            editor.replace(*edit)
        job.text = str(editor)
        return self.read(job.text, job) if edits else catalogue


def _relabelling(locale: Locale | None, job: Job) -> Edit | None:
    """What makes a file name the target language, if it names the source's."""
    if not (locale and job.knows_target):
        return None
    if not is_language(locale.code, job.target):
        if job.source != UNKNOWN_LANGUAGE and not is_language(locale.code, job.source):
            raise InputError(
                f"{job.path} says that it is in {locale.code}, and the engine translates "
                f"{job.source} into {job.target}.\nName another file, or other languages."
            )
    elif job.original:
        return None
    return *locale.span, locale.new


def _found(id: str, node: Node, message: Segment, syntax: Syntax, details: Details) -> Found:
    """Its hashes are those of what the file says, whatever is translated in its place."""
    found = Found.hashed(id, syntax.read(node.text or message), details)
    return found if message is node.text else found._replace(segment=syntax.read(message))


@dataclass
class _Walk:
    """Gives each node its id, and the job its members."""

    job: Job
    texts: dict[str, _Text]

    def add(self, parent: Node, id: str | None, structure: str = "", member: str = "") -> None:
        """What stands in a list has only a place, which an insertion changes."""
        ids, contexts = dict[int, str](), self._calendar_contexts(parent)
        for number, node in enumerate(parent.children):
            if parent.kind == "list":
                own, place = f"{id}[{number}]", f"{structure or id}[]"
            elif parent.kind == "plural" and node.form:
                own, place = f"{id}[{node.key}]", ""
            else:
                own = f"{id}.{node.key}" if id else node.key
                place = structure and f"{structure}.{node.key}"
            if not place:
                own = member = self.job.identify(own)
                is_parent = bool(node.children) and node.kind != "list"
                self.job.members.append(
                    Member(
                        *(own, id, node.start, node.end, is_parent, node.value, node.is_optional),
                        separator=node.separator,
                    )
                )
            if node.is_null and self.job.original and own in self.job.original.texts:
                # Tools write that for a text which has no translation yet.
                node.text = Segment("")
            if node.children:
                self.add(node, own, place, member)
            elif node.text:
                details = Details(structure=place, member=member) if place else Details()
                if node.text.text in contexts:
                    details["context"] = contexts[node.text.text]
                if self.job.original and not place:
                    own = self._id_in_source(own, node, id, details)
                ids[node.start] = self._add_text(own, node, node.text, parent, details)
        for forms in plurals_in(parent):
            for node in forms.values():
                self._set_form(ids[node.start], node, forms, ids[forms["other"].start])
        for id in ids.values() if self.job.original else ():
            self._compare(id)

    def _calendar_contexts(self, parent: Node) -> dict[str, str]:
        if self.job.original or not 7 <= len(parent.children) <= _MOST_CALENDAR_TEXTS:
            return {}
        texts = [node.text.text for node in parent.children if node.text]
        # Rails writes these into dates, where Russian declines them.
        in_dates = parent.key in ("month_names", "abbr_month_names")
        return calendar_contexts(texts, Language.of(self.job.source), in_dates)

    def _id_in_source(self, id: str, node: Node, parent: str | None, details: Details) -> str:
        """In Rails, a translator may make a plural of a text, or one text of a plural."""
        sources = self.job.original.texts
        if id in sources:
            return id
        if node.form and node.key == "other" and parent in sources:
            return str(parent)
        if (other := sources.get(f"{id}.other")) and other.node.form:
            details["is_every_form"] = True
            return f"{id}.other"
        return id

    def _add_text(self, id: str, node: Node, text: Segment, parent: Node, details: Details) -> str:
        details["message"], details["printf"] = True, node.printf
        if (note := node.note or parent.note) and (note := " ".join(note.split())):
            details["notes"], details["limit"] = (note,), limit_in(note)
        syntax = DATA if is_date_pattern(text.text) else node.syntax
        if self.job.original:
            # A translation is read as its source is, whatever it looks like.
            source = self.job.original.texts.get(id)
            syntax = source.syntax if source else node.syntax
        if syntax is DATA:
            details["is_data"] = True
        if node.form:
            details["numbers"] = self.job.numbers_of(node.form.category, node.form.is_ordinal)
        while id in self.texts:
            id += "+"
        self.texts[id] = _Text(node, text, syntax, details)
        return id

    def _set_form(self, id: str, node: Node, forms: dict[str, Node], other: str) -> None:
        assert node.form
        text, plural, (category, _, is_ordinal) = self.texts[id], self.texts[other], node.form
        counts = plural_categories(Language.of(self.job.target), is_ordinal).get(category, ())
        is_optional = not counts and category not in ("zero", "other")
        counts = counts or {"zero": (0,), "one": (1,)}.get(category, ())
        text.details["form"] = PluralForm(other, counts, is_optional)
        if not self.job.original:
            message = message_of(node, forms, counts) or text.message
            if message == plural.message and not is_ordinal:
                text.details["numbers"] = in_order(text.details["numbers"], singular=False)
            self.texts[id] = text._replace(message=message, sources=[plural.message.text])

    def _compare(self, id: str) -> None:
        """Let a check ask whether a program could use a translation in place of its source."""
        text, source = self.texts[id], self.job.original.texts.get(id)
        if not source or "structure" in text.details or not text.message.text.strip():
            return
        sources = [source.message.text, *source.sources] * (1 + bool(text.node.form))
        text.details["fault"] = partial(source.syntax.fault, sources, text.message.text)
