"""Real files that people have worked on are updated, and lose none of their texts."""

import csv
import io
import re
import shutil
import subprocess
import zipfile

import pytest

from raytm.documents.document import Document

pytestmark = pytest.mark.slow
OFFICE = [
    "docx/sdk-water-quality-report.docx",
    "pptx/poi-capstone.pptx",
    "xlsx/okapi-product-listings.xlsx",
]


def texts(path):
    return {each.id: each.segment.text for each in Document(path, ("en", "fr")).found}


def saved(output):
    table = output.parent / ".raytm" / f"{output.name}.saved.csv"
    lines = io.StringIO(table.read_text("utf-8-sig") if table.exists() else "")
    return {row["unit"]: row["text"] for row in csv.DictReader(lines)}


@pytest.mark.parametrize(
    ("folder", "english", "french"),
    [
        ("json/feishin", "en.json", "fr.json"),
        ("android/aegis", "values/strings.xml", "values-fr-rFR/strings.xml"),
    ],
)
def test_an_app_follows_six_months_of_its_source(
    shared_data, translator_with, tmp_path, folder, english, french
):
    later = shared_data / "apps" / folder
    output = tmp_path / (later / french).name
    shutil.copyfile(later / "earlier" / french, output)
    theirs, old, new = texts(output), texts(later / "earlier" / english), texts(later / english)
    translator = translator_with()
    for source in later / "earlier" / english, later / english:
        translator.translate_document(source, output)
    written, lost = texts(output), saved(output)
    assert written.keys() >= new.keys()
    for id, text in theirs.items():
        if text and old.get(id) == new.get(id):
            assert written[id] == text
        elif text:
            assert id in lost or text in written.values()


def test_a_guide_keeps_all_but_the_paragraph_that_changed(shared_data, translator_with, tmp_path):
    guide = shared_data / "apps" / "markdown" / "opensource-guide"
    source, output = tmp_path / "en.md", tmp_path / "fr.md"
    for path in source, output:
        shutil.copyfile(guide / path.stem / "finding-users.md", path)
    translator = translator_with()
    translator.translate_document(source, output)
    before = output.read_text("utf-8")
    source.write_text(
        source.read_text("utf-8").replace("## Keep at it", "## Keep at it now"), "utf-8"
    )
    translator.translate_document(source, output)
    [heading] = saved(output).values()
    assert output.read_text("utf-8") == before.replace(f"## {heading}", "## KEEP AT IT NOW!")


def append_to(path, text, words):
    """Add words to the paragraph or the cell that starts with this text."""
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, content.replace(f">{text}<".encode(), f">{text} {words}<".encode()))


def convert(path, kind):
    """What LibreOffice saves for it."""
    folder = path.parent / "converted"
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    words = "soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, path
    subprocess.run(words, check=True, capture_output=True)
    return folder / f"{path.stem}.{kind}"


@pytest.mark.parametrize("is_resaved", [False, True])
@pytest.mark.parametrize("name", OFFICE)
def test_an_edited_office_file_is_updated(shared_data, translator_with, tmp_path, name, is_resaved):
    if is_resaved and not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    kind = name.partition("/")[0]
    source, output, translator = tmp_path / f"en.{kind}", tmp_path / f"fr.{kind}", translator_with()
    shutil.copyfile(shared_data / "documents" / name, source)
    translator.translate_document(source, output)
    with zipfile.ZipFile(source) as archive:
        xml = b"".join(archive.read(each) for each in archive.namelist() if each.endswith(".xml"))
    plain = (text for text in texts(source).values() if re.fullmatch(r"[A-Z][a-z]+ [\w .,]+", text))
    kept, *_, displaced, changed = (t for t in plain if xml.count(f">{t}<".encode()) == 1)
    for text in kept, displaced:
        append_to(output, text.upper(), "relu")
    if is_resaved:
        convert(output, kind).replace(output)
    translator.translate_document(source, output)
    for text in displaced, changed:
        append_to(source, text, "again")
    translator.translate_document(source, output)
    wanted = {f"{kept.upper()} relu", f"{displaced.upper()} AGAIN", f"{changed.upper()} AGAIN"}
    assert wanted <= {*texts(output).values()}
    assert f"{displaced.upper()} relu" in saved(output).values()
    if is_resaved:
        assert wanted <= {*texts(convert(output, kind)).values()}
