import random

import polars as pl

from raytm.languages.language import Language
from raytm.model.settings import SubwordSettings, TaggingSettings
from raytm.model.vocabulary import learn_vocabulary
from raytm.training.examples import Examples


def test_a_swapped_lemma_tag_has_a_new_stem_and_the_terms_own_endings():
    reference, other = "Откройте таблицу", "пробирка капсула"
    languages = Language.of("en"), Language.of("ru")
    vocabulary = learn_vocabulary(
        ["Open the table"], [reference, other], *languages, SubwordSettings(size=400), 2
    )
    rows = pl.DataFrame({"target": [other], "length": [5]})
    examples = Examples([rows], vocabulary, TaggingSettings(style="lemma"), seed=1, swapped=1)
    span = {"target": "таблица", "target_start": 9, "target_end": 16}
    swaps = [examples._swap(span, reference, random.Random(seed)) for seed in range(30)]
    words = {(each["target"], each["written"]) for each in swaps if each["target"].isalpha()}
    assert words == {("пробирца", "пробирцу"), ("капсуца", "капсуцу")}
