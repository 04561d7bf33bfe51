"""DeepL's routes for glossaries: version 2 with one dictionary, and version 3 with several."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import langcodes
from fastapi import Query, Response
from pydantic import AfterValidator, BaseModel, Field, model_validator

from raytm.glossary.merging import trim
from raytm.languages.tags import same_language
from raytm.serving.glossaries import Languages, StoredGlossary
from raytm.serving.limits import GLOSSARIES, MAX_DICTIONARIES, MAX_ENTRIES, MAX_TERM_BYTES, Refusal
from raytm.serving.protocols.deepl import word_error
from raytm.serving.routing import Call, guarded_router

router = guarded_router("DeepL glossaries", word_error, GLOSSARIES)


def _bare_language(tag: str) -> str:
    code = tag.replace("_", "-").partition("-")[0].lower()
    if len(code) > 3 or not langcodes.tag_is_valid(code):
        raise ValueError("this is not a language")
    return code


_Language = Annotated[str, AfterValidator(_bare_language)]
_Name = Annotated[str, Field(min_length=1, max_length=1024)]


class LanguagePair(BaseModel):
    source_lang: _Language
    target_lang: _Language

    @property
    def languages(self) -> Languages:
        return self.source_lang, self.target_lang


class Dictionary(LanguagePair):
    entries: str
    entries_format: Literal["tsv", "csv"] = "tsv"

    def parse(self) -> dict[str, str]:
        is_csv, text = self.entries_format == "csv", self.entries.removeprefix("\ufeff")
        file, entries = io.StringIO(text, newline=""), dict[str, str]()
        rows = csv.reader(file, strict=True) if is_csv else csv.reader(file, _Tabs)
        try:
            for cells in rows:
                if any(cells := [*map(trim, cells)]):
                    self._add(entries, cells)
        except (csv.Error, ValueError) as error:
            raise Refusal(
                400, f"Invalid glossary entries, line {rows.line_num}: {error}."
            ) from None
        if not entries:
            raise Refusal(400, "Invalid glossary entries: there are none for these languages.")
        return entries

    def _add(self, entries: dict[str, str], cells: list[str]) -> None:
        source, target, *languages = [*cells, ""]
        if not (source and target) or len(cells) > (4 if self.entries_format == "csv" else 2):
            raise ValueError("it needs one source term and one target term")
        for given, wanted in zip(languages, self.languages, strict=False):
            if given and not same_language(given.lower(), wanted):
                return
        if max(len(source.encode()), len(target.encode())) > MAX_TERM_BYTES:
            raise ValueError(f"a term is longer than {MAX_TERM_BYTES:,} bytes")
        if entries.setdefault(source, target) != target:
            raise ValueError("its source term has another target on an earlier line")
        if len(entries) > MAX_ENTRIES:
            raise Refusal(413, f"A dictionary may have {MAX_ENTRIES:,} entries.")


class _Tabs(csv.excel_tab):
    quoting = csv.QUOTE_NONE


class NewGlossary(Dictionary):
    name: _Name


def _from_form(given: Any) -> Any:
    """deepl-node writes dictionaries[0].entries in a form."""
    if not isinstance(given, dict):
        return given
    dictionaries: dict[str, dict[str, Any]] = {}
    for name, value in given.items():
        if name.startswith("dictionaries["):
            index, _, key = name.partition("]")
            dictionaries.setdefault(index, {})[key.strip(".[]")] = value
    return {"dictionaries": list(dictionaries.values())} | given


class Edit(BaseModel):
    name: _Name | None = None
    dictionaries: list[Dictionary] = Field([], max_length=MAX_DICTIONARIES)

    _read_form = model_validator(mode="before")(_from_form)


class NewMultilingualGlossary(Edit):
    name: _Name
    dictionaries: list[Dictionary] = Field(min_length=1, max_length=MAX_DICTIONARIES)


def _parsed(dictionaries: Sequence[Dictionary]) -> dict[Languages, dict[str, str]]:
    parsed: dict[Languages, dict[str, str]] = {}
    for each in dictionaries:
        parsed.setdefault(each.languages, {}).update(each.parse())
    return parsed


def _as_tsv(entries: Mapping[str, str]) -> str:
    return "\n".join(f"{source}\t{target}" for source, target in entries.items())


def _dictionary(languages: Languages, size: int) -> dict[str, Any]:
    return {"source_lang": languages[0], "target_lang": languages[1], "entry_count": size}


def _head(stored: StoredGlossary) -> dict[str, Any]:
    return {"glossary_id": stored.id, "name": stored.name, "creation_time": stored.created}


def _only_languages(stored: StoredGlossary) -> Languages:
    if len(stored.sizes) != 1:
        raise Refusal(400, "This glossary does not have exactly one dictionary. Use /v3.")
    return next(iter(stored.sizes))


def _v2(stored: StoredGlossary) -> dict[str, Any]:
    languages = _only_languages(stored)
    return _head(stored) | _dictionary(languages, stored.sizes[languages]) | {"ready": True}


def _v3(stored: StoredGlossary) -> dict[str, Any]:
    return _head(stored) | {"dictionaries": [_dictionary(*each) for each in stored.sizes.items()]}


@router.post("/v2/glossaries", status_code=201)
def create(call: Call, new: NewGlossary) -> Any:
    """Create a glossary for one pair."""
    return _v2(call.service.glossaries.create(call.owner, new.name, _parsed([new])))


@router.get("/v2/glossaries")
def list_all(call: Call) -> Any:
    """List your glossaries that have one dictionary."""
    stored = call.service.glossaries.all(call.owner)
    return {"glossaries": [_v2(each) for each in stored if len(each.sizes) == 1]}


@router.get("/v2/glossaries/{id}")
def describe(call: Call, id: str) -> Any:
    """Describe a glossary."""
    return _v2(call.service.glossaries.get(call.owner, id))


@router.get("/v2/glossaries/{id}/entries")
def entries(call: Call, id: str) -> Response:
    """Get a glossary's entries as TSV."""
    store = call.service.glossaries
    found = store.entries(call.owner, id, _only_languages(store.get(call.owner, id)))
    return Response(_as_tsv(found), media_type="text/tab-separated-values")


