"""The page, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

HOSTILE = '<img src="x" onerror="document.title=1">'


@pytest.fixture
def page(start, tmp_path):
    """The page of a server with keys, at a phone's width. It may ask nothing of anyone else."""
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    (tmp_path / "keys").write_text("sesame\n")
    (tmp_path / "terms.csv").write_text("cough,toux\nfever,pyrexie\n")
    server = start(key_file=tmp_path / "keys", glossary=[str(tmp_path / "terms.csv")])
    expect.set_options(timeout=60_000)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=["--disable-quic"])
        page, urls, errors = browser.new_page(viewport={"width": 340, "height": 700}), [], []
        page.on("request", lambda request: urls.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.url, timeout=120_000)
        yield page
    assert ([url for url in urls if server.url not in url], errors) == ([], [])


def test_a_term_is_fixed_by_keyboard_and_a_document_is_saved(page, tmp_path):
    page.get_by_label("Key").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.insert_text(f"fever and cough {HOSTILE}")
    translation = page.locator("#translation")
    expect(translation.locator("p")).to_have_text(f"fièvre et toux {HOSTILE}")
    expect(translation.locator(".exact")).to_have_text("toux")
    expect(translation.locator(".fault")).to_contain_text("pyrexie")

    translation.locator(".missed").press("Enter")
    page.keyboard.insert_text("fièvre")
    page.keyboard.press("Enter")
    expect(translation.locator(".exact")).to_have_text(["fièvre", "toux"])
    page.reload()
    expect(page.locator("#terms")).to_contain_text("fever → fièvre")

    (tmp_path / "leaflet.txt").write_text("A fever.\n")
    page.locator("#file").set_input_files(tmp_path / "leaflet.txt")
    expect(translation.locator(".exact")).to_have_text("fièvre")
    with page.expect_download() as saving:
        page.get_by_text("Save leaflet.fr.txt").press("Enter")
    assert saving.value.path().read_text("utf-8") == "A fièvre.\n"

    page.get_by_text("The API").press("Enter")
    expect(page.locator("#routes")).to_contain_text("target_lang (string, required)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.title() == "raytm"
