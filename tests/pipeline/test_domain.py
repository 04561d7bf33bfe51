import pytest

import raytm
from raytm.core.errors import InputError
from raytm.glossary.glossary import Glossary
from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe_file import load_recipe


def test_a_recipes_domain_chooses_the_entries_and_its_model_keeps_the_others(
    write_recipe, tmp_path
):
    path = write_recipe(tmp_path, pairs=50, domain="law")
    (tmp_path / "glossary.csv").write_text("en,fr,domain\nkey,clé,law\nkey,touche,it\n", "utf-8")
    stored = Glossary.from_json(Plan(load_recipe(path, {})).snapshot.decode())
    assert [entry.targets for entry in stored] == [("clé",)]
    assert [entry.targets for entry in stored.within("it")] == [("touche",)]
    with pytest.raises(InputError, match="Its domains are: it, law"):
        raytm.run(path, dry_run=True, overrides={"domain": "art"})
