import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def model_cache(tmp_path_factory):
    """Exports go here, and not into the cache of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAYTM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def cluster():
    """One Ray for all the tests that run in this process. `raytm.run` finds it and uses it."""
    from raytm.cluster.cluster import Cluster

    with Cluster() as started:
        started.start()
        yield started


@pytest.fixture(scope="session")
def command():
    """Run `raytm` in a process of its own."""

    def run(*arguments, text=b"", **options):
        given = text if isinstance(text, bytes) else text.encode()
        words = [sys.executable, "-m", "raytm", *map(str, arguments)]
        done = subprocess.run(words, input=given, capture_output=True, timeout=400, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def demo(command, tmp_path_factory):
    """The folder that `raytm demo` leaves, and what it printed."""
    folder = tmp_path_factory.mktemp("demo")
    done = command("demo", folder)
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


@pytest.fixture(scope="session")
def trained(demo):
    """The demo's run, whose model has learnt to translate and to copy."""
    return demo[0] / "run"


@pytest.fixture(scope="session")
def untrained(tmp_path_factory):
    """Make a model folder with random weights, which meets no constraint of its own accord."""
    import torch

    from raytm.glossary.glossary import Glossary
    from raytm.languages.language import Language
    from raytm.model.description import Description
    from raytm.model.folder import save_model
    from raytm.model.settings import ModelSettings, SubwordSettings
    from raytm.model.transformer import Transformer
    from raytm.model.vocabulary import learn_vocabulary
    from raytm.pipeline.demo.corpus import write_demo_data

    def make(target="fr", joint=True, moses=False, style="mask", choose="first", more=()):
        folder = tmp_path_factory.mktemp("untrained")
        write_demo_data(folder / "data", pairs=500)
        lines = (folder / "data" / "corpus.tsv").read_text(encoding="utf-8").splitlines()
        sources, targets = map(list, zip(*(line.split("\t") for line in lines), strict=True))
        subwords = SubwordSettings(size=600, joint=joint, moses=moses)
        languages = Language.of("en"), Language.of(target)
        vocabulary = learn_vocabulary(sources, [*targets, *more], *languages, subwords, 500)
        numbers = {"encoder_layers": 1, "decoder_layers": 1, "width": 32, "feed_forward": 32}
        description = Description(
            source="en",
            target=target,
            shape=ModelSettings(**numbers).shape(500, joint),
            tokeniser="moses+sentencepiece" if moses else "sentencepiece",
            tag_style=style,
            choose=choose,
        )
        torch.manual_seed(1)
        network = Transformer(description.shape, *vocabulary.sizes)
        glossary = Glossary({"fever": "fièvre"}, "en", target).to_json().encode()
        save_model(folder, description, network, vocabulary, glossary)
        return folder

    return make


@pytest.fixture(scope="session")
def write_recipe():
    """Write a recipe over the demo's corpus and glossary, with these keys changed."""
    from raytm.pipeline.demo.corpus import write_demo_data

    def write(folder, pairs=400, **keys):
        write_demo_data(folder, pairs)
        recipe = {
            "languages": {"source": "en", "target": "fr"},
            "output": "run",
            "glossary": ["glossary.csv"],
            "corpora": [{"name": "main", "path": "corpus.tsv"}],
            "subwords": {"size": 500},
            "model": {"size": "tiny", "width": 32, "feed_forward": 64},
        }
        path = folder / "recipe.yaml"
        path.write_text(json.dumps(recipe | keys, indent=2), encoding="utf-8")
        return path

    return write
