"""People edit the source and the output at random, round after round."""

import io
import random
import re
import zipfile
from typing import NamedTuple

import pytest

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
BODIES = {".docx": "word/document.xml", ".odt": "content.xml"}
ROUNDS = 12


class Shape(NamedTuple):
    head: str
    item: str
    joint: str
    tail: str
    pattern: str
    """Finds an item of the output."""
    own_item: str = ""
    """How a person writes one into a bilingual output."""


SHAPES = {
    "json": Shape("{\n", '  "k{n}": "{text}"', ",\n", "\n}\n", r'  "k.*"'),
    "xml": Shape(
        "<resources>\n",
        '  <string name="k{n}">{text}</string>',
        "\n",
        "\n</resources>",
        "  <string .*",
    ),
    "strings": Shape("", '"k{n}" = "{text}";', "\n", "\n", '"k.*'),
    "properties": Shape("", "k{n}={text}", "\n", "\n", "k.*"),
    "yml": Shape("app:\n", "  k{n}: {text}", "\n", "\n", "  k.*"),
    "md": Shape("", "{text}", "\n\n", "\n", r".+"),
    "txt": Shape("", "{text}", "\n\n", "\n", r".+"),
    "html": Shape("<div>\n", "<p>{text}</p>", "\n", "\n</div>\n", r"<p>.*"),
    "srt": Shape("", "{n}\n00:00:{n},000 --> 00:00:{n},900\n{text}", "\n\n", "\n", r"\d+\n.+\n.+"),
    "docx": Shape(
        f'<w:document xmlns:w="{W}"><w:body>',
        "<w:p><w:r><w:t>{text}</w:t></w:r></w:p>",
        "",
        "<w:sectPr/></w:body></w:document>",
        "<w:p>.*?</w:p>",
    ),
    "odt": Shape(
        '<office:text xmlns:office="urn:office" xmlns:text="urn:text">',
        "<text:p>{text}</text:p>",
        "",
        "</office:text>",
        "<text:p>.*?</text:p>",
    ),
    "po": Shape(
        'msgid ""\nmsgstr ""\n\n',
        'msgctxt "k{n}"\nmsgid "{text}"\nmsgstr ""',
        "\n\n",
        "\n",
        r"(?:#.*\n)*msgctxt.*\n.*\n.*",
        'msgctxt "k{n}"\nmsgid "own"\nmsgstr "{text}"',
    ),
    "xlf": Shape(
        '<xliff version="1.2"><file source-language="en"><body>\n',
        '<trans-unit id="k{n}"><source>{text}</source></trans-unit>',
        "\n",
        "\n</body></file></xliff>",
        "<trans-unit.*",
        '<trans-unit id="k{n}"><source>own</source><target>{text}</target></trans-unit>',
    ),
}


def read(path):
    if path.suffix not in BODIES:
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as archive:
        return archive.read(BODIES[path.suffix]).decode()


def write(path, text):
    if path.suffix not in BODIES:
        path.write_text(text, "utf-8")
        return
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(BODIES[path.suffix], text)
    path.write_bytes(content.getvalue())


class Team:
    def __init__(self, seed, shape):
        self.random, self.shape, self.count = random.Random(seed), shape, 0
        self.sources = [self.item() for _ in range(8)]
        self.edits = {}
        """By the number of its source, that source and a person's translation."""
        self.extras, self.written = set(), set()

    def words(self, count):
        letters = "bcdfghjklmnprstvz", "aeiou"
        return " ".join("".join(map(self.random.choice, letters * 3)) for _ in range(count))

    def item(self):
        self.count += 1
        return self.count, self.words(self.random.randint(3, 7)).capitalize() + "."

    def edit_source(self):
        at, choice = self.random.randrange(len(self.sources)), self.random.random()
        if choice < 0.4 or len(self.sources) < 5:
            self.sources.insert(at + self.random.randint(0, 1), self.item())
        elif choice < 0.7:
            number, text = self.sources[at]
            self.sources[at] = number, f"{text[:-1]} {self.words(1)}."
        elif choice < 0.9:
            del self.sources[at]
        else:
            self.sources.insert(self.random.randrange(len(self.sources)), self.sources.pop(at))

    def edit_output(self, text, deletes):
        number, source = self.random.choice(self.sources)
        old = self.edits[number][1] if self.edits.get(number, [""])[0] == source else source.upper()
        holder = next((m for m in re.finditer(self.shape.pattern, text) if old in m[0]), None)
        choice = self.random.random()
        if not holder:
            return text
        if choice < 0.6:
            new = f"{old[:-1]} {self.words(1)}." if choice < 0.5 else self.item()[1]
            self.edits[number] = source, new
            self.written = self.written - {old} | {new}
            return text.replace(old, new)
        if not deletes:
            number, new = self.item()
            self.extras.add(new)
            self.written.add(new)
            item = (self.shape.own_item or self.shape.item).format(n=number, text=new)
            return text[: holder.end()] + self.shape.joint + item + text[holder.end() :]
        if not text[holder.end() :].startswith(
            self.shape.joint + self.shape.item[:3].strip("{nte")
        ):
            return text
        self.edits.pop(number, None)
        self.written.discard(old)
        return text[: holder.start()] + text[holder.end() + len(self.shape.joint) :]

    def source(self):
        items = (self.shape.item.format(n=number, text=text) for number, text in self.sources)
        return self.shape.head + self.shape.joint.join(items) + self.shape.tail


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("suffix", SHAPES)
def test_no_text_of_a_person_is_ever_lost(read_units, tmp_path, translator_with, suffix, seed):
    team, translator = Team(seed, SHAPES[suffix]), translator_with()
    source, output = tmp_path / f"en.{suffix}", tmp_path / f"fr.{suffix}"
    table, has_keys = tmp_path / ".raytm" / f"fr.{suffix}.saved.csv", "k{n}" in team.shape.item
    guessed = set()
    for _ in range(ROUNDS):
        write(source, team.source())
        results = dict(translator.translate_document(source, output))
        text, saved = read(output), table.read_text("utf-8") if table.exists() else ""
        assert not [each for each in team.written if each not in text and each not in saved]
        assert "<xliff" in text or suffix == "po" or read_units(output, ("fr", "en"))
        for number, words in team.sources:
            was, edited = team.edits.get(number, ("", ""))
            wanted = edited if was == words else words.upper()
            result = results[words]
            # An edit that no run saw before its source changed looks like one for the new source.
            is_edited = was not in ("", words)
            if (is_edited or not has_keys) and any(flag.kind == "pairing" for flag in result.flags):
                guessed.add(number)
            # A paragraph that was rewritten beside a new one may be mistaken, but not in silence.
            is_unsure = number in guessed or (not has_keys and result.text == words.upper())
            assert (result.text == wanted and wanted in text) or is_unsure
        own = set(re.findall(r"\b[A-Z]{6}[A-Z ]+\.", text))
        assert own <= {words.upper() for _, words in team.sources}
        assert not has_keys or all(each in text for each in team.extras)

        translator.engine.asked.clear()
        before = output.read_bytes()
        translator.translate_document(source, output)
        assert output.read_bytes() == before and not translator.engine.asked

        # To delete a paragraph and add one in its place is to rewrite it.
        deletes = team.random.random() < 0.3
        for _ in range(team.random.randrange(4)):
            text = team.edit_output(text, deletes)
        write(output, text)
        for _ in range(team.random.randrange(4)):
            team.edit_source()
