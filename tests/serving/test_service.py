"""The real clients, with a real model."""

import zipfile

import deepl
import pytest
from libretranslatepy import LibreTranslateAPI


@pytest.fixture
def server(start):
    return start(engines=["hf:google-t5/t5-small"], source="en", target="fr")


def test_t5_obeys_an_uploaded_glossary_in_plain_and_tagged_text(server):
    client = deepl.DeepLClient("any", server_url=server.url)
    glossary = client.create_glossary("ours", "en", "fr", {"fever": "pyrexie", "research": "R&D"})
    texts = ["She has a fever.", '<x id="0"></x> funds <b>research</b>.']
    plain, tagged = client.translate_text_with_glossary(
        texts, glossary, tag_handling="xml", ignore_tags="x"
    )
    assert plain.text == "Elle a une pyrexie."
    assert tagged.text.startswith('<x id="0"></x> ')
    assert "R&amp;D</b>" in tagged.text
    assert "fièvre" in LibreTranslateAPI(server.url).translate(texts[0], "en", "fr")


@pytest.mark.slow
def test_t5_translates_a_real_docx(server, shared_data, tmp_path):
    client = deepl.DeepLClient("any", server_url=server.url)
    paths = shared_data / "documents" / "docx" / "poi-tracked-changes.docx", tmp_path / "out.docx"
    client.translate_document_from_filepath(*paths, target_lang="FR")
    before, after = (zipfile.Path(path, "word/document.xml").read_text("utf-8") for path in paths)
    assert (after != before, after.count("</w:p>")) == (True, before.count("</w:p>"))
