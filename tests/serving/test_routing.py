"""Keys, foreign pages and limits, which every route shares."""

import http.client
import logging
import re

import deepl
import pytest
from libretranslatepy import LibreTranslateAPI

from raytm.core.errors import InputError
from raytm.serving.access import Keys
from raytm.serving.app import ROUTERS
from raytm.serving.limits import TEXTS

TEXT = {"text": "fever", "target_lang": "de"}


@pytest.fixture
def locked(start, tmp_path):
    keys = "\ufeff# ours\r\nfirst team\r\n\r\nsecond team # the new one\r\nthird\r\n"
    (tmp_path / "keys").write_bytes(keys.encode())
    return start(key_file=tmp_path / "keys")


def test_keys_guard_every_route_but_health(locked):
    described = locked.get("/openapi.json?key=first").json()["paths"]
    routes = {(m, r.path) for router in ROUTERS for r in router.routes for m in r.methods}
    assert described.keys() - {path for _, path in routes} == {"/health"}
    for method, path in routes:
        for headers in {}, {"Authorization": "DeepL-Auth-Key firs"}:
            answer = locked.request(method, re.sub(r"\{\w+\}", "x", path), headers=headers)
            is_link = "download_file" in path and not headers
            assert answer.status_code == (404 if is_link else 403), (method, path)
    assert locked.get("/health").ok


def test_each_protocol_brings_its_key_in_its_own_way(locked):
    assert LibreTranslateAPI(locked.url, "first").translate("fever", "en", "fr") == "fièvre"
    assert locked.post("/v2/translate", data=TEXT | {"target_lang": "fr", "auth_key": "third"}).ok
    assert locked.get("/translate?q=a&langpair=en|fr&key=second").ok
    assert locked.get("/metrics", headers={"Authorization": "Bearer first"}).ok
    with pytest.raises(deepl.AuthorizationException):
        deepl.DeepLClient("team", server_url=locked.url).get_usage()


def test_a_link_holds_no_owners_key_and_opens_only_its_own_document(locked):
    file, fields = {"file": ("a.txt", "fever")}, {"api_key": "first", "target_lang": "fr"}
    answer = locked.post("/translate_file?target=fr", data=fields, files=file).json()
    link = answer["translatedFileUrl"].removeprefix(locked.url)
    assert "first" not in link
    assert locked.get(link).content.decode() == "fièvre"
    id, key = locked.post("/v2/document", data=fields, files=file).json().values()
    assert locked.post(f"/v2/document/{id}?key=first&document_key={key}").ok
    assert locked.get(f"/download_file/{id}.{key}.txt").status_code == 404


def test_one_owners_documents_leave_room_for_anothers(locked, monkeypatch):
    monkeypatch.setattr("raytm.serving.uploads.MAX_STORED_DOCUMENTS", 2)

    def send(key):
        return locked.post(f"/translate_file?target=fr&key={key}", files={"file": ("a.txt", "a")})

    links = [send("first").json()["translatedFileUrl"].removeprefix(locked.url) for _ in range(2)]
    assert [send(key).status_code for key in ("second", "third")] == [429, 200]
    assert locked.get(links[1]).ok
    assert send("first").ok
    assert [locked.get(link).status_code for link in links] == [200, 404]


def test_a_glossary_belongs_to_the_owner_of_its_key(locked):
    first, second, third = (
        deepl.DeepLClient(key, server_url=locked.url) for key in ("first", "second", "third")
    )
    glossary = first.create_glossary("ours", "en", "fr", {"fever": "pyrexie"})
    assert (len(second.list_glossaries()), third.list_glossaries()) == (1, [])
    with pytest.raises(deepl.DeepLException, match="no such glossary"):
        third.translate_text_with_glossary("fever", glossary)
    with pytest.raises(deepl.GlossaryNotFoundException):
        third.delete_glossary(glossary)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"# none\n", "holds no key"), (b"\xff\xfek\0", "not UTF-8"), ("a\né".encode(), "line 2")],
)
def test_a_bad_key_file_is_named(tmp_path, content, cause):
    (tmp_path / "keys").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        Keys(tmp_path / "keys")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "localhost:80", "Origin": "http://localhost:80"}, 200),
        ({"Host": "[::1]:80"}, 200),
        ({"Origin": "moz-extension://0123"}, 200),
    ],
)
def test_a_foreign_page_cannot_use_a_server_without_keys(server, headers, status):
    assert server.post("/v2/translate", data=TEXT, headers=headers).status_code == status


def test_a_host_name_can_be_allowed(start):
    assert start(allowed_hosts=["MT.lan"]).get("/listPairs", headers={"Host": "mt.lan:80"}).ok


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_request_is_refused_before_it_ends(server, chunked):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    connection.putrequest("POST", "/v2/translate")
    connection.putheader(
        *("Transfer-Encoding", "chunked") if chunked else ("Content-Length", 2**30)
    )
    connection.endheaders(b"30000\r\n" + b"a" * 0x30000 + b"\r\n" if chunked else b"a")
    answer = connection.getresponse()
    assert (answer.status, b"131,072 bytes" in answer.read()) == (413, True)
    connection.close()


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"text": ', 400, "not JSON"),
        (b'{"text": "\\ud800", "target_lang": "de"}', 400, "not JSON"),
        (b"text=fi%E8vre&target_lang=de", 400, "not UTF-8"),
        (b"text=a", 400, "target_lang"),
        (b"target_lang=de" + b"&text=a" * 1001, 413, "1000"),
        (b"target_lang=de&text=" + b"a+" * 11_000, 400, "the limit is 20,000"),
    ],
    ids=range(6),
)
def test_bad_input_is_named(server, body, status, cause):
    answer = server.post("/v2/translate", data=body)
    assert (answer.status_code, cause in answer.json()["message"]) == (status, True)


def test_a_full_queue_refuses_and_recovers(start):
    server = start()
    waiting = [server.service.counting(TEXTS) for _ in range(TEXTS.max_open)]
    for each in waiting:
        each.__enter__()
    assert server.get("/v2/usage").status_code == 429
    assert server.get("/metrics").ok
    waiting[0].__exit__(None, None, None)
    assert server.get("/v2/usage").ok


def test_a_failure_is_logged_without_the_text(start, caplog):
    server = start(engines=[{"command": ["sh", "-c", "cat; exit 1"], "from": "en", "to": "de"}])
    with caplog.at_level(logging.DEBUG, "raytm.serving"):
        answer = server.post("/v2/translate", data=TEXT)
    assert (answer.status_code, "exited with status 1" in caplog.text) == (502, True)
    assert "fever" not in caplog.text
