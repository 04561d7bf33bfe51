import json
from pathlib import Path

import jsonschema

from raytm.pipeline.schemas import schemas

ROOT = Path(__file__).parents[2]


def test_the_schemas_are_those_of_the_code():
    stored = {path.name: json.loads(path.read_bytes()) for path in (ROOT / "schemas").iterdir()}
    assert stored == json.loads(json.dumps(schemas())), "run: make schemas"


def test_what_a_run_stores_follows_the_schemas(trained):
    record = json.loads((trained / "run.json").read_text())
    files = {
        "run.json": "run.json",
        "data.json": f"{record['data']}/manifest.json",
        "model.json": f"{record['model']}/model.json",
        "scores.json": record["scores"],
    }
    for schema, path in files.items():
        jsonschema.validate(json.loads((trained / path).read_text()), schemas()[schema])
