"""The review page, as a reviewer uses it in a browser."""

import re
from dataclasses import replace

import pytest
from fastexcel import read_excel
from playwright.sync_api import expect

import raytm
from raytm.documents.review import write_review
from raytm.documents.review_page.rows import row_of
from raytm.memory.memory import Memory
from raytm.segments.results import Translation

HOSTILE = '</script>---><!--<img src="x" onerror="document.title=1">'
TERMS = {"tab": "onglet", "fever": "fièvre"}


def reviewed(path, pairs, target="fr", glossary=TERMS):
    """The address of the page for these pairs, with the flags that `raytm check` gives them."""
    checked = raytm.check(*map(list, zip(*pairs, strict=True)), "en", target, glossary)
    write_review(
        path, {"a": {f"u{each.line}": (each.source, each) for each in checked}}, "en", target
    )
    return path.as_uri()


def ids(page):
    return page.locator(".segments tbody td:first-child")


@pytest.mark.parametrize(
    ("source", "target", "quoted"),
    [
        ("Take 5 mg.", "Prenez 50 mg.", {"5 mg": "source", "50 mg": "target"}),
        ("Take 5 of 15.", "Prenez 15.", {"5": "source"}),
        ("Room 5.", "Salle 5 et 6.", {"6": "target"}),
        ("Take 5 mg.", "Prenez 5 g.", {"5 mg": "source", "5 g": "target"}),
        ("Do not drive.", "Conduisez.", {"not": "source"}),
        ("Open a tab.", "Ouvrez une page.", {"tab": "source", "onglet": "target"}),
        ("Hello {name}.", "Bonjour.", {"{name}": "both"}),
        ("Hello.", "Bonjour {nom}.", {"{nom}": "target"}),
        ("It is good.", "Il est bon bon bon bon.", {"bon": "target"}),
    ],
)
def test_a_note_says_which_side_each_quotation_is_from(source, target, quoted):
    [checked] = raytm.check([source], [target], "en", "fr", TERMS)
    parts = row_of("1", source, checked)["flags"][0]["parts"]
    assert dict(part for part in parts if isinstance(part, tuple)) == quoted


def test_rows_are_marked_filtered_searched_and_exported(page, barriers, tmp_path):
    pairs = [
        ("😀 Open a tab.", "😀 Ouvrez un onglet."),
        ("Close the tab.", "Fermez la page."),
        ("Take 5 mg of 15.", "Prenez 50 mg de 15."),
        ("This is not a tablet.", "Ce n’est pas un comprimé."),
        ("=SUM(A1)", "=SUM(A1)"),
        ("007", "007"),
        (HOSTILE, HOSTILE),
    ]
    page.goto(reviewed(tmp_path / "a.html", pairs))
    expect(ids(page)).to_have_text(["u2", "u3", "u1", "u4", "u5", "u6", "u7"])
    expect(page.locator(".source").last).to_have_text(HOSTILE)
    expect(page.locator(".segments mark.exact")).to_have_text(["tab", "onglet"])
    expect(page.locator(".segments mark.fault")).to_have_text(["5 mg", "50 mg"])
    expect(page.locator(".flag").last).to_contain_text(
        "Fault · Number changed: the source has 5 mg, and the translation has 50 mg"
    )
    for words in "N'est pas", "comprime":
        page.get_by_label("Search").fill(words)
        expect(page.locator("#count")).to_contain_text(f"1 segment in view (search: {words})")
        expect(ids(page)).to_have_text(["u4"])

    page.get_by_text("1 term, 1 with a miss").click()
    page.get_by_label("tab: 1 missed").click()
    expect(ids(page)).to_have_text(["u2"])
    assert barriers(page) == []
    page.reload()
    expect(ids(page)).to_have_text(["u2"])

    page.get_by_text("Clear the filters").click()
    page.get_by_label("Show").select_option("clean")
    with page.expect_download() as saving:
        page.get_by_text("Export the rows in view").click()
    sheet = read_excel(saving.value.path().read_bytes()).load_sheet(0).to_polars()
    assert sheet["fr"].to_list() == [pairs[at][1] for at in (0, 3, 4, 5, 6)]


