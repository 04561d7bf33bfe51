from datetime import UTC, datetime

from raytm.formats.bilingual import read_rows
from raytm.formats.rows import BilingualFile

POLISH = r"""msgid ""
msgstr "Language: pl_PL\nPO-Revision-Date: 2024-03-01 10:00+0000\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"

#, fuzzy
#~ msgid "old"
#~ msgstr "stary"

msgctxt "disk"
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d plik"
msgstr[1] "%d pliki"
msgstr[2] "%d plików"
"""


def test_each_plural_form_is_a_row_that_knows_its_numbers_and_its_file(tmp_path):
    (tmp_path / "a.po").write_text(POLISH, encoding="utf-8")
    rows = list(read_rows(BilingualFile(tmp_path / "a.po", "en", "pl", whole=True)))
    assert [(row.id, row.source, row.target, row.numbers[:2]) for row in rows] == [
        ("disk|%d file[0]", "%d file", "%d plik", (1,)),
        ("disk|%d file[1]", "%d files", "%d pliki", (2, 3)),
        ("disk|%d file[2]", "%d files", "%d plików", (0, 5)),
    ]
    date = datetime(2024, 3, 1, 10, tzinfo=UTC)
    assert {(row.context, row.locales[1], row.date) for row in rows} == {("disk", "pl_PL", date)}
