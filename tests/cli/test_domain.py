"""`--domain` on the commands that translate and check."""

import json

import pytest

from raytm import Glossary

TABLE = "en,fr,domain\nfever,fièvre,\nfever,pyrexie,medicine\nfever,ferveur,sport\n"
COPY = "{copy: true, from: en, to: fr}"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"terms.csv": TABLE, "en.txt": "A fever.\n", "fr.txt": "Ferveur.\n"}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


def test_translate_takes_it_for_a_models_own_glossary(command, untrained):
    model = untrained(glossary=Glossary.load("terms.csv", "en", "fr"))
    done = command("translate", model, "-i", "en.txt", "--domain", "medicine", "--beam", "1")
    assert "pyrexie" in done.stdout.lower()
    done = command("translate", model, "-i", "en.txt", "--domain", "law")
    assert (done.returncode, "Its domains are: medicine, sport" in done.stderr) == (2, True)


def test_document_takes_it(command):
    words = "document", COPY, "en.txt", "-o", "out.txt", "--glossary", "terms.csv"
    assert "fever → ferveur" in command(*words, "--domain", "sport").stderr


def test_check_takes_it(command):
    words = "check", "--source", "en.txt", "--target", "fr.txt", "--from", "en", "--to", "fr"
    done = command(*words, "--glossary", "terms.csv", "--domain", "medicine", "--json")
    assert (done.returncode, json.loads(done.stdout)["terms"][0]["targets"]) == (3, ["pyrexie"])
