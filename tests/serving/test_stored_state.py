"""The state that a released server left opens in this one."""

import json
import shutil
from pathlib import Path


def test_its_glossary_and_its_finished_document_are_served(start, tmp_path):
    state = shutil.copytree(Path(__file__).parents[1] / "stored/f01b833/state", tmp_path / "state")
    (folder,) = (state / "documents").iterdir()
    # A document is kept for an hour.
    folder.touch()
    server = start()
    (glossary,) = server.get("/v2/glossaries").json()["glossaries"]
    entries = server.get(f"/v2/glossaries/{glossary['glossary_id']}/entries").text
    assert (glossary["name"], entries.split()) == ("Clinic", ["fever", "pyrexie", "Slack", "Slack"])
    key = {"document_key": json.loads((folder / "upload.json").read_text())["key"]}
    assert server.post(f"/v2/document/{folder.name}", data=key).json()["status"] == "done"
    assert server.post(f"/v2/document/{folder.name}/result", data=key).text == "She has a fever.\n"


def test_the_terms_that_its_page_stored_are_their_owners_terms(start, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "stored/f01b833/state", tmp_path / "state")
    server = start()
    # That page made such a glossary in each browser.
    made = {"name": "From the page", "source_lang": "en", "target_lang": "fr"}
    ids = [
        server.post("/v2/glossaries", json=made | {"entries": entries}).json()["glossary_id"]
        for entries in ("cough\ttoux", "cough\tquinte\nrash\téruption")
    ]
    assert server.get("/api/workspace").json()["pairs"][0]["glossary"] == ids[0]
    server.post(
        "/api/terms", json={"pair": "en:fr", "old": {"source": "rash", "target": "éruption"}}
    )
    rows = server.get("/api/terms?pair=en:fr").json()["rows"]
    assert [row["target"] for row in rows] == ["quinte", "toux"]
    entries = [server.get(f"/v2/glossaries/{id}/entries").text for id in ids]
    assert entries == ["cough\ttoux", "cough\tquinte\nrash\téruption"]
