"""Filling the untranslated entries of a PO file, and leaving the rest as it is written."""

import re
from collections.abc import Sequence

from raytm.documents.catalogues.messages import translate_unit
from raytm.documents.catalogues.syntaxes import DOTNET, JAVA, PLAIN, PRINTF, QT, RUBY
from raytm.documents.editing import Editor, line_end
from raytm.documents.job import Job, Translated, is_language
from raytm.formats.po import (
    DRAFT_MARK,
    OWN_COMMENT,
    Catalogue,
    PluralForms,
    PoEntry,
    plural_forms,
    quoted,
)
from raytm.languages.plurals import in_order
from raytm.languages.tags import parse_code
from raytm.segments.results import Flag

_EARLIER = f"{OWN_COMMENT}earlier translation"
_SYNTAXES = {"java-format": JAVA, "csharp-format": DOTNET, "qt-format": QT, "ruby-format": RUBY}


def translate_po(text: str, job: Job) -> str:
    catalogue, editor, newline = Catalogue(text, job.path), Editor(text), line_end(text)
    states = [(entry, catalogue.state(entry)) for entry in catalogue.entries]
    if doubtful := sum(state == "draft" and not entry.drafted_for for entry, state in states):
        job.warn(
            f"fuzzy entries that may be a person's drafts stay as they are: {doubtful:,}. "
            "Run msgmerge with --previous, so that it marks those whose source has changed"
        )
    if not (wanted := [entry for entry, state in states if state == "untranslated"]):
        return text
    fields = _completed(catalogue, job)
    written = _written("msgstr", "".join(f"{key}: {value}\n" for key, value in fields.items()))
    if catalogue.header:
        editor.replace(*catalogue.header.translations_span, written.replace("\n", newline))
    else:
        editor.replace(0, 0, f'msgid ""\n{written}\n\n'.replace("\n", newline))
    forms = plural_forms(fields.get("Plural-Forms", "")) or []
    for entry in wanted:
        translations, comments = _fill(catalogue, entry, forms, job)
        editor.replace(*entry.translations_span, translations.replace("\n", newline))
        editor.replace(*entry.comments_span, "".join(each + newline for each in comments))
    return str(editor)


def _written(keyword: str, value: str) -> str:
    lines = [quoted(line) for line in re.findall(r"[^\n]*\n|[^\n]+", value)]
    return f"{keyword} " + "\n".join(lines if len(lines) == 1 else ['""', *lines])


def _completed(catalogue: Catalogue, job: Job) -> dict[str, str]:
    """The header of a catalogue in the target language."""
    fields = catalogue.fields | {"Content-Type": "text/plain; charset=UTF-8"}
    declared, name = fields.get("Language"), job.target.replace("-", "_")
    if declared and not parse_code(declared):
        declared = catalogue.language((job.source, job.target)) or declared
    has_translations = any(entry.is_translated for entry in catalogue.entries)
    if job.is_other_target(declared, has_translations):
        fields["Language"] = name
    is_kept = has_translations or (declared and is_language(declared, job.target))
    if not plural_forms(fields.get("Plural-Forms", "")) or (job.knows_target and not is_kept):
        fields["Plural-Forms"] = _plural_rule(name)
    return fields


def _plural_rule(language: str) -> str:
    from babel import UnknownLocaleError
    from babel.messages.plurals import get_plural

    try:
        rule = get_plural(language).plural_forms
    except (UnknownLocaleError, ValueError):
        return get_plural("en").plural_forms
    # CLDR gives French and its relatives a form for millions, which catalogues do not have.
    match [numbers for numbers in plural_forms(rule) or () if numbers]:
        case [[1], _]:
            return "nplurals=2; plural=(n != 1);"
        case [[0, 1], _]:
            return "nplurals=2; plural=(n > 1);"
    return rule


def _fill(
    catalogue: Catalogue, entry: PoEntry, forms: PluralForms, job: Job
) -> tuple[str, list[str]]:
    """The entry's new translations, and its new comments."""
    results = list[Translated]()
    syntax = next(filter(None, map(_SYNTAXES.get, entry.flags)), PRINTF if entry.printf else PLAIN)
    for unit, numbers in catalogue.units(entry, forms):
        numbers = in_order(numbers, unit.source.text != entry.key.plural)
        results.append(translate_unit(job, unit, syntax, numbers=numbers, printf=entry.printf))
    texts = [result.segment.text for result in results]
    flags = [flag for result in results for flag in result.flags]
    is_final = all(result.is_final for result in results)
    # A memory that knows only the source's two forms gives several forms the same words.
    if len(texts) > 2 and len(set(texts)) <= 2:
        flags.append(Flag("grammar", f"its {len(forms)} plural forms come from the source's two"))
        is_final = False
    keywords = (f"msgstr[{at}]" if entry.key.plural else "msgstr" for at in range(len(texts)))
    return "\n".join(map(_written, keywords, texts)), _comments(entry, flags, is_final)


def _comments(entry: PoEntry, flags: Sequence[Flag], is_final: bool) -> list[str]:
    """What raytm and msgmerge said of an earlier translation goes, and its text becomes a note."""
    notes = [f"{OWN_COMMENT}{flag.kind}: {' '.join(flag.message.split())}" for flag in flags]
    source = f" of {quoted(previous.singular)}" if (previous := entry.previous) else ""
    notes += (f"{_EARLIER}{source}: {quoted(t)}" for t in entry.translations.values() if t)
    if not is_final:
        notes.append(DRAFT_MARK + entry.key.checksum)
    kept = [
        comment
        for comment in entry.comments
        if comment.startswith(_EARLIER) or not comment.startswith((OWN_COMMENT, "#,", "#|"))
    ]
    marks = ["fuzzy"] * (not is_final) + [flag for flag in entry.flags if flag not in ("fuzzy", "")]
    return [*dict.fromkeys(notes), *kept, *[f"#, {', '.join(marks)}"] * bool(marks)]