def test_work_outlasts_a_reload_and_comes_back_as_a_memory(page, command_in_process, tmp_path):
    source, output, review = (tmp_path / name for name in ("en.html", "fr.html", "review.html"))
    source.write_text(
        '<p>Open <b>the door</b> and <a href="x">go</a>.<p>Run <code>ls</code> now,<br>please.'
        "<p>Stop<p>Stop"
    )
    arguments = ["document", "copy", source, "-o", output, "--from", "en", "--to", "fr"]
    command_in_process(*arguments, "--review", review)
    page.goto(f"{review.as_uri()}#sort=document")
    expect(page.locator(".source").first).to_have_text("Open <g1>the door</g1> and <g2>go</g2>.")

    def correct(text, key):
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(text)
        page.keyboard.press(key)

    page.keyboard.press("e")
    correct("<g2>Partez</g2> par la porte.", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("needs <g1> </g1>")
    correct("<g2>Partez</g2> par <g1>la porte</g1> & 1 < 2.", "Enter")
    page.keyboard.press("Enter")
    correct('Merci de<br id="2"/>lancer {x1}.', "Escape")
    page.keyboard.type("ja")
    page.keyboard.press("e")
    correct("Arrêt", "End")
    page.reload()
    expect(page.locator(".status")).to_have_text(["Approved", "Edited", "Approved", "Edited"])
    with page.expect_download() as saving:
        page.get_by_text("Save my work").click()
    saving.value.save_as(tmp_path / "reviewed.tmx")
    assert command_in_process(*arguments, "--memory", tmp_path / "reviewed.tmx").returncode == 0
    assert output.read_text("utf-8") == (
        '<p><a href="x">Partez</a> par <b>la porte</b> &amp; 1 &lt; 2.'
        "<p>Merci de<br>lancer <code>ls</code>.<p>Stop<p>Arrêt"
    )


def test_arabic_runs_from_the_right_and_fits_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(reviewed(tmp_path / "a.html", [("%s took 5 days", "%s استغرق 50 يومًا")], "ar", {}))
    expect(page.locator(".target")).to_have_css("direction", "rtl")
    code, number = (page.locator(f".target {name}").bounding_box() for name in ("code", "mark"))
    assert code["x"] > number["x"]
    ours, theirs = (each.bounding_box() for each in page.locator(".flag bdi").all())
    assert (ours["y"] + 10, ours["x"]) < (theirs["y"], 0) or ours["x"] < theirs["x"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_every_row_in_view_is_printed_in_its_order_without_the_controls(page, tmp_path):
    units = {f"u{at}": ("One", Translation("Un", confidence=1 - at / 100)) for at in range(60)}
    write_review(tmp_path / "a.html", {"a": units, "b": units}, "en", "fr")
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_label("File").select_option("b")
    page.get_by_label("Order").select_option("confidence")
    expect(ids(page)).to_have_count(50)
    page.emulate_media(media="print")
    printed = page.evaluate("dispatchEvent(new Event('beforeprint')), document.body.innerText")
    assert re.findall(r"\bu(\d+)", printed) == [str(at) for at in reversed(range(60))]
    assert "Translation (fr)" in printed and "Approve" not in printed


def test_a_near_match_shows_its_score_and_the_words_that_differ(page, barriers, tmp_path):
    memory = [
        ("Open the left valve first.", "Ouvrez."),
        ("Wait for 5 days.", "Attendez 5 jours."),
    ]
    sources = ["Hello.", "Stop now. Close the <b>left</b> valve first.", "Wait for 7 days."]
    targets = ["Salut.", "Arrêtez. Fermez d’abord la vanne <b>gauche</b>.", "Attendez 7 jours."]
    checked = raytm.check(sources, targets, "en", "fr", memory=Memory(memory))
    checked[1].matches[0] = replace(checked[1].matches[0], target=HOSTILE)
    units = {f"u{each.line}": (each.source, each) for each in checked}
    write_review(path := tmp_path / "a.html", {"a": units}, "en", "fr")
    page.goto(path.as_uri())
    page.get_by_label("Show").select_option("near")
    page.get_by_label("Order").select_option("match")
    expect(ids(page)).to_have_text(["u3", "u2"])
    expect(page.locator(".near b")).to_have_text(["99% match", "80% match"])
    expect(page.locator(".near del")).to_have_text(["5", "Open"])
    expect(page.locator(".near ins")).to_have_text(["7", "Close"])
    expect(page.locator(".near p").last).to_have_text(HOSTILE)
    assert barriers(page) == []
    with page.expect_download() as saving:
        page.get_by_text("Export the rows in view").click()
    sheet = read_excel(saving.value.path().read_bytes()).load_sheet(0).to_polars()
    assert sheet["near match"][0] == "99%, unused: Wait for 5 days. → Attendez 5 jours."
