"""Documents that are archives of XML parts. A part with nothing to translate stays as it is."""

import re
import shutil
import zlib
from collections.abc import Callable
from copy import copy
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from raytm.core.errors import InputError
from raytm.documents.job import Job
from raytm.formats.encodings import decode

MAX_UNPACKED_BYTES, MAX_XML_BYTES, MAX_PARTS = 2_000_000_000, 500_000_000, 50_000


def translate_archive(
    content: bytes,
    job: Job,
    suite: str,
    wanted: re.Pattern[str],
    translate: Callable[[ZipFile, dict[str, str], Job], dict[str, str]],
) -> bytes:
    """`translate` gets the `wanted` parts by their names, and gives their new texts."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            parts = _read_parts(archive, wanted, job)
            new = translate(archive, parts, job)
            changed = {name: text for name, text in new.items() if text != parts[name]}
            return repack(archive, changed) if changed else content
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(
            f"{job.path} is damaged, or is not an {suite} file ({error}).\n"
            "Copy it again, or open it and save it anew."
        ) from None


def encrypted(job: Job) -> InputError:
    return InputError(f"{job.path} is encrypted.\nOpen it, and save it without a password.")


def _read_parts(archive: ZipFile, wanted: re.Pattern[str], job: Job) -> dict[str, str]:
    entries = archive.infolist()
    parts = [entry for entry in entries if wanted.fullmatch(entry.filename)]
    if any(entry.flag_bits & 1 for entry in entries):
        raise encrypted(job)
    for size, limit, unit in (
        (len(entries), MAX_PARTS, "parts"),
        (sum(entry.file_size for entry in entries), MAX_UNPACKED_BYTES, "bytes"),
        (sum(entry.file_size for entry in parts), MAX_XML_BYTES, "bytes of XML"),
    ):
        if size > limit:
            raise InputError(
                f"{job.path} unpacks to {size:,} {unit}, and the limit is {limit:,}.\n"
                "Split it into smaller documents."
            )
    # OpenDocument encrypts each part by itself, and says so in its manifest.
    if any(
        e.filename.startswith("META-INF/") and b"encryption-data" in archive.read(e) for e in parts
    ):
        raise encrypted(job)
    if not parts:
        raise BadZipFile("it has no part of a document, a presentation or a workbook")
    # A reviewer meets slide2 before slide10, and the body before its headers.
    parts.sort(key=lambda entry: re.sub(r"\d+", lambda n: n[0].zfill(9), entry.filename))
    parts.sort(key=lambda e: not re.match(r"word/document|ppt/slides/|content\.xml", e.filename))
    return {
        entry.filename: decode(archive.read(entry), f"{job.path}, {entry.filename}")[0]
        for entry in parts
    }


def repack(archive: ZipFile, changed: dict[str, str]) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w") as output:
        for entry in archive.infolist():
            with archive.open(entry) as old, output.open(copy(entry), "w") as new:
                if entry.filename in changed:
                    _, encoding = decode(old.read(), entry.filename)
                    new.write(encoding.encode(changed[entry.filename], references=True))
                else:
                    shutil.copyfileobj(old, new)
    return packed.getvalue()
