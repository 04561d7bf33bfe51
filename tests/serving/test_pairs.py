import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from raytm.core.errors import InputError
from raytm.model.versions import Provenance
from raytm.release.registry import Registry


def target_of(server, **options):
    return [term["targets"][0] for term in server.line("a fever", **options)["terms"]]


def test_an_edited_glossary_is_used_and_a_broken_one_is_not(start, tmp_path, eventually, caplog):
    path = tmp_path / "terms.csv"
    path.write_text("fever,fièvre\n")
    server = start(glossary=[str(path)])
    path.write_text("fever,pyrexie\n")
    eventually(lambda: target_of(server) == ["pyrexie"])
    path.write_text("")
    eventually(lambda: "the glossary of en:fr stays as it was" in caplog.text)
    assert target_of(server) == ["pyrexie"]
    path.write_text("fever,hyperthermie\n")
    eventually(lambda: target_of(server) == ["hyperthermie"])


def test_an_uploaded_glossary_outlasts_the_server(start):
    new = {"name": "x", "source_lang": "en", "target_lang": "fr", "entries": "fever\tpyrexie"}
    id = start().post("/v2/glossaries", json=new).json()["glossary_id"]
    assert target_of(start(), glossaries=id) == ["pyrexie"]


def test_a_file_serves_the_pairs_that_it_names(start, tmp_path, engines):
    keys = {"engines": list(engines.values()), "glossary": [str(tmp_path / "terms.csv")]}
    (tmp_path / "terms.csv").write_text("en,de,fr\nfever,Fieber,fièvre\n")
    server = start(**keys)
    assert (target_of(server, to="de"), target_of(server, to="fr")) == (["Fieber"], ["fièvre"])
    (tmp_path / "terms.csv").write_text("en,fr\nfever,fièvre\n")
    assert target_of(start(**keys), to="de") == []
    (tmp_path / "terms.csv").write_text("fever,fièvre\n")
    with pytest.raises(InputError, match="does not say which language pair"):
        start(**keys)


def test_a_chat_engine_is_served_and_keeps_no_text(start, chat_server):
    chat_server.script = lambda *_: "Une fièvre."
    server = start(engines=[chat_server.engine | {"cache": None}])
    assert [server.line("A fever.")["text"] for _ in range(2)] == ["Une fièvre."] * 2
    assert len(chat_server.requests) == 2


def test_a_memory_comes_before_the_engine_of_its_own_pair(start, tmp_path, engines):
    (tmp_path / "memory.tsv").write_text("en\tfr\nA fever.\tDe la fièvre.\n")
    server = start(engines=list(engines.values()), memory=[str(tmp_path / "memory.tsv")])
    assert server.line("A fever.", to="fr")["text"] == "De la fièvre."
    assert server.line("A fever.", to="de")["text"] == "A Fieber."


def test_a_file_may_have_options_of_its_own(start, tmp_path, engines):
    (tmp_path / "a.csv").write_bytes("1,fièvre,fever\n".encode("cp1252"))
    file = {"path": tmp_path / "a.csv", "columns": [3, 2], "encoding": "cp1252"}
    line = start(engines=[engines["fr"]], glossary=[file], memory=[file]).line("fever")
    assert (line["origin"], line["terms"][0]["targets"]) == ("memory", ["fièvre"])


def test_each_engine_needs_languages_of_its_own(start, engines):
    with pytest.raises(InputError, match="Give --from and --to"):
        start(engines=["copy"])
    with pytest.raises(InputError, match="two engines translate from en to fr"):
        start(engines=["copy", engines["fr"]], source="en", target="fr")


def test_a_promotion_and_a_rollback_fail_no_request(start, untrained, tmp_path, eventually):
    run, model = tmp_path / "run", untrained()
    registry = Registry(run)
    for number in 1, 2:
        shutil.copytree(model, run / f"models/m{number}")
        registry.add(Provenance(model=f"models/m{number}", data="data", inputs=str(number)))
    registry.promote(1)
    server, versions = start(engines=[run], terms="off", beam=1), []

    def ask():
        while "stop" not in versions:
            answer = server.post("/v2/translate", data={"text": "Go.", "target_lang": "fr"})
            versions.append(answer.headers["Raytm-Version"])

    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(ask)
        try:
            eventually(lambda: versions[-1:] == ["1"])
            registry.promote(2)
            eventually(lambda: versions[-1] == "2")
            registry.roll_back()
            eventually(lambda: versions[-1] == "1")
        finally:
            versions.append("stop")
    assert asking.exception() is None


def test_a_domain_outlasts_an_edit_of_the_glossary(start, tmp_path, eventually, caplog):
    path, text = tmp_path / "terms.csv", "en,fr,domain\nfever,ferveur,sport\nfever,{},{}\n"
    path.write_text(text.format("pyrexie", "medicine"))
    server = start(glossary=[str(path)], domain="medicine")
    assert target_of(server) == ["pyrexie"]
    path.write_text(text.format("hyperthermie", "medicine"))
    eventually(lambda: target_of(server) == ["hyperthermie"])
    path.write_text(text.format("fièvre", "health"))
    eventually(lambda: "has no domain 'medicine'" in caplog.text)
    assert target_of(server) == ["hyperthermie"]


def test_a_domain_needs_entries_in_only_one_pair(start, tmp_path, engines):
    text = "en,de,fr,domain\nfever,Fieber,fièvre,\nfever,,pyrexie,medicine\n"
    (tmp_path / "terms.csv").write_text(text)
    keys = {"engines": list(engines.values()), "glossary": [str(tmp_path / "terms.csv")]}
    server = start(**keys, domain=["medicine"])
    assert (target_of(server, to="de"), target_of(server, to="fr")) == (["Fieber"], ["pyrexie"])
    with pytest.raises(InputError, match="Its domains are: medicine"):
        start(**keys, domain=["law"])
