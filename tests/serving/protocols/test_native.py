def test_it_takes_and_gives_the_objects_of_jsonl(server):
    own = {"id": 7, "text": "a fever", "terms": [{"source": "fever", "targets": ["pyrexie"]}]}
    request = {"lines": ["a cough", own, {"text": 1}], "from": "en", "to": "fr"}
    first, second, third = server.post("/api/translate", json=request).json()["lines"]
    assert (first["text"], first["terms"][0]["status"]) == ("a toux", "exact")
    assert (second["id"], second["terms"][0]["status"]) == (7, "missed")
    assert "text: Input should be a valid string" in third["error"]


def test_it_asks_for_the_target_when_several_fit(server):
    answer = server.post("/api/translate", json={"lines": ["a cough"], "from": "en"})
    assert (answer.status_code, "Name the target" in answer.json()["message"]) == (400, True)


def test_the_metrics_have_latency_the_queue_and_terms(start):
    server = start()
    server.line({"text": "a fever", "terms": [{"source": "fever", "targets": ["fièvre"]}]})
    metrics = server.get("/metrics").text.splitlines()
    assert 'raytm_request_seconds_count{route="/api/translate",status="200"} 1.0' in metrics
    assert 'raytm_terms_total{pair="en:fr",status="exact"} 1.0' in metrics
    assert "raytm_queue_length 0.0" in metrics
