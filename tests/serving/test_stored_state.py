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
