import csv

import pytest

import raytm


class App:
    """A catalogue and its translation, and an engine that writes capitals."""

    def __init__(self, folder, name, translator):
        self.source, self.output = folder / "source" / name, folder / "output" / name
        self.source.parent.mkdir(exist_ok=True)
        self.output.parent.mkdir(exist_ok=True)
        self.translator = translator

    def update(self, source=None, output=None):
        for path, text in (self.source, source), (self.output, output):
            if text is not None:
                path.write_bytes(text.encode())
        self.translator.engine.asked.clear()
        results = self.translator.translate_document(self.source, self.output)
        self.asked = self.translator.engine.asked
        self.flags = [flag for _, each in results for flag in each.flags]
        return self.output.read_bytes().decode()

    def faults(self, source, output):
        """By id, what `raytm check` finds."""
        self.source.write_bytes(source.encode())
        self.output.write_bytes(output.encode())
        units = raytm.check(self.source, self.output, "en", self.translator.target)
        faults = {each.id: [f.message for f in each.flags if f.is_fault] for each in units}
        return {id: messages[0] for id, messages in faults.items() if messages}

    @property
    def saved(self):
        tables = self.output.parent.glob(".raytm/*.saved.csv")
        lines = [line for path in tables for line in path.read_text("utf-8-sig").splitlines(True)]
        return [row["text"] for row in csv.DictReader(lines)]


@pytest.fixture
def app(tmp_path, translator_with):
    return lambda name, **options: App(tmp_path, name, translator_with(**options))
