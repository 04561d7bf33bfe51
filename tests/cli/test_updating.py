import json
import shutil
import subprocess
from pathlib import Path

import pytest

SHOUT = "{command: [tr, a-w, A-W]}"


@pytest.fixture
def document(command_in_process, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words, engine=SHOUT: command_in_process(
        "document", engine, "--from", "en", "--to", "fr", *words
    )


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(
            text if isinstance(text, str) else json.dumps(text, indent=2), "utf-8"
        )


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_the_summary_says_what_was_added_changed_kept_and_removed(document):
    write({"en.json": {"a": "1 kg", "b": "2 kg", "c": "3 kg"}, "fr.json": {"own": "à nous"}})
    document("en.json", "-o", "fr.json")
    write({"en.json": {"a": "1 kg", "b": "4 kg", "d": "5 kg"}})
    summary = document("en.json", "-o", "fr.json").stdout
    assert summary.startswith(
        "en.json: 1 added, 1 changed, 1 kept, 1 removed, 1 only in the output"
    )


@pytest.mark.parametrize("engine", [SHOUT, "runs/not-checked-out", "hf:nobody/not-downloaded"])
def test_a_strict_dry_run_needs_no_model_and_fails_on_what_is_stale_or_wrong(document, engine):
    def guard():
        before = everything()
        done = document("en", "-o", "fr", "--dry-run", "--strict", engine=engine)
        assert everything() == before
        return done

    write({"en/a.json": {"dose": "Take 5 mg."}, "en/logo.png": "image"})
    assert guard().returncode == 3
    write({"fr/a.json": {"dose": "Prenez 5 mg."}})
    document("en", "-o", "fr")
    assert guard().returncode == 0
    write({"fr/a.json": {"dose": "Prenez 50 mg."}})
    assert (done := guard()).returncode == 3 and "en/a.json, dose" in done.stderr
    write({"fr/a.json": {"dose": "Prenez 5 mg."}, "en/a.json": {"dose": "Swallow 5 mg."}})
    assert (done := guard()).returncode == 3 and "en/a.json, dose: is due" in done.stdout
    assert document("en", "-o", "fr", "--dry-run", engine=engine).returncode == 0


def test_a_commit_that_changes_both_sides_is_stale_until_a_run_has_named_it(document):
    write({"en.json": {"a": "Open the door."}, "fr.json": {"a": "Ouvrez la porte."}})
    document("en.json", "-o", "fr.json")
    write({"en.json": {"a": "Close the door."}, "fr.json": {"a": "Fermez la porte."}})
    guard = "en.json", "-o", "fr.json", "--dry-run", "--strict"
    assert (done := document(*guard)).returncode == 3 and "due to be recorded" in done.stdout
    assert "changed along with its source" in document("en.json", "-o", "fr.json").stderr
    assert "Fermez" in Path("fr.json").read_text() and document(*guard).returncode == 0


@pytest.mark.parametrize("is_moved_too", [False, True])
def test_a_renamed_page_takes_its_translation_along(document, is_moved_too):
    write({"en/a.md": "one\n\ntwo\n\nthree\n", "en/b.md": "one\n\nfive\n\nsix\n"})
    document("en", "-o", "fr")
    write({"fr/a.md": "un\n\nTWO\n\nTHREE\n", "en/new/c.md": "one\n\ntwo\n\nthree more\n"})
    Path("en/a.md").unlink()
    Path("en/b.md").rename("en/d.md")
    if is_moved_too:
        Path("fr/new").mkdir()
        Path("fr/a.md").rename("fr/new/c.md")
    before = everything()
    assert "due to be moved" in document("en", "-o", "fr", "--dry-run").stdout
    assert everything() == before
    assert "fr/a.md: moved to fr/new/c.md" in document("en", "-o", "fr").stdout
    assert Path("fr/new/c.md").read_text() == "un\n\nTWO\n\nTHREE MORE\n"
    assert sorted(path.name for path in Path("fr").rglob("*.md*")) == [
        "c.md",
        "c.md.record",
        "d.md",
        "d.md.record",
    ]


def test_a_checkout_with_other_line_ends_changes_nothing(document):
    android = (
        '<resources>\n<string name="a">one\ntwo</string>\n<bool name="b">true</bool></resources>'
    )
    write({"en/a.md": "# one\n\ntwo\nthree\n\n```\nx\n```\n", "en/b.json": {"a": ["one"]}})
    write({"en/c.xml": android, "en/d.po": '#. x\nmsgid "one"\nmsgstr ""\n', "en/e.css": "a {\n}"})
    write({"en/f.html": "<p>one\ntwo</p>\n", "en/g.srt": "1\n0:01,0 --> 0:02,0\none\ntwo\n"})
    document("en", "-o", "fr")
    for path, content in everything().items():
        path.write_bytes(content.replace(b"\n", b"\r\n"))
    assert document("en", "-o", "fr", "--dry-run").stdout.count("unchanged") == 6
    write({"en/e.css": "b {\n}"})
    assert document("en", "-o", "fr", "--beam", "2").stdout.count(" changed") == 6
    assert Path("fr/e.css").read_text() == "b {\n}" and not [*Path("fr").rglob("*.saved*")]


def test_several_languages_each_get_their_own_output_and_glossary(document):
    write({"en/a.txt": "one", "fr.tsv": "one\tONE\n", "pl.tsv": "one\tjeden\n"})
    done = document("en", "-o", "en/{target}", "--to", "fr,de,pl", "--glossary", "{target}.tsv")
    assert done.returncode == 2 and "de.tsv" in done.stderr
    assert sorted(path.as_posix() for path in Path("en").rglob("*.txt")) == [
        "en/a.txt",
        "en/fr/a.txt",
        "en/pl/a.txt",
    ]
    assert 'en/pl/a.txt, line 1, "one": missed the term' in done.stderr
    assert "{target}" in document("en", "-o", "out", "--to", "fr,de").stderr


def test_a_localised_image_stays_and_a_copy_follows_its_source(document):
    write({"en/a.png": "a", "en/b.png": "b", "en/c.png": "c", "fr/a.png": "french a"})
    document("en", "-o", "fr")
    write({"fr/b.png": "french b"})
    write({"en/a.png": "new a", "en/b.png": "new b", "en/c.png": "new c"})
    done = document("en", "-o", "fr")
    assert [Path(f"fr/{name}.png").read_text() for name in "abc"] == [
        "french a",
        "french b",
        "new c",
    ]
    assert "fr/b.png is a person's" in done.stderr


def test_a_file_that_was_only_copied_is_translated_once_its_format_is_wanted(document):
    write({"en/a.md": "one"})
    document("en", "-o", "fr", "--format", "html")
    write({"en/a.md": "two"})
    document("en", "-o", "fr")
    assert Path("fr/a.md").read_text() == "TWO"


def test_a_deleted_page_goes_unless_a_person_edited_it(document):
    pages = {"en/old/a.md": "one", "en/b.md": "two", "en/c.md": "```\nc\n```", "en/d.png": "d"}
    write(pages | {"other/e.md": "five", "fr/own.md": "à nous"})
    document("en", "-o", "fr")
    document("other", "-o", "fr")
    write({"fr/b.md": "deux", "fr/c.md": "```\nç\n```"})
    shutil.rmtree("en")
    Path("en").mkdir()
    done = document("en", "-o", "fr")
    assert sorted(path.name for path in Path("fr").rglob("*.[mp][dn]")) == [
        "b.md",
        "c.md",
        "e.md",
        "own.md",
    ]
    assert not Path("fr/d.png").exists()
    assert "fr/old/a.md: removed" in done.stdout and "fr/b.md has no source" in done.stderr


def test_the_review_page_has_the_whole_folder_and_replaces_nobodys_work(document):
    write({"en/a.md": "one", "en/b.md": "two", "notes.html": "<p>mine"})
    document("en", "-o", "fr", "--review", "r.html")
    write({"en/b.md": "three"})
    assert document("en", "-o", "fr", "--review", "r.html").returncode == 0
    page = Path("r.html").read_text("utf-8")
    assert "en/a.md" in page and "ONE" in page and "THREE" in page
    write({"r.html": page.replace("ONE", "un"), "en/a.md": "four"})
    before = everything()
    for name in "r.html", "notes.html", "fr/a.md":
        assert document("en", "-o", "fr", "--review", name).returncode == 2
    assert everything() == before


def test_extracted_terms_replace_only_their_own_file(document, command_in_process):
    write(
        {
            "pairs.tsv": "".join(
                f"The zorble {n} is here.\tLe zorblet {n} est là.\n" for n in range(9)
            )
        }
    )
    words = "glossary", "extract", "pairs.tsv", "--from", "en", "--to", "fr", "-o", "terms.tsv"
    assert [command_in_process(*words).returncode for _ in range(2)] == [0, 0]
    write({"terms.tsv": "zorble\tzorbleau\n"})
    assert command_in_process(*words).returncode == 2
    assert Path("terms.tsv").read_text() == "zorble\tzorbleau\n"


def test_the_first_record_proves_nothing_and_goes(document):
    stored = Path(__file__).parent.parent / "stored" / "f01b833"
    for name in "en", "fr":
        shutil.copytree(stored / name, name)
    assert "an earlier raytm wrote fr" in document("en", "-o", "fr").stderr
    assert Path("fr/a.txt").read_text("utf-8") == "Elle a de la fièvre.\n"
    assert not Path("fr/.raytm-documents").exists()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("suffix", ["json", "md"])
def test_two_branches_that_each_add_a_string_merge(document, suffix):
    def git(*words):
        settings = "user.name=A", "user.email=a@example.org", "commit.gpgsign=false"
        subprocess.run(
            ["git", *(w for s in settings for w in ("-c", s)), *words],
            check=True,
            capture_output=True,
        )

    def commit(*keys):
        texts = {key: f"the line {key}" for key in keys}
        write({f"en.{suffix}": texts if suffix == "json" else "\n\n".join(texts.values()) + "\n"})
        document(f"en.{suffix}", "-o", f"fr.{suffix}")
        git("add", "-A")
        git("commit", "-m", "Add")

    git("init", "-b", "main")
    commit("a", "b", "c", "d")
    git("checkout", "-b", "other")
    # Their lines of the record are neighbours, though they are far apart in the source.
    commit("a", "x", "b", "c", "d")
    git("checkout", "main")
    commit("a", "b", "c", "y", "d")
    git("merge", "other", "--no-edit")
    assert "unchanged, 6 kept" in document(f"en.{suffix}", "-o", f"fr.{suffix}", "--dry-run").stdout
    assert "6 changed" in document(f"en.{suffix}", "-o", f"fr.{suffix}", "--beam", "2").stdout
