import pytest

from raytm.formats.rows import BilingualFile
from raytm.formats.xliff import xliff_rows

ONE = """<xliff version="1.2"><file source-language="en" target-language="fr"><body>
<trans-unit id="1"><source>Open</source><target {}>{}</target></trans-unit></body></file></xliff>"""
TWO = """<xliff version="2.0" srcLang="en" trgLang="fr"><file id="f"><unit id="1">
<segment {}><source>Open</source><target>{}</target></segment></unit></file></xliff>"""


@pytest.mark.parametrize(
    ("document", "marks", "target", "is_read"),
    [
        (ONE, 'state="new"', "Open", False),
        (ONE, 'state="new"', "Ouvrir", True),
        (ONE, 'state="needs-review-translation"', "Ouvrir", False),
        (ONE, 'state="final"', "Open", True),
        (TWO, 'state="initial"', "Open", False),
        (TWO, 'state="translated" subState="raytm:needs-review"', "Ouvrir", False),
        (TWO, 'state="reviewed" subState="raytm:needs-review"', "Ouvrir", True),
    ],
)
def test_a_target_that_nobody_finished_is_left_out(tmp_path, document, marks, target, is_read):
    (tmp_path / "a.xlf").write_text(document.format(marks, target))
    (row,) = xliff_rows(BilingualFile(tmp_path / "a.xlf", "en", "fr"))
    assert row.target == (target if is_read else "")
