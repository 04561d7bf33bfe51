"""DeepL's own client, and the requests of programs that speak its protocol."""

import deepl
import pytest


@pytest.fixture
def client(server):
    return deepl.DeepLClient("any", server_url=server.url)


def terms_of(server, *glossaries):
    line = server.line("a fever and a cough", to="fr", glossaries=glossaries)
    return {term["source"]: term["targets"][0] for term in line["terms"]}


def test_its_client_translates_texts_and_keeps_their_layout(client):
    texts = ["a fever", "", "  fever\r\n\r\n\tcough \n"]
    results = client.translate_text(texts, source_lang="en", target_lang="fr-CA")
    assert [each.text for each in results] == ["a fièvre", "", "  fièvre\r\n\r\n\ttoux \n"]
    assert (results[0].detected_source_lang, results[0].billed_characters) == ("EN", 7)


def test_with_no_source_it_takes_the_only_pair_or_detects_each_text(client):
    assert client.translate_text("жар fever", target_lang="DE").text == "жар Fieber"
    results = client.translate_text(["She has a fever.", "У неё жар."], target_lang="FR")
    assert [each.detected_source_lang for each in results] == ["EN", "RU"]


def test_its_client_reads_the_languages_and_the_usage(client, server):
    assert [each.code for each in client.get_source_languages()] == ["EN", "RU"]
    targets = client.get_target_languages()
    assert [(each.code, each.name) for each in targets] == [("DE", "German"), ("FR", "French")]
    assert len(client.get_glossary_languages()) == 3
    assert not client.get_usage().any_limit_reached
    listed = server.get("/v3/languages?resource=translate_text").json()
    assert [each["lang"] for each in listed if each["usable_as_target"]] == ["de", "fr"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target_lang": "JA"}, "no engine from any language to JA.*en:fr"),
        ({"target_lang": "FR", "formality": "more"}, "formality"),
        ({"target_lang": "FR", "style_rule": "x"}, "style_id"),
        ({"target_lang": "FR", "tag_handling": "sgml"}, "tag_handling"),
        ({"target_lang": "FR", "source_lang": "EN", "glossary": "x"}, "no such glossary"),
    ],
)
def test_what_cannot_be_honoured_is_refused(client, options, cause):
    with pytest.raises(deepl.DeepLException, match=cause):
        client.translate_text("fever", **options)


def test_hints_are_ignored(client):
    hints = {"formality": "prefer_more", "context": "x", "model_type": "prefer_quality_optimized"}
    assert client.translate_text("fever", target_lang="DE", **hints).text == "Fieber"


def test_weblates_placeholders_come_back_spelt_just_so(server):
    texts = ['<x id="0"></x> has a fever &amp; <x id="19"></x>cough<x id="27"></x>', "test"]
    request = {"text": texts, "source_lang": "EN", "target_lang": "DE", "formality": "default"}
    answer = server.post(
        "/v2/translate", json=request | {"tag_handling": "xml", "ignore_tags": "x"}
    )
    translated = [each["text"] for each in answer.json()["translations"]]
    assert translated == [texts[0].replace("fever", "Fieber"), "test"]
    assert answer.headers["Raytm-Version"] == "unversioned"


def test_parameters_are_merged_from_the_query_and_a_form(server):
    form = [("text", "fever"), ("text", "<b>é</b>"), ("tag_handling", "html"), ("auth_key", "k")]
    for method in "GET", "POST":
        answer = server.request(method, "/v2/translate?target_lang=de", data=form).json()
        assert [each["text"] for each in answer["translations"]] == ["Fieber", "<b>é</b>"]


def test_a_glossary_is_created_listed_used_and_deleted(client, server):
    glossary = client.create_glossary("mine", "EN", "FR", {"fever": "pyrexie", '"a"': "=b"})
    assert (glossary.entry_count, glossary.ready) == (2, True)
    assert glossary.glossary_id in [each.glossary_id for each in client.list_glossaries()]
    assert client.get_glossary_entries(glossary) == {"fever": "pyrexie", '"a"': "=b"}
    assert terms_of(server, glossary.glossary_id) == {"fever": "pyrexie", "cough": "toux"}
    assert terms_of(server) == {"cough": "toux"}
    request = {"text": "fever", "source_lang": "en", "glossary_id": glossary.glossary_id}
    (missed,) = server.post("/v2/translate?target_lang=fr", data=request).json()["translations"]
    assert "term" in [flag["kind"] for flag in missed["flags"]]
    assert server.post("/v2/translate?target_lang=de", data=request).status_code == 400
    client.delete_glossary(glossary)
    with pytest.raises(deepl.GlossaryNotFoundException):
        client.get_glossary(glossary.glossary_id)


