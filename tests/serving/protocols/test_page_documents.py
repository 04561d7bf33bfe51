"""A document's review and its owner's memory, through the routes that the page uses."""

import os
import time

import pytest

from raytm import Translator

HTML = "<p>A <b>fever</b> and a <i>cough</i>.<p>No fever."
CORRECTED = "<p>Une <i>toux</i> et de la <b>fièvre</b>.<p>No fièvre."
CORRECTION = "Une <g2>toux</g2> et de la <g1>fièvre</g1>."


def correct(server, path, text, row=0, **more):
    row = server.get(path).json()["rows"][row]
    body = {"unit": row["id"], "text": text, "status": "approved", "replaces": row["target"]}
    return server.post(f"{path}/corrections", json=body | more)


def result(server, path):
    return server.get(f"{path}/result").content.decode()


def test_a_correction_is_in_the_download_and_in_its_owners_later_translations(start, tmp_path):
    (tmp_path / "keys").write_text("first team\nsecond team\nthird\n")
    (tmp_path / "memory.tsv").write_text("Hello.\tSalut.\n")
    keys = {"key_file": tmp_path / "keys", "memory": [str(tmp_path / "memory.tsv")]}
    server = start(**keys)
    server.params = {"key": "first"}
    path = server.document("a.html", HTML)
    assert correct(server, path, CORRECTION).ok
    start.stop()

    server = start(**keys)
    server.params = {"key": "second"}
    assert result(server, path) == CORRECTED
    assert result(server, server.document("b.html", HTML)) == CORRECTED
    asked = {"text": ["A fever and a cough.", "Hello."], "target_lang": "fr"}
    texts = [
        each["text"] for each in server.post("/v2/translate", json=asked).json()["translations"]
    ]
    assert texts == ["Une toux et de la fièvre.", "Salut."]
    (tmp_path / "own.tmx").write_bytes(server.get("/api/memory?pair=en:fr").content)
    (tmp_path / "a.html").write_text(HTML)
    translator = Translator("copy", source="en", target="fr", memory=tmp_path / "own.tmx")
    translator.translate_document(tmp_path / "a.html", tmp_path / "b.html")
    assert (tmp_path / "b.html").read_text("utf-8") == CORRECTED.replace("No fièvre", "No fever")

    server.params = {"key": "third"}
    assert server.line("A fever and a cough.")["text"] == "A fièvre et a toux."
    assert server.get(path).status_code == 404
    assert server.get("/api/workspace").json()["documents"] == []


def test_the_latest_correction_counts_and_can_be_undone(start):
    server = start()
    first, second = (
        server.document("a.txt", "No fever."),
        server.document("b.txt", "Hi.\n\nNo fever."),
    )
    correct(server, first, "Pas de fièvre.")
    unit = correct(server, second, "Aucune fièvre.", row=1).json()["row"]["id"]
    assert result(server, server.document("c.txt", "No fever.")) == "Aucune fièvre."
    assert correct(server, second, "Sans fièvre.", row=1, replaces="No fièvre.").status_code == 409
    assert (
        server.delete(f"{second}/corrections", params={"unit": unit}).json()["target"]
        == "No fièvre."
    )
    assert server.line("No fever.")["text"] == "Pas de fièvre."


@pytest.mark.parametrize(
    ("name", "content", "text", "cause"),
    [
        ("a.html", HTML, "Une <g1>fièvre</g1>.", "codes"),
        ("a.html", HTML, "<g1>Une <g2>fièvre</g1> et</g2>.", "codes"),
        ("a.html", HTML, "<g1></g1> <g2></g2>", "empty"),
        ("a.txt", "A fever.", "Une \x07fièvre.", "control character"),
        ("a.json", '{"a": "A fever for {name}"}', "Une fièvre pour {nom}", "break the program"),
    ],
)
def test_a_correction_that_would_break_its_file_is_refused(server, name, content, text, cause):
    before = result(server, path := server.document(name, content))
    assert cause in correct(server, path, text).json()["message"]
    assert result(server, path) == before
    server.delete(path)


def test_a_document_is_read_again_in_another_encoding_and_kept_for_a_month(start, eventually):
    server = start()
    path = server.document("a.txt", "Café fever".encode("cp1252"))
    [document] = server.get("/api/workspace").json()["documents"]
    assert document["error"].endswith("choose its encoding below.")
    server.post(f"{path}/again", json={"encoding": "cp1252"})
    eventually(lambda: server.get(path).ok)
    assert server.get(f"{path}/result").content.decode("cp1252") == "Café fièvre"
    uploads = server.service.uploads
    for days, left in (29, 1), (31, 0):
        os.utime(uploads.input(*uploads.with_reviews("")).parent, (0, time.time() - days * 86400))
        uploads.delete_old()
        eventually(lambda left=left: len(uploads.with_reviews("")) == left)


def test_a_typed_text_is_read_as_a_text_file_is(server):
    text = "The patient has had a high fever for\nthree days and a cough.\n\n- fever\n- 42\n"
    answer = server.post("/api/text", json={"pair": "en:fr", "text": text + "Hi.\n" * 1002}).json()
    parts = [each if isinstance(each, str) else each["target"] for each in answer["parts"]]
    assert parts[1:5] == [
        "The patient has had a high fièvre for three days et a toux.",
        "\n\n- ",
        "fièvre",
        "\n- 42\n",
    ]
    assert answer["text"].split() == "".join(parts).split()


@pytest.mark.parametrize(
    ("name", "advice"), [("a.pdf", "convert it to DOCX"), ("a.png", "It reads")]
)
def test_a_file_of_another_kind_gets_advice(server, name, advice):
    answer = server.post("/api/documents?pair=en:fr", files={"file": (name, "x")})
    assert advice in answer.json()["message"]


def test_a_correction_is_a_near_match_for_its_owner_alone(start, tmp_path):
    (tmp_path / "keys").write_text("first\nsecond\n")
    server = start(key_file=tmp_path / "keys")
    server.params = {"key": "first"}
    old, new, theirs = "A fever for 5 days.", "A fever for 7 days.", "De la fièvre durant 5 jours."
    assert correct(server, server.document("a.txt", old), theirs).ok
    line = server.line(new)
    assert line["text"] == theirs.replace("5", "7") and "origin" not in line
    assert line["matches"] == [{"source": old, "target": theirs, "score": 99, "use": "substituted"}]
    assert correct(server, path := server.document("b.txt", new), "Sept jours de fièvre.").ok
    assert server.get(path).json()["rows"][0]["near"] == [[99, "substituted", old, theirs]]
    server.params = {"key": "second"}
    assert "matches" not in server.line(new)
    start.stop()

    server = start(key_file=tmp_path / "keys", near=100)
    server.params = {"key": "first"}
    assert "matches" not in server.line("A fever for 9 days.")
