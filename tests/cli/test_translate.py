import gzip
import json
import resource
import signal
import subprocess
import sys
import time

import pytest

from raytm import Translator

SOURCE = "The risk of malaria is low."


@pytest.fixture(scope="module")
def target(trained):
    text = Translator(trained).translate(SOURCE).text
    assert "paludisme" in text
    return text


def test_bad_lines_give_empty_lines_and_the_rest_is_translated(command, trained, target):
    lines = [
        b"\xef\xbb\xbf" + SOURCE.encode(),
        b"",
        b"caf\xe9",
        b"a " * 50_000,
        "1\u2028\r".encode(),
        b"fever",
    ]
    done = command("translate", trained, text=b"\r\n".join(lines))
    assert done.stdout.splitlines() == [target, "", "", "", "1  ", "fièvre"]
    assert "line 3: this is not UTF-8" in done.stderr
    assert "line 4: it has 100,000 characters" in done.stderr
    assert done.returncode == 2


def test_jsonl_gives_each_term_a_status_and_each_bad_line_an_error(command, trained, target):
    term = {"source": "malaria", "targets": ["Ωx"]}
    lines = [
        json.dumps({"id": 1, "text": SOURCE}),
        json.dumps({"text": SOURCE, "terms": [term]}),
        "{nonsense",
        json.dumps({"id": 4, "text": SOURCE, "terms": [term | {"start": 90, "end": 99}]}),
    ]
    done = command("translate", trained, "--format", "jsonl", text="\n".join(lines))
    first, second, third, fourth = map(json.loads, done.stdout.splitlines())
    assert (first["id"], first["text"], first["terms"][0]["source"]) == (1, target, "malaria")
    assert "Ωx" in second["text"]
    assert second["terms"][0]["status"] in ("exact", "forced")
    assert "not JSON" in third["error"]
    assert (fourth["id"], fourth["text"], "outside the text" in fourth["error"]) == (4, "", True)
    assert done.returncode == 2


@pytest.mark.parametrize(("options", "status"), [(["tag"], 0), (["tag", "--strict"], 3)])
def test_a_miss_is_named_and_fails_only_under_strict(command, untrained, options, status):
    done = command("translate", untrained(), "--terms", *options, text="fever\nShe has a fever.\n")
    assert "line 2: missed the term fever" in done.stderr
    assert "line 1" not in done.stderr
    assert done.returncode == status


@pytest.mark.slow
def test_workers_keep_10000_lines_in_order(command, trained, target, tmp_path):
    lines = [SOURCE if i % 500 == 0 else "" if i % 7 == 0 else str(i) for i in range(10_000)]
    (tmp_path / "in.txt").write_text("\n".join(lines) + "\n", encoding="utf-16")
    files = "-i", tmp_path / "in.txt", "-o", tmp_path / "out.txt"
    done = command("translate", trained, "--workers", 2, "--strict", *files)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    written = (tmp_path / "out.txt").read_text(encoding="utf-8").splitlines()
    assert written == [line.replace(SOURCE, target) for line in lines]


def test_each_line_is_answered_before_the_next_is_sent(trained, target):
    words = [sys.executable, "-m", "raytm", "translate", trained]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(words, **pipes, encoding="utf-8") as process:
        for _ in range(2):
            print(SOURCE, file=process.stdin, flush=True)
            assert process.stdout.readline() == target + "\n"


def test_the_input_is_never_overwritten(command, trained, tmp_path):
    path = tmp_path / "text.txt"
    path.write_text(SOURCE)
    done = command("translate", trained, "-i", path, "-o", path)
    assert (done.returncode, path.read_text()) == (2, SOURCE)


def test_other_languages_than_the_models_are_refused(command, trained):
    done = command("translate", trained, "--from", "en", "--to", "de")
    assert done.returncode == 2
    assert "translates from en to fr" in done.stderr


FAILS_LATER = {
    "command": [sys.executable, "-c", "t = open(0).read(); assert '!' not in t; print(t, end='')"]
}


@pytest.mark.parametrize(("name", "opener"), [("out.fr", open), ("out.fr.gz", gzip.open)])
def test_the_old_output_stays_until_the_new_one_is_whole(command, tmp_path, name, opener):
    def lines_of(path):
        with opener(path, "rt") as file:
            return file.read().splitlines()

    output, source = tmp_path / name, tmp_path / "in.txt"
    assert command("translate", "copy", "-o", output, text="old\n").returncode == 0
    source.write_text("line\n" * 500 + "!\n")
    words = [sys.executable, "-m", "raytm", "translate", json.dumps(FAILS_LATER)]
    done = subprocess.run([*words, "-i", source, "-o", output], capture_output=True, text=True)
    (partial,) = tmp_path.glob("*partial*")
    assert (done.returncode, f"are in {partial}" in done.stderr) == (2, True), done.stderr
    assert (lines_of(output), lines_of(partial)) == (["old"], ["line"] * 500)


def test_a_full_disk_keeps_the_old_file(command, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    output = tmp_path / "out.fr"
    output.write_text("old\n")
    done = command("translate", "copy", "-o", output, text="line\n" * 500, preexec_fn=limit)
    assert (done.returncode, output.read_text()) == (2, "old\n")
    assert str(tmp_path / "out.partial.fr") in done.stderr
    assert (tmp_path / "out.partial.fr").read_text() == "line\n" * 200


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_translation_keeps_the_old_file_and_its_own_lines(tmp_path, stop):
    (tmp_path / "out.fr").write_text("old\n")
    words = [sys.executable, "-m", "raytm", "translate", "copy", "-o", tmp_path / "out.fr"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, **pipes, text=True) as process:
        print("one", file=process.stdin, flush=True)
        while not any(path.stat().st_size for path in tmp_path.glob(".*partial")):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(stop)
        assert "out.partial.fr" in process.stderr.read()
    assert process.returncode
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert written == {"out.fr": "old\n", "out.partial.fr": "one\n"}