def test_each_edit_of_a_multilingual_glossary_works_on_the_next_request(client, server):
    def dictionary(target, **entries):
        return deepl.api_data.MultilingualGlossaryDictionaryEntries("en", target, entries)

    both = [dictionary("fr", fever="pyrexie"), dictionary("de", fever="Pyrexie")]
    id = client.create_multilingual_glossary("mine", both).glossary_id
    assert terms_of(server, id) == {"fever": "pyrexie", "cough": "toux"}
    client.update_multilingual_glossary_dictionary(id, dictionary("fr", cough="quinte"))
    assert terms_of(server, id) == {"fever": "pyrexie", "cough": "quinte"}
    client.replace_multilingual_glossary_dictionary(id, dictionary("fr", fever="fièvre"))
    assert terms_of(server, id) == {"fever": "fièvre", "cough": "toux"}
    (german,) = client.get_multilingual_glossary_entries(id, "en", "de").dictionaries
    assert german.entries == "fever\tPyrexie"
    client.delete_multilingual_glossary_dictionary(id, source_lang="en", target_lang="de")
    renamed = client.update_multilingual_glossary_name(id, "ours")
    assert (renamed.name, [d.target_lang for d in renamed.dictionaries]) == ("ours", ["FR"])
    client.delete_multilingual_glossary(id)
    assert id not in [each.glossary_id for each in client.list_multilingual_glossaries()]


def test_entries_come_as_csv_and_in_a_form(client, server):
    saved = '\ufeff"fever, high",forte fièvre\r\n\r\ncough,Husten,en,de\r\n'
    glossary = client.create_glossary_from_csv("csv", "en", "fr", saved)
    assert client.get_glossary_entries(glossary) == {"fever, high": "forte fièvre"}
    keys = {"source_lang": "en", "target_lang": "fr", "entries": "a\tb"}
    form = {"name": "form"} | {f"dictionaries[0].{key}": value for key, value in keys.items()}
    assert server.post("/v3/glossaries", data=form).json()["dictionaries"][0]["entry_count"] == 1


@pytest.mark.parametrize("second", ["cough", "cough\t ", "fever\tx", "a\tb\tc", "a\t" + "é" * 600])
def test_a_bad_entry_is_refused_by_its_line(server, second):
    request = {"name": "x", "source_lang": "en", "target_lang": "fr"}
    answer = server.post("/v2/glossaries", json=request | {"entries": f"fever\tfièvre\n{second}"})
    assert (answer.status_code, "line 2" in answer.json()["message"]) == (400, True)


def test_an_empty_translation_is_an_error_and_no_text_to_paste(start):
    server = start(engines=[{"command": ["sed", "s/.*fever.*//"], "from": "en", "to": "fr"}])
    for text, status in ("A cough. A fever.", 502), ("fever", 502), ("", 200), ("a cough", 200):
        answer = server.post("/v2/translate", data={"text": text, "target_lang": "fr"})
        assert answer.status_code == status, text


@pytest.mark.parametrize("side", ["source_lang", "target_lang"])
def test_an_unknown_language_is_named_by_its_parameter(client, side):
    with pytest.raises(deepl.DeepLException, match=f"'{side}' not supported"):
        client.translate_text("fever", **{"target_lang": "DE", side: "XX"})


def test_the_model_type_is_reported(client):
    result = client.translate_text("a", target_lang="DE", model_type="prefer_quality_optimized")
    assert result.model_type_used == "quality_optimized"


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (
            "<a><![CDATA[ A <b>fever</b> & 5 < 6 ]]></a>",
            "<a><![CDATA[ A <b>Fieber</b> & 5 < 6 ]]></a>",
        ),
        ("<a>A <![CDATA[fever < 39]]> now</a>", "<a>A Fieber &lt; 39 now</a>"),
        ("<x><![CDATA[fever]]></x><a>fever</a>", "<x><![CDATA[fever]]></x><a>Fieber</a>"),
    ],
)
def test_cdata_is_text(client, given, wanted):
    options = {"target_lang": "DE", "tag_handling": "xml", "ignore_tags": "x"}
    assert client.translate_text(given, **options).text == wanted
