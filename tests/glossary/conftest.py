import pytest

from raytm import Glossary


@pytest.fixture
def glossary_of(tmp_path):
    """Loads each text as a file."""

    def load(*texts, suffix="csv", source="en", target="fr", **options):
        paths = [tmp_path / f"{number}.{suffix}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return Glossary.load(paths, source, target, **options)

    return load
