"""Translated files in the programs that read them."""

import io
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from lxml import etree, html

from raytm import Translator

pytestmark = pytest.mark.slow

MDX = """\
import {Chart} from './chart.js'
export const price = {
  amount: 4,

  note: 'not prose',
}

{/* check *this* */}

## Before you start

It costs {price.amount * 2} euros, or <Badge tone={1 > 0 ? "a" : "b"}>nothing at all</Badge>.

<Steps>
  <Step title="First step">
    Open the box.

    - Keep it dry.
  </Step>
</Steps>

:::tip[A good idea]
Read the [first part](#before-you-start).
:::
"""
COMPILE = """
import {compile} from '@mdx-js/mdx'
import directive from 'remark-directive'
import {readFileSync} from 'node:fs'
console.log(String(await compile(readFileSync(0), {remarkPlugins: [directive]})))
"""
MKDOCS = """\
site_name: Site
theme: {name: material, font: false}
plugins: []
validation: {anchors: warn}
markdown_extensions: [abbr, admonition, attr_list, def_list, footnotes, md_in_html,
  pymdownx.blocks.caption, pymdownx.details, pymdownx.keys, pymdownx.mark, pymdownx.superfences,
  pymdownx.tabbed: {alternate_style: true}]
"""
PAGE = """\
# User guide

Go to [the questions](#questions-answers), or to [the filter](care.md#cleaning-the-filter).

!!! warning "Keep it cold"

    Store the vaccine in the refrigerator.

    ??? tip "More advice"
        Ask your doctor.

=== "First day"

    ```sh
    take --two tablets
    ```

=== "Second day"

    Press ++ctrl+c++ and ==wait here==[^wait].

## Questions & answers

Some term
:   Its first sense.

    More about that.

<div class="grid" markdown>
[Start now](care.md){ .md-button }
</div>

/// caption
A fine picture
///

[^wait]: A short note.

    It goes on.
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def foreign(text):
    """Other words than the source's, of which none is a word of English."""
    return re.sub(r"\{\w+\}|([A-Za-z]+)", lambda w: f"ж{len(w[1])}é" if w[1] else w[0], text)


@pytest.fixture
def consumers():
    if not (folder := os.environ.get("CONSUMERS")):
        pytest.skip("CONSUMERS does not name the folder that `make test-long` installs them in")
    return Path(folder)


@pytest.mark.parametrize("ending", ["", " < {a b} *"])
def test_mdx_compiles_to_the_same_code(consumers, translated, ending):
    def compiled(page):
        return run("node", "--input-type=module", "-e", COMPILE, input=page, cwd=consumers / "node")

    code = compiled(translated("a.mdx", MDX, change=lambda text: foreign(text) + ending))
    kept = "price.amount * 2", "'not prose'", '1 > 0 ? "a" : "b"', 'id: "before-you-start"'
    assert [each for each in kept if each not in code] == []
    assert not re.search("costs|nothing|First|Open|dry|idea", code)
    assert re.findall(r"_jsxs?\(([\w.]+)", code.replace('_jsx("a"', "")) == re.findall(
        r"_jsxs?\(([\w.]+)", compiled(MDX)
    )


