from libretranslatepy import LibreTranslateAPI


def test_its_client_translates_detects_and_lists(server):
    client = LibreTranslateAPI(server.url)
    assert client.translate("fever and cough", "en", "fr") == "fièvre et toux"
    assert client.detect("У неё жар.")[0]["language"] == "ru"
    assert client.languages()[0] == {"code": "en", "name": "English", "targets": ["fr", "de"]}


def test_a_list_gives_a_list_and_auto_names_the_language(server):
    request = {"q": ["the fever", "<i>жар</i>"], "source": "auto", "target": "fr", "format": "html"}
    answer = server.post("/translate", json=request).json()
    assert answer["translatedText"] == ["the fièvre", "<i>жар</i>"]
    assert [each["language"] for each in answer["detectedLanguage"]] == ["en", "ru"]


def test_an_error_has_its_form(server):
    answer = server.post("/translate", json={"target": "fr"})
    assert (answer.status_code, answer.json()) == (400, {"error": "q: Field required."})
