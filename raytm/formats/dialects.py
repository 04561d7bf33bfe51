"""What each tool calls the fields of a termbase, and the words that it writes in them.

A name counts in a table's header, in TBX and in MultiTerm's XML alike, whatever its capitals,
spaces and punctuation. A file may mix the dialects, so no tool needs to be recognised.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, get_args

from raytm.formats.rows import Status

TableRole = Literal[
    "source", "target", "source language", "target language", "language", "concept", "id", "term id"
]
"""What gives a table its shape. With `language`, each row holds one term of a `concept`."""
NoteRole = Literal[
    "status",
    "forbidden",
    "forbidden terms",
    "allowed",
    "preferred",
    "do-not-translate",
    "translatable",
    "translation note",
    "case",
    "exact",
    "match",
    "advisory",
    "options",
    "part of speech",
    "gender",
    "forms",
    "domain",
]
"""What describes a term or a concept."""
Role = TableRole | NoteRole
Mark = (
    Status
    | Literal[
        "non-term", "case-sensitive", "any case", "exact", "inflected", "advisory", "yes", "no"
    ]
)
"""`non-term` forbids a target, as it does in memoQ. Where there is none, it says `not-a-term`."""


@dataclass(frozen=True)
class Dialect:
    """Commas separate the spellings of a field, and of a word."""

    fields: Mapping[Role, str] = field(default_factory=dict)
    words: Mapping[Mark, str] = field(default_factory=dict)
    sign: str = ""
    """A column that only this tool writes. The two keys below apply to a table that has it."""
    synonyms: str = ""
    """What stands between the targets of one cell."""
    wildcards: str = ""
    """What marks a place in a word where its ending may change."""


DIALECTS = {
    "tables made by hand": Dialect(
        {
            "source": "source, src, term, original, source term, source string, source text, "
            "source sentence, source segment, src text",
            "target": "target, tgt, trg, translation, reference, target term, target string, "
            "target text, target sentence, target segment, tgt text, trg text",
            "source language": "source lang, source language, source locale, src lang",
            "target language": "target lang, target language, target locale, tgt lang, trg lang",
            "language": "language, lang, locale, language code",
            "concept": "concept, concept id",
            "id": "id, entry id",
            "term id": "term id",
            "status": "status, statut, estado, stato, статус, 状态",
            "forbidden": "forbidden, deprecated, obsolete, prohibited, banned",
            "forbidden terms": "forbidden terms, forbidden term, forbidden translations, "
            "forbidden translation, deprecated terms, deprecated term, do not use, avoid, "
            "blacklist, blacklisted, blocklist",
            "allowed": "allowed",
            "translatable": "translate, localize, localise",
            "do-not-translate": "do not translate, DNT, untranslatable, non-translatable",
            "case": "case sensitive, case sensitivity, match case",
            "match": "match, matching",
            "advisory": "advisory",
            "part of speech": "POS, part of speech, word class",
            "gender": "gender",
            "forms": "plural, forms, irregular forms, inflected forms",
            "domain": "domain, domains, subdomain, subdomains, subject, subjects, subject area, "
            "subject matter, domaine, sous-domaine, Fachgebiet, Sachgebiet, Domäne, dominio, "
            "domínio, предметная область, 领域, 分野",
        },
        {
            "preferred": "preferred, recommended, bevorzugt, préféré, privilégié, preferido",
            "admitted": "admitted, allowed, accepted, approved, permitted, active, final, "
            "erlaubt, zugelassen, admis, admitido",
            "forbidden": "forbidden, prohibited, banned, rejected, do not use, don't use, avoid, "
            "blacklist, blacklisted, not allowed, verboten, abgelehnt, veraltet, interdit, "
            "déconseillé, à éviter, banni, proscrit, prohibido, obsoleto, vietato, never use",
            "do-not-translate": "do not translate, don't translate, DNT, no translate, "
            "non-translatable, untranslatable",
            "not-a-term": "not a term, no term, not term, not terminology, kein Term, "
            "kein Terminus, pas un terme, no es un término",
            "non-term": "non-term",
            "case-sensitive": "sensitive",
            "any case": "insensitive",
            "exact": "exact",
            "inflected": "inflected",
            "yes": "yes, y, true, 1, x, ✓, ✔, ja, oui, sí, sì, sim, да, 是",
            "no": "no, n, false, 0, -, nein, non, não, нет, 否",
        },
    ),
    "Excel in other languages": Dialect(
        words={
            "yes": "WAHR, VRAI, VERDADERO, VERDADEIRO, VERO, WAAR, PRAWDA, PRAVDA, ИСТИНА",
            "no": "FALSCH, FAUX, FALSO, ONWAAR, FAŁSZ, NEPRAVDA, ЛОЖЬ",
        }
    ),
    "TBX": Dialect(
        {
            "status": "administrativeStatus, usageStatus, normativeAuthorization",
            "gender": "grammaticalGender",
            "forms": "pluralForm, inflectedForm",
            "domain": "subjectField",
        },
        {
            "preferred": "standardized",
            "admitted": "legal, regulated",
            "forbidden": "deprecated, superseded, obsolete, notRecommended",
        },
    ),
    "Crowdin, Lokalise and Phrase Strings": Dialect({"translatable": "translatable"}),
    "Google": Dialect(sign="stringID", synonyms=" : "),
    "IATE": Dialect(
        {
            "concept": "E_ID",
            "language": "L_CODE",
            "source": "T_TERM",
            "status": "T_EVALUATION",
            "domain": "E_DOMAINS",
        },
    ),
    "memoQ": Dialect(
        {"options": "Term_Info, Term_PrefixMatching"},
        {
            "case-sensitive": "CaseSense",
            "any case": "CaseInsense",
            "exact": "NoPrefix",
            "admitted": "CasePermissive",
        },
        sign="Term_Info",
        wildcards="|*",
    ),
    "MultiTerm": Dialect({"part of speech": "Grammatical category"}),
    "Phrase TMS": Dialect(
        {
            "concept": "CID",
            "term id": "TID",
            "preferred": "preferred",
            "case": "case",
            "exact": "exact, exactMatch",
        },
        {"admitted": "new"},
    ),
    "TermWeb and Weblate": Dialect(
        {"translatable": "Translation needed", "translation note": "translationNote"}
    ),
    "Transifex": Dialect({"case": "is_case_sensitive"}),
}


def key_of(name: str) -> str:
    """A name without capitals, spaces and punctuation, unless it has nothing else."""
    name = unicodedata.normalize("NFKC", name).casefold().strip()
    return re.sub(r"[\W_]", "", name) or name


NOTE_ROLES = frozenset(get_args(NoteRole))
_STATUSES: dict[Mark | None, Status] = {status: status for status in get_args(Status)}
_ROLES = {
    key_of(name): role
    for dialect in DIALECTS.values()
    for role, names in dialect.fields.items()
    for name in names.split(",")
}
_MARKS = {
    key_of(word): mark
    for dialect in DIALECTS.values()
    for mark, words in dialect.words.items()
    for word in words.split(",")
}


@lru_cache(1024)
def role_of(name: str) -> Role | None:
    """What a field such as `Status`, `Term_Forbidden` or `Concept translatable` holds."""
    key = key_of(name)
    bare = _ROLES.get(re.sub("^(?:concept|entry|term|is)", "", key))
    return _ROLES.get(key) or (bare if bare in NOTE_ROLES else None)


@lru_cache(1024)
def mark_of(word: str) -> Mark | None:
    """What a word such as `Do not use` or `deprecatedTerm-admn-sts` says."""
    key = key_of(word)
    return _MARKS.get(key) or _MARKS.get(key.removesuffix("admnsts").removesuffix("term"))


def status_of(word: str, has_target: bool = True) -> Status | None:
    """The status that a cell names by itself, in a column that has no header."""
    if (mark := mark_of(word)) == "non-term":
        return "forbidden" if has_target else "not-a-term"
    return _STATUSES.get(mark)


def dialect_of(labels: list[str]) -> Dialect:
    """The dialect in which a table's cells are written."""
    keys = set(map(key_of, labels))
    signed = (each for each in DIALECTS.values() if each.sign and key_of(each.sign) in keys)
    return next(signed, Dialect())