def test_mkdocs_builds_the_same_site(consumers, translator_with, tmp_path):
    def built(site):
        (site / "mkdocs.yml").write_text(MKDOCS)
        run(consumers / "mkdocs" / "bin" / "mkdocs", "build", "--strict", cwd=site)
        return html.parse(site / "site" / "index.html").find(".//article")

    def outline(article):
        return [(e.tag, e.get("class")) for e in article.iter() if e.tag != "a" or e.get("href")]

    ours, theirs = tmp_path / "en", tmp_path / "fr"
    for site in ours, theirs:
        (site / "docs").mkdir(parents=True)
    for name, page in ("index.md", PAGE), ("care.md", "# Care\n\n## Cleaning the filter\n"):
        (ours / "docs" / name).write_text(page)
        translator_with(foreign).translate_document(ours / "docs" / name, theirs / "docs" / name)
    article = built(theirs)
    assert outline(article) == outline(built(ours))
    assert re.findall("[A-Za-z]+", article.text_content()) == [
        "take",
        "two",
        "tablets",
        "Ctrl",
        "C",
    ]


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    """LibreOffice opens a file, and saves it in another format."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(name, content, suffix):
        folder = tmp_path_factory.mktemp("converted")
        (path := folder / name).write_bytes(content)
        run("soffice", profile, "--headless", "--convert-to", suffix, "--outdir", folder, path)
        return path.with_suffix(f".{suffix}").read_bytes()

    return convert


FORMULAS = [
    'COUNTIF(A2:A4,"Late*")',
    'COUNTIF(A2:A4,"<>Late payment")',
    'SEARCH("paid",A4)',
    'INDIRECT(D2&"!A1")',
    "VLOOKUP(D3,A2:C4,3,0)",
    "LEN(B2&B3)",
    "SUMPRODUCT((LEFT(states,1)=LEFT(A2,1))*C2:C4)",
    "SUM(C:C)+COUNTA(B:B)",
]


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_spreadsheet_is_calculated_to_the_same_results(convert, translated, suffix):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet("Bills")
        book.add_worksheet("North").write("A1", 42)
        book.define_name("states", "=Bills!$A$2:$A$4")
        sheet.write_column("A1", ["State", "Late payment", "Late delivery", "Now paid"])
        sheet.write_column("B1", ["Note", "first note", "second note", "third note"])
        sheet.write_column("C2", [1, 20, 300])
        sheet.write_column("D2", ["North", "late delivery"])
        for row, formula in enumerate(FORMULAS):
            sheet.write_formula(row, 4, formula, None, "")
    source = (
        content.getvalue() if suffix == "xlsx" else convert("a.xlsx", content.getvalue(), "ods")
    )
    written = translated(f"a.{suffix}", source, change=foreign)
    assert sorted(translated.sources) == ["Note", "State", "third note"]
    if suffix == "ods":
        # Without its last results, it has to be calculated.
        with (
            zipfile.ZipFile(io.BytesIO(written)) as old,
            zipfile.ZipFile(new := io.BytesIO(), "w") as bare,
        ):
            for name in old.namelist():
                last = rb'(table:formula="[^"]*")[^>]*><text:p>[^<]*</text:p>'
                bare.writestr(name, re.sub(last, rb"\1>", old.read(name)))
        written = new.getvalue()
    rows = convert(f"a.{suffix}", written, "csv").decode(errors="replace").splitlines()
    assert [row.split(",")[4] for row in rows] == ["2", "2", "5", "42", "20", "21", "21", "325"]


TEXT = b"""<html lang="en"><meta charset="utf-8"><h1>A title</h1>
<p>Take <b>two <i>red</i> tablets</b> with <a href="#x">some water</a>.</p>
<table><tr><td>First cell</td><td>Second cell</td></tr></table></html>"""


@pytest.mark.parametrize("suffix", ["odt", "docx"])
def test_a_text_in_arabic_is_shown_from_the_right(convert, translated, suffix):
    source = convert("a.html", TEXT, "odt")
    source = source if suffix == "odt" else convert("a.odt", source, "docx")
    written = translated(
        f"a.{suffix}", source, change=lambda text: re.sub(r"\w+", "كلمة", text), target="ar"
    )
    shown = convert(f"a.{suffix}", written, "html")
    body = etree.HTML(shown).find("body")
    assert not re.search("[a-z]", "".join(body.itertext()))
    assert body.find(".//b") is not None and body.find(".//a[@href]") is not None
    for paragraph in body.iter("p", "h1"):
        assert paragraph.xpath("ancestor-or-self::*/@dir")[-1] == "rtl"
        assert paragraph.get("align", "right") == "right"


@pytest.mark.parametrize(
    ("name", "suffix"),
    [
        ("docx/okapi-text-reference.docx", "odt"),
        ("pptx/docling-features.pptx", "odp"),
        ("xlsx/poi-budget-tables.xlsx", "ods"),
    ],
)
def test_libreoffices_own_files_are_copied_translated_and_sent_out(
    convert, shared_data, translated, translator_with, read_units, tmp_path, name, suffix
):
    def words(path):
        return [unit.source.text for unit in read_units(path, ("en", "fr"))]

    path, source = shared_data / "documents" / name, tmp_path / f"a.{suffix}"
    content = convert(path.name, path.read_bytes(), suffix)
    assert translated(source.name, content, Translator("copy", source="en", target="fr")) == content
    translator = translator_with(lambda text: re.sub(r"\b[A-Za-z]{5}\b", "zzz", text))
    written = translated(source.name, content, translator)
    (saved := tmp_path / f"saved.{suffix}").write_bytes(convert("b.document", written, suffix))
    direct = words(tmp_path / f"new-a.{suffix}")
    assert words(saved) == direct != words(source)

    translator.translate_document(source, sent := tmp_path / "a.xlf")
    sent.write_bytes(sent.read_bytes().replace(b"zzz", b"qqq"))
    translator_with(str, memory=sent).translate_document(source, back := tmp_path / f"c.{suffix}")
    assert words(back) == [text.replace("zzz", "qqq") for text in direct]