@router.delete("/v2/glossaries/{id}", status_code=204)
@router.delete("/v3/glossaries/{id}", status_code=204)
def delete(call: Call, id: str) -> None:
    """Delete a glossary."""
    call.service.glossaries.delete(call.owner, id)


@router.post("/v3/glossaries", status_code=201)
def create_multilingual(call: Call, new: NewMultilingualGlossary) -> Any:
    """Create a glossary with a dictionary for each pair."""
    return _v3(call.service.glossaries.create(call.owner, new.name, _parsed(new.dictionaries)))


@router.get("/v3/glossaries")
def list_multilingual(call: Call) -> Any:
    """List your glossaries."""
    return {"glossaries": [_v3(each) for each in call.service.glossaries.all(call.owner)]}


@router.get("/v3/glossaries/{id}")
def describe_multilingual(call: Call, id: str) -> Any:
    """Describe a glossary and its dictionaries."""
    return _v3(call.service.glossaries.get(call.owner, id))


@router.patch("/v3/glossaries/{id}")
def edit(call: Call, id: str, edit: Edit) -> Any:
    """Rename a glossary, or add entries to it."""
    dictionaries = _parsed(edit.dictionaries)
    return _v3(call.service.glossaries.edit(call.owner, id, edit.name, dictionaries, merge=True))


@router.get("/v3/glossaries/{id}/entries")
def dictionary_entries(call: Call, id: str, pair: Annotated[LanguagePair, Query()]) -> Any:
    """Get a dictionary's entries as TSV."""
    found = _as_tsv(call.service.glossaries.entries(call.owner, id, pair.languages))
    return {"dictionaries": [pair.model_dump() | {"entries": found, "entries_format": "tsv"}]}


@router.put("/v3/glossaries/{id}/dictionaries")
def replace_dictionary(call: Call, id: str, new: Dictionary) -> Any:
    """Add or replace a dictionary."""
    stored = call.service.glossaries.edit(call.owner, id, None, _parsed([new]), merge=False)
    return _dictionary(new.languages, stored.sizes[new.languages])


@router.delete("/v3/glossaries/{id}/dictionaries", status_code=204)
def delete_dictionary(call: Call, id: str, pair: Annotated[LanguagePair, Query()]) -> None:
    """Delete a dictionary."""
    call.service.glossaries.delete(call.owner, id, pair.languages)
