def test_omegats_request_is_answered(server):
    answer = server.get("/translate?q=a+fever&markUnknown=no&langpair=en_US|fr&key=x").json()
    assert (answer["responseData"]["translatedText"], answer["responseStatus"]) == ("a fièvre", 200)
    pairs = server.get("/listPairs").json()["responseData"]
    assert {"sourceLanguage": "en", "targetLanguage": "fr"} in pairs


def test_an_error_has_its_form(server):
    answer = server.get("/translate?q=a&langpair=eng|jpn").json()
    assert (answer["responseStatus"], "no engine" in answer["responseDetails"]) == (400, True)
