"""The exports that make a second start fast."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from raytm import Translator
from raytm.model.cache import cached_folder

LINE = "She has a cough."
REPORT_IMPORTS = """
import atexit, sys
from raytm.cli import main
atexit.register(lambda: print(sorted({"torch", "transformers", "ray"} & set(sys.modules))))
main()
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RAYTM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def translate(model):
    return Translator(model, terms="off").translate(LINE).text


def second_start(*arguments, text=LINE):
    words = [sys.executable, "-c", REPORT_IMPORTS, "translate", *map(str, arguments)]
    return subprocess.run(words, input=text, capture_output=True, text=True).stdout.splitlines()


def test_the_start_that_exports_searches_with_the_same_weights_as_a_later_one(untrained):
    model = untrained()
    first, later = (Translator(model, {"cough": "toux"}, terms="force") for _ in range(2))
    assert first.translate(LINE).confidence == later.translate(LINE).confidence
    assert first.translate(LINE) == later.translate(LINE)


def test_a_second_start_of_a_model_folder_imports_no_framework(untrained):
    model = untrained()
    assert [translate(model), "[]"] == second_start(model)
    assert len(list(model.glob("ctranslate2-*"))) == 1


def test_a_second_start_of_the_readmes_example_imports_no_framework(tmp_path):
    engine, terms = "hf:google-t5/t5-small", tmp_path / "terms.csv"
    terms.write_text("fever,pyrexie\n")
    Translator(engine, source="en", target="fr")
    options = "--from", "en", "--to", "fr", "--glossary", terms
    printed = second_start(engine, *options, text="She has a fever and a dry cough.")
    assert printed == ["Elle a une pyrexie et une toux sèche.", "[]"]


def test_the_export_of_other_weights_is_not_used(untrained):
    old, new = untrained(), untrained(joint=False)
    expected = translate(shutil.copytree(new, new.with_name(f"{new.name}-copy")))
    assert translate(old) != expected
    shutil.copytree(new, old, dirs_exist_ok=True)
    assert translate(old) == expected


@pytest.mark.parametrize("name", ["model.bin", "checksum"])
def test_a_damaged_export_is_made_again(untrained, name):
    model = untrained()
    expected = translate(model)
    (file,) = model.glob(f"ctranslate2-*/{name}")
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    assert (translate(model), file.read_bytes()) == (expected, whole)


def test_a_read_only_model_folder_has_its_export_in_the_users_cache(untrained, cache):
    model = untrained()
    script = 'mount --bind -o ro "$1" "$1" && "$2" -m raytm translate "$1"'
    words = ["unshare", "-rm", "sh", "-c", script, "sh", model, sys.executable]
    if not shutil.which("unshare") or subprocess.run([*words[:2], "true"]).returncode:
        pytest.skip("a read-only mount needs user namespaces")
    done = subprocess.run(words, input=LINE, capture_output=True, text=True)
    assert [len(list(place.glob("ctranslate2-*"))) for place in (model, cache)] == [0, 1]
    assert done.stdout == translate(model) + "\n"


def read(key, home=None):
    with cached_folder("kind", key, lambda to: (to / "file").write_text(key), home) as folder:
        return (folder / "file").read_text()


def test_with_nowhere_to_keep_it_a_folder_is_still_made(cache):
    cache.write_text("not a folder")
    assert read("a", cache) == "a"


def test_a_failed_export_leaves_nothing(cache):
    with pytest.raises(ZeroDivisionError), cached_folder("kind", "a", lambda to: 1 / 0):
        pass
    assert not cache.exists()


def test_starts_at_the_same_time_share_one_folder(cache):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, ["a", "b"] * 16)) == ["a", "b"] * 16
    assert len(list(cache.iterdir())) == 2
