"""Gettext catalogues. Only untranslated entries are filled, and each is marked as fuzzy."""

import re

import polib

from raytm.core.errors import InputError
from raytm.documents.editing import Editor, line_end
from raytm.documents.job import Job, is_language
from raytm.formats.po import plural_forms
from raytm.languages.plurals import Numbers, in_order
from raytm.segments.markup import read_markup
from raytm.segments.results import Flag
from raytm.segments.segment import Segment

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_STRINGS = rf"(?:\s*+{_STRING})++"
_ENTRY = re.compile(
    rf"""
    \s*+ (?P<comments> (?:\#[^\n]*+\s*+)*+ )
    (?: (?P<context> msgctxt {_STRINGS} \s*+ )?
        msgid (?P<singular>{_STRINGS}) \s*+ (?: msgid_plural (?P<plural>{_STRINGS}) \s*+ )?
        (?P<translations> (?: \s*+ msgstr (?:\[\d+\])? {_STRINGS} )++ )
      | \Z )
    """,
    re.VERBOSE,
)
_PRINTF_FLAG = re.compile(
    r"(?m)^#,.*[ ,](?P<no>no-)?(?:c|objc|python|php|perl|ruby|awk|lua|tcl|java-printf)-format\b"
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}


def translate_po(text: str, job: Job) -> str:
    entries, editor, newline = _entries(text, job), Editor(text), line_end(text)
    header = next((e for e in entries if not e["context"] and not _value(e["singular"])), None)
    messages = [entry for entry in entries if entry is not header]
    wanted = [entry for entry in messages if not _value(entry["translations"])]
    if not wanted:
        return text
    lines = _value(header["translations"]).splitlines() if header else []
    fields = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
    fields = _completed(fields, len(wanted) < len(messages), job)
    written = _quoted("msgstr", "".join(f"{key}: {value}\n" for key, value in fields.items()))
    if header:
        editor.replace(*header.span("translations"), written.replace("\n", newline))
    else:
        editor.replace(0, 0, f'msgid ""\n{written}\n\n'.replace("\n", newline))
    forms = plural_forms(fields.get("Plural-Forms", "")) or []
    for entry in wanted:
        translations, flags = _translate(entry, forms, job)
        editor.replace(*entry.span("translations"), translations.replace("\n", newline))
        editor.replace(*entry.span("comments"), _marked(entry["comments"], flags, newline))
    return str(editor)


def _entries(text: str, job: Job) -> list[re.Match[str]]:
    entries, done = [], 0
    while (entry := _ENTRY.match(text, done)) and entry["singular"]:
        entries.append(entry)
        done = entry.end()
    if not entry:
        line = text.count("\n", 0, len(text) - len(text[done:].lstrip())) + 1
        raise InputError(
            f"{job.path}, line {line}: this entry is not PO syntax.\n"
            "Check the file with `msgfmt --check`."
        )
    return entries


def _value(strings: str) -> str:
    joined = "".join(string[1:-1] for string in re.findall(_STRING, strings))
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), joined)


def _quoted(keyword: str, value: str) -> str:
    lines = [f'"{polib.escape(line)}"' for line in re.findall(r"[^\n]*\n|[^\n]+", value)]
    return f"{keyword} " + "\n".join(lines if len(lines) == 1 else ['""', *lines])


def _completed(fields: dict[str, str], has_translations: bool, job: Job) -> dict[str, str]:
    """The header of a catalogue in the target language."""
    declared, name = fields.get("Language"), job.target.replace("-", "_")
    fields = fields | {"Content-Type": "text/plain; charset=UTF-8"}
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


def _translate(entry: re.Match[str], forms: list[list[int]], job: Job) -> tuple[str, list[Flag]]:
    singular = _value(entry["singular"])
    sources: dict[str, tuple[str, Numbers]] = {"msgstr": (singular, ())}
    if entry["plural"]:
        plural, sources = _value(entry["plural"]), {}
        # Russian's first form is also for 21, which "One file" would not say.
        says_number = len(read_markup(singular).codes) >= len(read_markup(plural).codes)
        for form, numbers in enumerate(forms):
            is_one = 1 in numbers and len(forms) > 1 and (says_number or max(numbers) == 1)
            sources[f"msgstr[{form}]"] = singular if is_one else plural, in_order(numbers, is_one)
    marks = _PRINTF_FLAG.search(entry["comments"])
    printf = not marks["no"] if marks else None
    results = {
        key: job.translate(Segment(text), message=True, numbers=numbers, printf=printf)
        for key, (text, numbers) in sources.items()
    }
    flags = [flag for result in results.values() for flag in result.flags]
    if len(sources) > 2:
        flags.append(Flag("grammar", f"its {len(forms)} plural forms come from the source's two"))
    written = (_quoted(key, result.segment.text) for key, result in results.items())
    return "\n".join(written), list(dict.fromkeys(flags))


def _marked(comments: str, flags: list[Flag], newline: str) -> str:
    """The comments, with the flags and the mark `fuzzy`. Obsolete entries before them stay."""
    start = max((found.end() for found in re.finditer(r"(?m)^#~.*\s*", comments)), default=0)
    own = comments[start:]
    if not re.search(r"(?m)^#,.*\bfuzzy\b", own):
        own, count = re.subn(r"(?m)^#,", "#, fuzzy,", own, count=1)
        own += "" if count else f"#, fuzzy{newline}"
    notes = (f"# raytm: {flag.kind}: {' '.join(flag.message.split())}{newline}" for flag in flags)
    return comments[:start] + "".join(notes) + own
