"""The routes of the page for an owner's terms."""

import re
import shutil
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import Field, ValidationError

from raytm.core.errors import InputError
from raytm.glossary.files import GlossaryFile
from raytm.glossary.merging import tidy
from raytm.serving.failures import in_page_words, withholding_warnings
from raytm.serving.glossaries import Languages
from raytm.serving.limits import DOCUMENTS, Refusal
from raytm.serving.protocols.native import word_error
from raytm.serving.protocols.page import ForPair
from raytm.serving.routing import Call, guarded_router
from raytm.serving.term_files import read_terms, write_terms
from raytm.serving.term_rows import TermRow
from raytm.serving.termbases import Column, Rivals, Whose

router = guarded_router("The page", word_error)
uploads = guarded_router("The page", word_error, DOCUMENTS)
_PAGE_ROWS, _MOST_PROBLEMS = 50, 1000


class Search(ForPair):
    search: str = ""
    whose: Whose = "all"
    sort: Column = "source"
    descending: bool = False
    start: int = Field(0, ge=0, le=10**9)


class Change(ForPair):
    old: TermRow | None = None
    new: TermRow | None = None
    rivals: Rivals = "ask"


class Import(ForPair):
    encoding: str = ""
    columns: str = ""
    rivals: Rivals = "ask"


class Adoption(ForPair):
    glossary: str


def _languages(call: Call, name: str) -> Languages:
    pair = call.service.pair_named(name)
    # What the old page stored comes first, so that its glossary keeps its id.
    call.service.termbase(call.owner, pair)
    return pair.languages


@router.get("/api/terms")
def search(call: Call, asked: Annotated[Search, Query()]) -> Any:
    """Find 50 rows among your terms and the server's."""
    total, rows = call.service.termbases.search(
        call.owner,
        _languages(call, asked.pair),
        call.service.pair_named(asked.pair).live.glossary,
        asked.search,
        asked.whose,
        (asked.sort, asked.descending),
        range(asked.start, asked.start + _PAGE_ROWS),
    )
    return {"total": total, "rows": [vars(row) | {"is_own": is_own} for row, is_own in rows]}


@router.post("/api/terms", status_code=204)
def change(call: Call, change: Change) -> None:
    """Add the row `new`, remove the row `old`, or put one in the place of the other.

    If its source has another target, the answer is 409 unless `rivals` says what to do.
    """
    termbases, pair = call.service.termbases, _languages(call, change.pair)
    if change.new and change.old:
        termbases.change(call.owner, pair, change.old, _tidied(change.new, pair), change.rivals)
    elif change.new:
        termbases.add(call.owner, pair, [_tidied(change.new, pair)], change.rivals)
    elif change.old:
        termbases.remove(call.owner, pair, change.old)


def _tidied(given: TermRow, pair: Languages) -> TermRow:
    row = next(tidy([given.row()], *pair), None)
    if not (row and row.is_complete):
        raise Refusal(400, "A term needs a source and a target.")
    return TermRow.of(row)


@router.delete("/api/terms", status_code=204)
def remove_all(call: Call, pair: str) -> None:
    """Remove all your terms for a pair."""
    call.service.termbases.remove(call.owner, _languages(call, pair), None)


@uploads.post("/api/terms/import")
def import_terms(call: Call, request: Import) -> Any:
    """Add the terms of the field `file` of a multipart form, and say what is wrong with it."""
    if not call.upload:
        raise Refusal(400, "Send the termbase as the field `file` of a multipart form.")
    name, pair = PureWindowsPath(call.upload.filename or "").name, _languages(call, request.pair)
    suffixes = re.search(r"(\.\w{1,10}){0,2}\Z", name[-30:], re.ASCII)
    with call.service.uploads.scratch() as folder, withholding_warnings() as warnings:
        with (path := folder / f"terms{suffixes[0] if suffixes else ''}").open("wb") as file:
            shutil.copyfileobj(call.upload.file, file)
        names = [each.strip() for each in request.columns.split(",")]
        columns = [int(each) if each.isdecimal() else each for each in names]
        options = {"encoding": request.encoding or None, "columns": columns if any(names) else None}
        try:
            rows, problems = read_terms(GlossaryFile.model_validate({"path": path} | options), pair)
        except ValidationError:
            raise Refusal(400, "Name two columns, as in 2,4 or Term,Terme.") from None
        except InputError as error:
            raise Refusal(400, in_page_words(str(error).replace(str(path), name))) from None
    call.service.termbases.add(call.owner, pair, rows, request.rivals)
    return {
        "rows": len(rows),
        "warnings": [in_page_words(each.replace(str(path), name)) for each in warnings],
        "problem_count": len(problems),
        "problems": [each._asdict() for each in problems[:_MOST_PROBLEMS]],
    }


@router.get("/api/terms/export")
def export_terms(call: Call, pair: str) -> Response:
    """Get your terms as an XLSX file, which `--glossary` reads."""
    languages = _languages(call, pair)
    content = write_terms(call.service.termbases.rows(call.owner, languages), languages)
    return Response(content, media_type="application/octet-stream")


@router.post("/api/terms/adopt", status_code=204)
def adopt(call: Call, request: Adoption) -> None:
    """Add to your terms the entries of a glossary of yours, whose id an earlier page had kept."""
    call.service.glossaries.get(call.owner, request.glossary)
    call.service.termbases.adopt(call.owner, _languages(call, request.pair), request.glossary)
