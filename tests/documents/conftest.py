import re
import sys

import pytest

from raytm import Translator
from raytm.documents.document import Document
from raytm.engines.engine import Abilities, Candidate, Engine

# Puts the words in capitals, and leaves tags, fields and addresses alone.
WORDS = r"(<[^<>\s]+(?: [^<>]*)?>|\{[^{}]*\}+|%\S*?[a-z]|\w+://\S+|&\w+;)|\w"
SHOUT = (
    "import re, sys\n"
    f"sys.stdout.write(re.sub({WORDS!r}, lambda m: m[1] or m[0].upper(), sys.stdin.read()))"
)


class PlainEngine(Engine):
    """Gets plain sentences, as a model does, and has its codes put back."""

    abilities = Abilities(translating=False)

    def __init__(self, change):
        self.change, self.asked = change, []

    def translate(self, segments, strategy):
        self.asked += (segment.text for segment in segments)
        return [[Candidate(self.change(segment.text))] for segment in segments]


def shout(text):
    return re.sub(WORDS, lambda found: found[1] or found[0].upper(), text)


@pytest.fixture(scope="session")
def shouting_command():
    return {"command": [sys.executable, "-S", "-X", "utf8", "-c", SHOUT]}


@pytest.fixture
def translator_with():
    """Make a translator whose engine applies a function to each sentence."""

    def make(change=shout, glossary=None, target="fr", **options):
        return Translator(PlainEngine(change), glossary, source="en", target=target, **options)

    return make


@pytest.fixture
def translated(tmp_path, translator_with):
    """Translate a file of this name and content. The segments are left in `translated.segments`."""

    def translate(name, content, translator=None, **options):
        path, output = tmp_path / name, tmp_path / f"new-{name}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        translator = translator or translator_with(**options)
        translate.segments = translator.translate_document(path, output, overwrite=True)
        translate.sources = [source for source, _ in translate.segments]
        translate.flags = [flag for _, each in translate.segments for flag in each.flags]
        return output.read_bytes().decode() if isinstance(content, str) else output.read_bytes()

    return translate


@pytest.fixture(scope="session")
def read_units():
    """A document's units in their order, the locked ones too."""
    return lambda path, languages: [each.unit() for each in Document(path, languages).found]
