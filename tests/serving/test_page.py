"""The server's page, in headless Chromium."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

HOSTILE = '<img src="x" onerror="document.title=1">'


def sign_in(page, key):
    page.get_by_label("Key").fill(key)
    page.keyboard.press("Enter")


def add_term(page, source, target):
    page.get_by_label("Source term").fill(source)
    page.get_by_label("Target term").fill(target)
    page.keyboard.press("Enter")


def choose_file(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("[type=file]").set_input_files(file)


def correct(page, text):
    page.locator(".target").first.click()
    page.locator(".target textarea").fill(text)
    page.keyboard.press("Enter")


def downloaded(page):
    with page.expect_download() as saving:
        page.get_by_text("Download the translation").click()
    return saving.value.suggested_filename, saving.value.path().read_text("utf-8")


def sources(page):
    return page.locator("#terms td:first-child")


def test_a_term_is_fixed_and_a_document_is_corrected_on_a_phone(page, start, barriers, tmp_path):
    (tmp_path / "terms.csv").write_text("cough,toux\nfever,pyrexie\n")
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(start(glossary=[str(tmp_path / "terms.csv")]).url)
    page.locator("#text").fill(f"fever and cough {HOSTILE}")
    translation = page.locator("#translation")
    expect(translation.locator(".line")).to_have_text(f"fièvre et toux {HOSTILE}")
    expect(translation.locator(".flag").first).to_contain_text("pyrexie")
    page.get_by_text("Change the term").press("Enter")
    page.keyboard.insert_text("fièvre")
    page.keyboard.press("Enter")
    expect(translation.locator(".exact")).to_have_text(["fièvre", "toux"])
    page.get_by_text("Copy").click()
    expect(page.get_by_text("Copied.")).to_be_visible()

    choose_file(page, "scan.pdf", b"%PDF")
    expect(page.get_by_role("alert")).to_contain_text("convert it to DOCX")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert barriers(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 340

    choose_file(page, "leaflet.txt", b"A fever of 39.\n")
    correct(page, "Une fièvre de 93.")
    expect(page.locator(".segments mark.fault")).to_have_text(["39", "93"])
    correct(page, "Une fièvre de 39.")
    expect(page.locator(".segments .flag")).to_have_count(0)
    page.reload()
    assert downloaded(page) == ("leaflet.fr.txt", "Une fièvre de 39.\n")

    page.get_by_role("link", name="Translate").click()
    expect(page.locator("#text")).to_have_value(f"fever and cough {HOSTILE}")
    page.locator("#text").press_sequentially(" ")
    expect(page.get_by_role("link", name="leaflet.txt")).to_be_visible()
    page.get_by_role("link", name="API").click()
    expect(page.locator("#routes")).to_contain_text("target_lang (string, required)")
    assert page.title() == "raytm"


def test_two_keys_in_one_browser_each_have_their_own_terms(page, start, barriers, tmp_path):
    (tmp_path / "keys").write_text("first\nsecond\n")
    server = start(key_file=tmp_path / "keys")
    old = {"name": "Renamed", "source_lang": "en", "target_lang": "fr", "entries": "ache\tmal"}
    id = server.post("/v2/glossaries?key=second", json=old).json()["glossary_id"]
    page.goto(f"{server.url}#view=terms")
    # As the page of f01b833 left it.
    page.evaluate("(id) => localStorage.setItem('glossary en:fr', id)", id)
    expect(page.get_by_label("Key")).to_be_focused()
    expect(page.get_by_role("alert")).to_have_count(0)
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("does not know that key")
    sign_in(page, "first")
    choose_file(page, "terms.csv", "fever,fièvre\ncough,\n".encode("cp1252"))
    page.get_by_label("Encoding").select_option("cp1252")
    page.get_by_text("Import again").click()
    expect(page.get_by_role("listitem")).to_have_text(
        "line 2, cough: It has no target. It is left out."
    )
    add_term(page, "fever", "pyrexie")
    page.get_by_text("Keep both").click()
    expect(sources(page)).to_have_text(["fever", "fever"])
    assert barriers(page) == []
    page.get_by_label("Source term").fill("half typed")
    for key, terms, typed in ("second", ["ache"], ""), ("first", ["fever", "fever"], "half typed"):
        page.get_by_text("Sign out").click()
        sign_in(page, key)
        expect(sources(page)).to_have_text(terms)
        expect(page.get_by_label("Source term")).to_have_value(typed)


def test_edits_that_wait_for_the_network_each_change_their_own_entry(page, start, engines):
    server, held = start(engines=[*engines.values()]), []

    def terms(pair):
        return [row["source"] for row in server.get(f"/api/terms?pair={pair}").json()["rows"]]

    for pair, source in ("en:fr", "one"), ("en:fr", "two"), ("en:de", "three"):
        server.post("/api/terms", json={"pair": pair, "new": {"source": source, "target": "x"}})
    page.goto(f"{server.url}#view=terms")
    page.route("**/api/terms", lambda route: held.append(route))
    page.get_by_label("Remove one").click()
    page.get_by_label("Remove two").click()
    add_term(page, "fever", "fièvre")
    page.get_by_text("Add the term").dblclick()
    page.get_by_label("Source term").fill("next")
    page.get_by_label("Language pair").select_option("en:de")
    expect(sources(page)).to_have_text(["three"])
    assert len(held) == 5
    for route in reversed(held):
        with page.expect_response(lambda answer, sent=route.request: answer.request == sent):
            route.continue_()
    assert (terms("en:fr"), terms("en:de")) == (["fever"], ["three"])
    page.get_by_label("Language pair").select_option("en:fr")
    expect(page.get_by_label("Source term")).to_have_value("next")


@pytest.mark.slow
def test_a_correction_does_not_undo_a_colleagues(page, start):
    server = start()
    path = server.document("a.txt", "A fever.")
    page.goto(f"{server.url}#document={path.rpartition('/')[2]}")
    expect(page.locator(".target")).to_have_text("A fièvre.")
    theirs = {"unit": "line 1", "text": "La fièvre.", "status": "edited", "replaces": "A fièvre."}
    server.post(f"{path}/corrections", json=theirs)
    correct(page, "Une fièvre.")
    expect(page.locator(".notes")).to_contain_text(re.compile("Someone else.*Before: La fièvre"))
    page.get_by_text("Download the translation").click()
    expect(page.locator(".problem")).to_contain_text("does not have your text for line 1")
    page.get_by_role("button", name="Approve").click()
    assert downloaded(page)[1] == "Une fièvre."
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".target")).to_have_text("A fièvre.")
    server.post(
        "/api/terms", json={"pair": "en:fr", "new": {"source": "fever", "target": "fièvre"}}
    )
    page.get_by_text("Translate again").click()
    expect(page.locator(".target .exact")).to_have_text("fièvre")


@pytest.mark.slow
def test_what_was_typed_outlasts_a_server_without_a_state(page, start, tmp_path):
    server = start(state=tmp_path / "first", is_temporary=True)
    page.goto(server.url)
    page.locator("#text").fill("No cough.\n\nA fever.")
    add_term(page, "fever", "fièvre")
    expect(page.locator("#translation .exact")).to_have_text("fièvre")
    choose_file(page, "a.txt", b"No cough.")
    correct(page, "Pas de toux.")
    expect(page.locator("#saving")).to_contain_text("All corrections are on the server")
    start.stop()
    expect(page.get_by_text("The server does not answer")).to_be_visible()
    correct(page, "Aucune toux.")

    start(state=tmp_path / "second", is_temporary=True, port=int(server.url.rpartition(":")[2]))
    expect(page.locator("main")).to_contain_text("You had typed: Aucune toux.")
    page.get_by_text("Restore them").click()
    page.get_by_role("link", name="Translate").click()
    expect(page.locator("#translation .line").first).to_have_text("Pas de toux.")
    expect(page.locator("#translation .exact")).to_have_text("fièvre")


@pytest.mark.slow
def test_a_document_and_a_correction_outlast_a_killed_server(page, tmp_path, eventually):
    gate, started = tmp_path / "gate", tmp_path / "started"
    (script := tmp_path / "engine.sh").write_text(
        f"touch {started}; until [ -e {gate} ]; do sleep 0.1; done; exec sed s/fever/fièvre/",
        "utf-8",
    )
    engine, servers = f"{{command: [sh, {script}], from: en, to: fr}}", []

    def serve(port):
        words = ["serve", engine, "--state", tmp_path / "state", "--port", port]
        servers.append(
            subprocess.Popen([sys.executable, "-m", "raytm", *words], stdout=subprocess.PIPE)
        )
        return servers[-1].stdout.readline().decode().split()[-1]

    def kill():
        servers[-1].kill()
        servers[-1].communicate()
        expect(page.get_by_text("The server does not answer")).to_be_visible()

    try:
        page.goto(url := serve("0"))
        port = url.rstrip("/").rpartition(":")[2]
        choose_file(page, "a.txt", b"A fever.")
        eventually(started.exists)
        kill()
        gate.touch()
        serve(port)
        expect(page.locator(".target")).to_have_text("A fièvre.")
        kill()
        correct(page, "Une fièvre.")
        expect(page.locator("#saving")).to_contain_text("1 correction only in this browser")
        serve(port)
        expect(page.locator("#saving")).to_contain_text("All corrections are on the server")
        assert downloaded(page)[1] == "Une fièvre."
    finally:
        gate.touch()
        for server in servers:
            server.kill()
            server.wait()
