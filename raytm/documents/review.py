"""`--review`: sources and translations side by side, as a page or as a table."""

from pathlib import Path

from raytm.documents.generated import write_page
from raytm.documents.review_page.bundle import HERE, bundle
from raytm.documents.review_page.rows import Results, review_of
from raytm.documents.review_tables import TABLE_SUFFIXES, write_review_table


def write_review(path: Path, results: Results, source: str, target: str) -> None:
    if path.suffix.lower() in TABLE_SUFFIXES:
        write_review_table(path, results, source, target)
        return
    subject = next(iter(results)) if len(results) == 1 else f"{len(results):,} files"
    review = review_of(results, (source, target))
    page = bundle(f"Review of {subject}", [HERE / "file.js"], review)
    write_page(path, page.html.encode(errors="replace"))
