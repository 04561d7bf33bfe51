import errno
import io
import os
import zipfile
from contextlib import suppress

import deepl
import pytest

from raytm.serving.orders import Order
from raytm.serving.uploads import Uploads

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
MAIN = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
PARTS = {
    "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/'
    f'content-types"><Override PartName="/word/document.xml" ContentType="{MAIN}"/></Types>',
    "word/document.xml": f'<w:document xmlns:w="{WORD}"><w:body><w:p><w:r>'
    "<w:t>She has a fever.</w:t></w:r></w:p></w:body></w:document>",
}


@pytest.fixture
def client(server):
    return deepl.DeepLClient("any", server_url=server.url)


def stored(server):
    return list((server.service.settings.state / "documents").iterdir())


def test_deepls_client_translates_a_docx(client, tmp_path):
    with zipfile.ZipFile(tmp_path / "in.docx", "w") as archive:
        for name, content in PARTS.items():
            archive.writestr(name, content)
    paths = tmp_path / "in.docx", tmp_path / "out.docx"
    assert client.translate_document_from_filepath(*paths, target_lang="FR").billed_characters == 16
    assert "She has a fièvre." in zipfile.Path(paths[1], "word/document.xml").read_text("utf-8")


def test_a_translation_can_be_fetched_in_parts_and_again_until_it_is_deleted(server):
    file = {"file": ("C:\\notes\\é.txt", b"a fever\r\n")}
    answer = server.post("/translate_file", data={"source": "en", "target": "de"}, files=file)
    path = answer.json()["translatedFileUrl"].removeprefix(server.url)
    assert server.get(path, headers={"Range": "bytes=0-3"}).content == b"a Fi"
    assert [server.get(path).content for _ in range(2)] == [b"a Fieber\r\n"] * 2
    id, key, _ = path.rpartition("/")[2].split(".")
    assert server.delete(f"/v2/document/{id}?document_key=wrong").status_code == 404
    assert server.delete(f"/v2/document/{id}?document_key={key}").status_code == 204
    assert server.get(path).status_code == 404


def test_an_upload_that_fills_the_disk_leaves_nothing(start, monkeypatch):
    def fill(_, file):
        file.write(b"a part")
        raise OSError(errno.ENOSPC, "No space left on device")

    server = start()
    monkeypatch.setattr("shutil.copyfileobj", fill)
    answer = server.post("/translate_file?target=fr", files={"file": ("a.txt", "fever")})
    assert (answer.status_code, stored(server)) == (507, [])


def test_a_document_that_is_in_the_target_language_is_refused_unless_its_source_is_named(server):
    file = {"file": ("a.txt", "Der Arzt untersucht heute das Herz.")}
    answer = server.post("/translate_file?target=de", files=file)
    assert answer.json()["error"].startswith("Source and target language are equal")
    assert server.post("/translate_file?target=de&source=en", files=file).ok


def test_a_documents_warnings_go_to_the_client_and_not_to_the_log(start, caplog):
    units = '<body><trans-unit id="1"><source>fever</source></trans-unit></body>'
    xliff = f'<xliff version="1.2"><file source-language="it">{units}</file></xliff>'
    answer = start().post("/translate_file?target=fr", files={"file": ("a.xlf", xliff)}).json()
    assert answer["warnings"][0].startswith("a.xlf: its source language is it")
    assert "source language" not in caplog.text


def test_a_whole_page_in_a_text_is_translated_as_a_document(client):
    page = '<!doctype html><html lang="en"><img alt="fever"><p>é fever</p><script>fever</script>'
    assert client.translate_text(page, target_lang="DE", tag_handling="html").text == (
        page.replace('"en"', '"de"').replace("fever", "Fieber", 2)
    )


def test_a_bad_document_is_named_and_needs_its_key(start):
    server = start()
    client = deepl.DeepLClient("any", server_url=server.url)
    with pytest.raises(deepl.DeepLException, match="Invalid file type"):
        client.translate_document_upload(b"%PDF", target_lang="FR", filename="a.pdf")
    handle = client.translate_document_upload(b"no zip", target_lang="FR", filename="mine.docx")
    message = client.translate_document_wait_until_done(handle).error_message
    assert "mine.docx" in message
    assert str(server.service.settings.state) not in message
    wrong = server.post(f"/v2/document/{handle.document_id}", json={"document_key": "é"})
    assert wrong.status_code == 404


def test_a_document_is_taken_up_after_a_restart_and_deleted_after_an_hour(
    start, tmp_path, eventually
):
    (tmp_path / "state").mkdir()
    left = Uploads(tmp_path / "state" / "documents", translate=None)
    upload = left.add(Order("", "en", "fr"), "a.txt", io.BytesIO(b"fever"))
    server = start()
    eventually(lambda: left.find("", upload.id, upload.key).status == "done")
    assert left.output(upload).read_text("utf-8") == "fièvre"

    def is_deleted_when_old():
        for folder in stored(server):
            with suppress(FileNotFoundError):
                os.utime(folder, (0, 0))
        return not stored(server)

    eventually(is_deleted_when_old)
