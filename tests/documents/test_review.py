from lxml import html

from raytm.documents.review import write_review
from raytm.segments.results import Flag, Term, Translation

FEVER = Term("fever", ["fièvre"], 2, 7, "exact", "fièvre", 4, 10)
RESULTS = [
    ("A fever <script>", Translation("Une fièvre <script>", [FEVER])),
    ("Long", Translation("Très long", flags=[Flag("addition", "is long")])),
    ("5 mg", Translation("6 mg", flags=[Flag("number", "has 6 <for> 5")])),
]


def test_faults_come_first_terms_are_marked_and_text_stays_text(tmp_path):
    write_review(tmp_path / "a.html", {"a.txt": dict(zip("abc", RESULTS, strict=True))}, "en", "fr")
    page = html.fromstring((tmp_path / "a.html").read_bytes())
    rows = page.xpath("//tbody/tr")
    assert [row[1].text_content() for row in rows] == ["5 mg", "Long", "A fever <script>"]
    assert rows[0][3].text_content().strip() == "number has 6 <for> 5"
    assert rows[2].xpath(".//mark/text()") == ["fever", "fièvre"]
    assert page.xpath("//nav/button/@value") == ["", "flagged", "addition", "number"]
    assert len(page.xpath("//script")) == 1 and not page.xpath("//*[@src or @href]")
