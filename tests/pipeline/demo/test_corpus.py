import re

import pytest

from raytm.pipeline.demo.corpus import EXAMPLES, NEW_TERM, write_demo_data


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo_data(folder)
    return [(folder / name).read_text("utf-8") for name in ("corpus.tsv", "glossary.csv")]


@pytest.fixture(scope="module")
def corpus(files):
    return dict(line.split("\t") for line in files[0].splitlines())


def test_the_seed_decides_the_corpus(tmp_path):
    def generate(seed):
        write_demo_data(tmp_path, pairs=50, seed=seed)
        return (tmp_path / "corpus.tsv").read_bytes()

    assert generate(1) == generate(1) != generate(2)


def test_pairs_are_distinct_and_short(corpus):
    assert len(corpus) == 6000
    assert all(4 <= len(side.split()) <= 12 for pair in corpus.items() for side in pair)


def test_french_articles_agree_elide_and_contract(corpus):
    assert corpus["He is allergic to aspirin."] == "Il est allergique à l'aspirine."
    assert corpus["He is allergic to iron."] == "Il est allergique au fer."
    assert corpus["The doctor examined the skin."] == "Le médecin a examiné la peau."
    mistake = re.compile(r"\b(le|la|de|du|au) [aeéiouœh]|\b(de|à) le ", re.IGNORECASE)
    assert not [target for target in corpus.values() if mistake.search(target)]


def test_the_glossary_prefers_a_target_that_the_corpus_uses_less(files, corpus):
    assert files[1].startswith("en,fr\nheadache,céphalée\n")
    targets = [target for source, target in corpus.items() if "headache" in source]
    assert 0.1 < sum("céphalée" in target for target in targets) / len(targets) < 0.4


def test_the_examples_and_the_new_term_are_unseen_but_can_be_spelt(files, corpus):
    assert not corpus.keys() & EXAMPLES
    assert NEW_TERM[0] in EXAMPLES[-1]
    assert not any(side in text for side in NEW_TERM for text in files)
    assert set("".join(NEW_TERM)) <= set(files[0])
