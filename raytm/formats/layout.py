"""Finding a table's header, if it has one, and what each column holds."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import takewhile

from raytm.core.errors import InputError
from raytm.formats.cells import Cells
from raytm.formats.dialects import Mark, Role, key_of, mark_of, role_of, status_of
from raytm.formats.rows import BilingualFile
from raytm.languages.names import parse_name
from raytm.languages.tags import OTHER_SCRIPT, Variety, distance, parse_code

_TITLE_ROWS = 10
_NO = Variety("nb", alias="no")
_LONGEST_LABEL, _LAST_RESORT = 60, 99
_NAME_COLUMNS = "--columns 1,2 on the command line, or `columns: [1, 2]` in a recipe"
_AROUND_A_LANGUAGE = re.compile(
    r"(?<![^\W_])(source|target|src|tgt|terms?|words?|text|sentence|translation)(?![^\W_])", re.I
)
_REMARKS = re.compile("descri|defini|note|remark|comment|tags|context|domain|example", re.I)
LIST_HEADING = re.compile(
    r"(?i)(?:(?:brand|product|company|proper)[ _-]?)?(?:names?|nouns?)|brands?|products?"
    r"|trademarks?|terms|words|keywords?|glossary|keep"
)
_LIST_MARKS = "status", "translatable", "do-not-translate"
_CODE_LABEL = re.compile(
    r"[a-z]{2,3}([-_](han[st]|ch[st]|latn|cyrl|arab))?([-_]([a-z]{2}|\d{3}))?(@[a-z]+)?", re.I
)
# Most short words are some language's code ("it", "ce", "no", "non"). Only these few are
# evidence that a row is a header when they are not the languages asked for.
_COMMON_CODES = (
    "ar bg ca cs da de el en es eu fa fi fr hi hr hu it ja ko nl pl pt ro ru sk sv th tr uk vi zh"
)


@dataclass(frozen=True, slots=True)
class Layout:
    """Columns count from 0."""

    header: int
    """The number of the last row that is not data."""
    source: dict[int, int]
    target: dict[int, int]
    """The columns to read, best first, each with its distance from the language."""
    roles: dict[Role, int]
    """The first column of each role, such as "status"."""
    labels: list[str]
    """One for each column. It is empty if the table has no header."""

    @property
    def has_a_row_for_each_term(self) -> bool:
        return not (self.source or self.target)


def find_layout(sample: list[Cells], file: BilingualFile) -> Layout:
    """The layout of a table, from its first rows that are not blank."""
    layout, width = _find_layout(sample, file), max(len(cells) for _, cells in sample)
    width = max(width, *(column + 1 for column in (0, *layout.source, *layout.target)))
    return replace(layout, labels=layout.labels + [""] * (width - len(layout.labels)))


def _find_layout(sample: list[Cells], file: BilingualFile) -> Layout:
    named = sample[0][0] == 0
    roles = {} if named else _unlabelled_roles(sample)
    # DeepL's rows (gift,cadeau,EN,FR) name both languages, and yet are no header.
    top = [] if "source language" in roles else sample[: 1 if named else _TITLE_ROWS]
    for number, cells in top:
        if layout := _as_header(number, cells, file):
            return _with_unnamed_statuses(layout, sample) if file.glossary else layout
    first = next((row for row in top if sum(bool(cell.strip()) for cell in row[1]) > 1), (0, []))
    is_open = file.glossary and not (file.columns or roles)
    if is_open and (layout := _as_list_header(first, sample, file)):
        return layout
    header, labels = 0, list[str]()
    if file.glossary and not roles and _heads_statuses(first, sample):
        header, (labels, roles, _) = first[0], _read_labels(first[1], file)
    if file.columns:
        source, target = file.columns
        if isinstance(source, str) or isinstance(target, str):
            widest = max((cells for _, cells in sample[:_TITLE_ROWS]), key=len)
            raise InputError(
                f"{file.path} has no header with the columns {source} and {target}. "
                f"It starts with: {_quote(widest)}.\nUse names from its header, or numbers from 1."
            )
        return Layout(header, {source - 1: 0}, {target - 1: 0}, roles, labels)
    if named:
        raise InputError(
            f"{file.path} has no fields for {file.source} and {file.target}. "
            f"Its fields are: {_quote(sample[0][1])}.\n"
            f"Check the languages, or name the two fields: {_NAME_COLUMNS}."
        )
    _refuse_false_start(*first, file)
    # A title fills one cell, and says nothing about where the table is.
    filled = [[index for index, cell in enumerate(cells) if cell.strip()] for _, cells in sample]
    columns = sorted({index for row in filled if len(row) > 1 for index in row}) or [0, 1]
    columns = [0, 1] if "status" in roles and not labels else columns
    firsts = [cells[columns[0]].strip() for _, cells in sample if len(cells) > columns[-1]]
    if len(columns) > 2 and len(firsts) > 2 and all(map(str.isdecimal, firsts[1:])):
        raise InputError(
            f"{file.path}: column {columns[0] + 1} holds numbers, and no header names "
            f"{file.source} and {file.target}.\nName the source and target columns: "
            "--columns 2,3 on the command line, or `columns: [2, 3]` in a recipe."
        )
    return Layout(header, {columns[0]: 0}, {columns[1]: 0}, roles, labels)


def _as_header(number: int, cells: list[str], file: BilingualFile) -> Layout | None:
    labels, roles, tags = _read_labels(cells, file)
    source = _columns_of(file.source, tags, roles.get("source"))
    target = _columns_of(file.target, tags, roles.get("target"))
    # For en-US to en-GB, each side takes only the columns that suit it better.
    source, target = (
        {index: far for index, far in ours.items() if far < theirs.get(index, far + 1)}
        for ours, theirs in [(source, target), (target, source)]
    )
    if file.columns:
        chosen = [_find(column, labels, tags) for column in file.columns]
        if chosen[0] is None or chosen[1] is None:
            return None
        by_name = any(isinstance(column, str) for column in file.columns)
        if by_name or number == 0 or (source and target):
            return Layout(number, {chosen[0]: 0}, {chosen[1]: 0}, roles, labels)
    if not (source and target):
        has_term_rows = {"language", "source"} <= roles.keys() and roles.keys() & {"concept", "id"}
        return Layout(number, {}, {}, roles, labels) if has_term_rows and file.glossary else None
    for columns, language in [(source, file.source), (target, file.target)]:
        best = [labels[index] for index, far in columns.items() if far == min(columns.values())]
        # A termbase repeats a language's column for its synonyms.
        if len(set(best) if file.glossary else best) > 1:
            raise InputError(
                f"{file.path}: more than one column could be {language}: {_quote(best)}.\n"
                f"Name the source and target columns: {_NAME_COLUMNS}."
            )
    if file.glossary and "source" in roles and key_of(labels[roles["source"]]) == "term":
        # Lokalise has the term itself there, and may leave its language's column empty.
        source.setdefault(roles["source"], _LAST_RESORT)
    return Layout(number, source, target, roles, labels)


def _with_unnamed_statuses(layout: Layout, sample: list[Cells]) -> Layout:
    """Under `en,fr`, someone may have given a few rows a status, and not named its column."""
    if "status" in layout.roles or any(layout.labels[2:]):
        return layout
    below = [row for row in sample if row[0] > layout.header]
    is_free = {*layout.source, *layout.target} == {0, 1}
    has_statuses = is_free and any(status_of(cell) for _, row in below for cell in row[2:3])
    return replace(layout, roles=layout.roles | {"status": 2}) if has_statuses else layout


def _as_list_header(first: Cells, sample: list[Cells], file: BilingualFile) -> Layout | None:
    """The header of a list in one language: of terms to keep as they are, or of a blacklist."""
    number, (labels, roles, tags) = first[0], _read_labels(first[1], file)
    named = language_columns(labels, file).keys()
    source = _columns_of(file.source, tags, roles.get("source"))
    target = _columns_of(file.target, tags, None)
    # Any other column might hold the missing language, under a name that we do not know.
    others = {at for at, label in enumerate(labels) if label and not role_of(label)}
    others = {at for at in others if not _REMARKS.search(labels[at])}
    marked = [at for role, at in roles.items() if role in _LIST_MARKS]
    if not (source or target) and len(others) == 1 and marked:
        # `Brand,Status` heads a list, but `state,statut` and `Slack,DNT` are entries.
        marks = _marks_below(number, marked[0], sample)
        fits = marks <= {"yes", "no"} or (marked[0] == roles.get("status") and None not in marks)
        source = dict.fromkeys(others, 0) if marks and fits else {}
    all_stay = marked and _marks_below(number, marked[0], sample) == {"do-not-translate"}
    if source and marked and (all_stay or others <= source.keys()):
        return Layout(number, source, {}, roles, labels)
    if target and "forbidden" in roles and not source and others <= target.keys():
        return Layout(number, {}, target, roles, labels)
    terms = source.keys() or {at for at in others if LIST_HEADING.fullmatch(labels[at])}
    rest = [at for at, label in enumerate(labels) if at not in terms and label]
    is_described = rest and all(_REMARKS.match(labels[at]) for at in rest)
    if terms and not named and (is_described or rest[:1] == [roles.get("status")]):
        raise InputError(
            f"{file.path}, line {number}: the header {_quote(labels)} has no column for "
            f"{file.target}.\nAdd one, or name the columns: {_NAME_COLUMNS}. For terms to keep as "
            "they are, add a column `status` that says DNT."
        )
    if "source" in roles and len(labels) > 2 and named:
        languages = [labels[at] for at in named]
        raise file.lacks_pair(languages, f", or name the columns: {_NAME_COLUMNS}")
    return None


def _heads_statuses(first: Cells, sample: list[Cells]) -> bool:
    """Whether a row such as `Term,Terme,Status` is a header, though it names no language."""
    for at, label in enumerate(first[1][2:], 2):
        marks = _marks_below(first[0], at, sample)
        if (role := role_of(label[:_LONGEST_LABEL])) in ("status", "domain"):
            return True
        if role and marks and marks <= {"yes", "no"}:
            return True
    return False


def _marks_below(header: int, at: int, sample: list[Cells]) -> set[Mark | None]:
    below = (cell for number, cells in sample if number > header for cell in cells[at : at + 1])
    return {mark_of(cell[:_LONGEST_LABEL]) for cell in below if cell.strip()}


def language_columns(labels: list[str], file: BilingualFile) -> dict[int, Variety]:
    """The columns that are surely headed by a language."""
    tags = {
        at: language_of_label(label, file) for at, label in enumerate(labels) if not role_of(label)
    }
    # Any three letters, as in URL, are some small language's code.
    return {
        at: tag
        for at, tag in tags.items()
        if tag and (len(labels[at]) > 3 or len(tag.language) == 2)
    }


def _read_labels(
    cells: list[str], file: BilingualFile
) -> tuple[list[str], dict[Role, int], list[Variety | None]]:
    labels = [cell.strip() if len(cell) <= _LONGEST_LABEL else "" for cell in cells]
    roles: dict[Role, int] = {}
    for index, label in enumerate(labels):
        if role := role_of(label):
            roles.setdefault(role, index)
    return labels, roles, [language_of_label(label, file) for label in labels]


def language_of_label(label: str, file: BilingualFile) -> Variety | None:
    """The language of a column headed `fr-FR`, `French_word` or `Term (fr)`."""
    label = unicodedata.normalize("NFKC", label)
    core = _AROUND_A_LANGUAGE.sub("", label).strip(" _-.:()[]*#")
    pair = (file.source, file.target)
    # In "French (fr-CA)" the code says more than the name.
    if (both := re.fullmatch(r"(.+?) *[(\[](.+)", core)) and (name := parse_name(both[1], pair)):
        code = parse_code(both[2])
        if code and code.language == name.language and both[2][:2].islower():
            return code
    # "No." heads the rows' numbers more often than it heads Norwegian.
    if core.lower() == "no" and label not in ("no", "NO") and "no" not in pair:
        return None
    if _CODE_LABEL.fullmatch(core):
        return parse_code(core)
    return parse_name(core, pair)


def _columns_of(language: str, tags: list[Variety | None], fallback: int | None) -> dict[int, int]:
    """The columns in a language, best first, with their distances from it."""
    near = sorted(
        (far, index)
        for index, tag in enumerate(tags)
        if (far := distance(tag, language)) is not None
    )
    if not near:
        return {} if fallback is None else {fallback: 0}
    same_script = list(takewhile(lambda column: column[0] < OTHER_SCRIPT, near))
    best, *others = same_script or near
    # Beside nb, a column headed "no" is no fallback: it may well hold the rows' numbers.
    others = [column for column in others if column[0] == best[0] or tags[column[1]] != _NO]
    return {index: far for far, index in [best, *others]}


def _find(column: int | str, labels: list[str], tags: list[Variety | None]) -> int | None:
    if isinstance(column, int):
        return column - 1
    names = [label.casefold() for label in labels]
    if column.casefold() in names:
        return names.index(column.casefold())
    return next(iter(_columns_of(column, tags, None)), None)


def _unlabelled_roles(sample: list[Cells]) -> dict[Role, int]:
    """The third and fourth columns of two well-known layouts that have no header."""
    rows = [[cell.strip() for cell in cells[2:4]] for _, cells in sample]
    rows = [row for row in rows if row and row[0]]
    tags = [parse_code(cell) for row in rows for cell in row if len(row) == 2]
    if (
        len(tags) == 2 * len(rows)
        and all(tags)
        and any(tag and tag.language in _COMMON_CODES.split() for tag in tags)
    ):
        return {"source language": 2, "target language": 3}
    # This is what `raytm glossary show` prints.
    return {"status": 2} if rows and all(status_of(row[0]) for row in rows) else {}


def _refuse_false_start(number: int, cells: list[str], file: BilingualFile) -> None:
    """A header that lacks the pair must not pass for the first entry of a bare table."""
    labels = [cell.strip() for cell in cells if len(cell) <= _LONGEST_LABEL]
    if '"' in "".join(labels) and _as_header(number, [x.strip('"') for x in cells], file):
        raise InputError(
            f"{file.path}, line {number}: the header is in quotes, which in TSV are text.\n"
            "Rename the file to end in .csv, where quotes enclose cells and tabs may separate them."
        )
    found = []
    for label in labels:
        tag = language_of_label(label, file)
        if tag and not label.endswith(".") and (len(label) > 3 or is_plain_code(label, tag)):
            found.append((label, tag))
    if len(found) == 1:
        label, tag = found[0]
        # A code may be a word as well: "in, en" is an entry from English to French.
        is_clear = len(label) > 3 or any(role_of(other) for other in labels)
        ours = [file.source, file.target] if is_clear else [file.source]
        is_header = any(distance(tag, language) is not None for language in ours)
        is_header = is_header and (is_clear or label == labels[0])
    else:
        # "German, allemand" names one language twice, and is an entry.
        is_header = len({tag.language for _, tag in found}) > 1
    if is_header:
        raise file.lacks_pair(dict(found), f", or name the columns: {_NAME_COLUMNS}")


def is_plain_code(label: str, tag: Variety) -> bool:
    return len(label) == 2 and not label.istitle() and tag.language in _COMMON_CODES.split()


def _quote(cells: list[str]) -> str:
    return ", ".join(repr(cell[:_LONGEST_LABEL]) for cell in cells[:30])
