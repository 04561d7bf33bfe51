"""The report, in headless Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

import raytm

HOSTILE = '</script><img src=x onerror="document.title=1"> {{ 7*7 }} &amp;'


@pytest.fixture
def visit(browser):
    """Open a report. The test fails if it loads anything else, or logs an error."""
    page, events = browser.new_page(offline=True), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)

    def go(path):
        page.goto(path.as_uri())
        events.remove(path.as_uri())
        return page

    yield go
    page.close()
    assert events == []


def report_of(run):
    return run / json.loads((run / "run.json").read_text())["report"]


def column(page, index):
    return page.locator(f"#table tbody:visible tr:first-child td:nth-child({index})")


def test_it_shows_the_runs_own_figures(visit, trained):
    page, record = visit(report_of(trained)), json.loads((trained / "run.json").read_text())
    scores = json.loads((trained / record["scores"]).read_text())["scores"]
    shown = page.locator("#scores tbody td:nth-child(3)").all_inner_texts()
    assert shown == [f"{row['bleu']:.1f}" for row in scores]
    manifest = json.loads((trained / record["data"] / "manifest.json").read_text())
    counts = manifest["corpora"]["synthetic"]
    expect(page.locator("#data tbody")).to_contain_text(f"{counts['grounded']:,}")
    assert page.locator("#data summary").count() == len(counts["rejected"])
    assert page.locator("#training polyline").count() == 2
    tested = [int(text) for text in column(page, 4).all_inner_texts()]
    rates = [float(t.strip("%–") or 0) / 100 for t in column(page, 5).all_inner_texts()]
    assert sum(tested) == scores[0]["terms_total"]
    hits = sum(round(count * rate) for count, rate in zip(tested, rates, strict=True))
    assert hits == scores[0]["terms_found_inflected"]


def test_terms_can_be_searched_sorted_and_opened(visit, trained):
    page = visit(report_of(trained))
    for reverse in False, True:
        page.get_by_role("button", name="training examples").click()
        counts = [int(text.replace(",", "")) for text in column(page, 3).all_inner_texts()]
        assert counts == sorted(counts, reverse=reverse)
    page.fill("#search", "CEPHALEE")
    assert column(page, 1).all_inner_texts() == ["headache"]
    page.locator("#table tbody:visible summary").first.click()
    assert page.locator("mark:visible").all_inner_texts()[0] == "headache"


def test_it_opens_with_a_summary_leads_to_flagged_lines_and_prints_whole(visit, barriers, trained):
    page = visit(report_of(trained))
    expect(page.locator("main > section").first).to_contain_text("reached training.max_steps")
    page.locator("#scores td a").first.click()
    expect(page.locator("#scores details[open] dl").first).to_contain_text("fault")
    assert barriers(page) == []
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    edges = "[...document.querySelectorAll('table')].map((t) => t.getBoundingClientRect().right)"
    assert max(page.evaluate(edges)) <= 700


@pytest.mark.parametrize("width", [360, 1280])
def test_nothing_is_wider_than_the_window(visit, trained, width):
    page = visit(report_of(trained))
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_retraining_leads_with_the_verdict_and_text_stays_text(
    visit, training_in_process, write_recipe, tmp_path
):
    from raytm.pipeline.recipe_file import load_recipe
    from raytm.pipeline.retrain import retrain

    recipe = write_recipe(
        tmp_path,
        glossary=["terms.tsv"],
        filters={"mend": False},
        test=[{"name": "few", "path": "few.tsv"}],
        training={"max_steps": 2, "workers": 1},
        evaluation={"terms": ["off"], "beam": 1},
        release={"max_bleu_drop": -101, "terms": "off"},
    )
    (tmp_path / "terms.tsv").write_text("fever\tfièvre\n", encoding="utf-8")
    (tmp_path / "few.tsv").write_text(f"fever {HOSTILE}\t{HOSTILE} fièvre\n", encoding="utf-8")
    with (tmp_path / "corpus.tsv").open("a", encoding="utf-8") as corpus:
        corpus.write(f"{HOSTILE}\tx\n")
    first = raytm.run(recipe).report
    page = visit(first)
    assert page.locator("#data dd, #terms dd", has_text=HOSTILE).count() == 3
    assert page.locator("#filters dd", has_text=HOSTILE).count() > 0
    assert (page.locator("#gate, img").count(), page.title()) == (0, "run, version 1 · raytm")

    (tmp_path / "terms.tsv").write_text("fever\tfièvre\nrash\t<b>x</b>\n", encoding="utf-8")
    rejected = retrain(load_recipe(recipe, {})).version
    page = visit(tmp_path / "run" / rejected.report)
    lead = page.locator("main > section").first
    expect(lead).to_contain_text("The gate rejected version 2")
    expect(lead).to_contain_text(re.compile(r"1 added[\s\S]*rash<b>x</b>"))
    assert report_of(tmp_path / "run") == first


def test_each_filter_is_plotted_with_the_pairs_nearest_to_its_threshold(visit, trained):
    figure = visit(report_of(trained)).locator("#filters figure", has_text="too_long")
    expect(figure.locator("figcaption")).to_contain_text("0.0% over 200")
    assert figure.locator("polyline.passing").bounding_box()["height"] > 0
    figure.locator("summary").click()
    expect(figure.locator("dt").first).to_contain_text("passes at")
