import json

import pytest

LANGUAGES = "--from", "en", "--to", "fr"
ENGINE = "{command: [sed, s/e/é/g]}"
STORED = "Keep the box in a cold place for 5 days."
THEIRS = "Gardez la boîte au froid pendant 5 jours."


@pytest.fixture
def memory(tmp_path):
    (path := tmp_path / "memory.tsv").write_text(f"{STORED}\t{THEIRS}\n", "utf-8")
    return "--memory", path, *LANGUAGES


def test_translate_gives_the_matches_that_reach_the_least_score(
    command_in_process, memory, tmp_path
):
    lines, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    texts = STORED.replace("5", "7"), STORED.replace("cold", "warm")
    lines.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))

    def scores(*near):
        files = "-i", lines, "-o", output, "--format", "jsonl"
        assert not command_in_process("translate", ENGINE, *files, *memory, *near).returncode
        written = map(json.loads, output.read_text("utf-8").splitlines())
        return [match["score"] for line in written for match in line.get("matches", ())]

    assert (scores(), scores("--near", 95), scores("--near", 100)) == ([99, 90], [99], [])
    assert command_in_process("translate", ENGINE, "-i", lines, "--near", 49).returncode == 2


def test_a_dry_run_counts_words_by_band_and_a_run_counts_its_matches(
    command_in_process, memory, tmp_path
):
    (source := tmp_path / "en").mkdir()
    texts = [
        f"{STORED} Don't e-mail {{name}}.",
        STORED.replace("5", "7"),
        STORED.replace("cold", "warm"),
        STORED.replace("cold place", "warm room"),
        STORED.replace("box in a cold", "jar on some warm"),
    ]
    (source / "a.json").write_text(json.dumps(dict(zip("abcde", texts, strict=True))))
    (source / "b.txt").write_text(f"{texts[1]}\n\n你好 world\n", "utf-8")
    words = "document", ENGINE, source, "-o", tmp_path / "fr", *memory
    table = command_in_process(*words, "--dry-run").stdout.splitlines()[-4:]
    assert " ".join(table[0].split()[3:-1]) == "repetitions 100% 95-99% 85-94% 75-84% 50-74% new"
    assert table[3].split()[2:] == ["10"] * 6 + ["5", "65"]
    *files, last = map(
        json.loads, command_in_process(*words, "--dry-run", "--json").stdout.splitlines()
    )
    assert [(each["words"]["repetitions"], each["words"]["new"]) for each in files] == [
        (0, 2),
        (10, 3),
    ]
    assert sum(last["total"].values()) == 65 and not (tmp_path / "fr").exists()

    done = command_in_process(*words, "--json")
    assert "a.json: 5 segments, 1 from near matches" in done.stderr
    unit = json.loads(done.stdout.splitlines()[0])["units"][1]
    assert (unit["id"], unit["text"]) == ("b", THEIRS.replace("5", "7")) and "origin" not in unit
    assert unit["matches"] == [
        {"source": STORED, "target": THEIRS, "score": 99, "use": "substituted"}
    ]
    again = command_in_process(*words, "--dry-run", "--strict", "--json").stdout.splitlines()
    assert not any(json.loads(again[-1])["total"].values())


def test_check_shows_each_match_and_warns_of_an_unedited_one(command_in_process, memory, tmp_path):
    (delivery := tmp_path / "a.tsv").write_text(
        f"{STORED.replace('cold', 'warm')}\t{THEIRS}\n", "utf-8"
    )
    done = command_in_process("check", delivery, *memory, "--json", "--review", tmp_path / "a.csv")
    line = json.loads(done.stdout)
    assert (done.returncode, line["flags"][0]["kind"], line["matches"][0]["score"]) == (
        0,
        "match",
        90,
    )
    assert f"90%, unused: {STORED} → {THEIRS}" in (tmp_path / "a.csv").read_text("utf-8")
    assert "flagged: 0" in command_in_process("check", delivery, *memory, "--near", 95).stdout
