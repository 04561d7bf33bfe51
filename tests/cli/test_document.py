import pytest

SHOUT = "{command: [tr, a-w, A-W]}"


@pytest.fixture
def document(command_in_process, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: command_in_process(
        "document", SHOUT, "--from", "en", "--to", "fr", *words
    )


@pytest.fixture
def site(tmp_path):
    files = {"a.txt": "one", "deep/b.md": "# two", "deep/c.css": "p {}", ".git/d.txt": "hidden"}
    for name, text in files.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text(text)
    return tmp_path / "site"


def tree(folder):
    paths = (
        path for path in folder.rglob("[!.]*") if path.is_file() and ".raytm" not in path.parts
    )
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_a_folder_is_mirrored_and_a_bad_file_does_not_stop_the_others(document, site, tmp_path):
    (site / "b.json").write_text("{")
    (site / "c.pdf").write_text("%PDF")
    done = document("site", "-o", "out")
    assert done.returncode == 2
    assert "site/b.json, line 1" in done.stderr and "convert it to DOCX" in done.stderr
    assert tree(tmp_path / "out") == {"a.txt": "ONE", "deep/b.md": "# TWO", "deep/c.css": "p {}"}
    assert [line.partition(":")[0] for line in done.stdout.splitlines()] == [
        "site/a.txt",
        "site/deep/b.md",
    ]


def test_a_second_run_translates_only_what_changed(document, site, tmp_path):
    document("site", "-o", "site/fr")
    (site / "fr" / "a.txt").write_text("reviewed")
    (site / "deep" / "b.md").write_text("# three")
    assert "site/a.txt: unchanged" in document("site", "-o", "site/fr").stdout
    assert tree(site / "fr") == {"a.txt": "reviewed", "deep/b.md": "# THREE", "deep/c.css": "p {}"}
    (tmp_path / "terms.tsv").write_text("one\tun\n")
    done = document("site", "-o", "site/fr", "--glossary", "terms.tsv")
    assert "missed the term" in done.stderr and (site / "fr" / "a.txt").read_text() == "reviewed"


def test_strict_fails_again_on_a_file_that_is_skipped(document, site, tmp_path):
    (tmp_path / "terms.tsv").write_text("one\tun\n")
    words = "site", "-o", "out", "--glossary", "terms.tsv"
    first = document(*words)
    assert first.returncode == 0 and 'site/a.txt, line 1, "one": missed the term' in first.stderr
    assert document(*words, "--strict").returncode == 3


@pytest.mark.parametrize(
    "words",
    [
        ["site/a.txt", "-o", "site/a.txt"],
        ["site/a.txt", "-o", "site"],
        ["site", "-o", "site"],
        ["site", "-o", "out", "--review", "site/a.txt"],
        ["site/a.txt", "-o", "out", "--review", "out"],
    ],
)
def test_the_input_is_never_overwritten(document, site, words):
    before = tree(site)
    assert document(*words).returncode == 2
    assert tree(site) == before


def test_a_format_and_an_encoding_may_be_named(document, tmp_path):
    (tmp_path / "notes").write_bytes("# café".encode("cp1252"))
    assert "Give --format" in document("notes", "-o", "out").stderr
    document("notes", "-o", "out", "--format", "md", "--input-encoding", "cp1252")
    assert (tmp_path / "out").read_bytes() == "# CAFé".encode("cp1252")


def test_the_review_page_is_written_beside_the_translation(document, site, tmp_path):
    (tmp_path / "memory.tsv").write_text("one\tun\n")
    done = document("site/a.txt", "-o", "a.txt", "--memory", "memory.tsv", "--review", "r.html")
    assert done.stdout == "site/a.txt: 1 segment, 1 from the memory\n"
    assert '"target":"un","memory":true' in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_translate_names_this_command_when_it_is_given_a_document(command_in_process, tmp_path):
    (tmp_path / "a.docx").write_bytes(b"PK\x03\x04")
    assert (
        "raytm document"
        in command_in_process("translate", "copy", "-i", tmp_path / "a.docx").stderr
    )
