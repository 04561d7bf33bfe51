import random

import pytest

from raytm.languages.language import Language
from raytm.model.settings import SubwordSettings
from raytm.model.vocabulary import learn_vocabulary
from raytm.training.settings import Variation
from raytm.training.variation import vary

ROW = {
    "source": "Give 5 mg of heparin to %s outside the street door, every morning, at pH 7.",
    "target": "Gib %s draußen vor der Straßentür jeden Morgen 5 mg Heparin, bei pH 7.",
}


def tag(row, source, written, target=None):
    start, target_start = row["source"].index(source), row["target"].index(written)
    return {
        "target": target or written,
        "start": start,
        "end": start + len(source),
        "target_start": target_start,
        "target_end": target_start + len(written),
    }


@pytest.fixture(scope="module")
def varied():
    languages = Language.of("en"), Language.of("de")
    sides = [ROW["source"]], [ROW["target"]]
    vocabulary = learn_vocabulary(*sides, *languages, SubwordSettings(size=330), 1)

    def results(row, tags, **keys):
        """Each changed row, with each tag's source, its words in the reference, and its target."""
        for seed in range(200):
            new, moved = vary(row, tags, Variation(**keys), vocabulary, random.Random(seed))
            if new["source"] != row["source"] or new["target"] != row["target"]:
                source, target = new["source"], new["target"]
                yield (
                    new,
                    [
                        (
                            source[t["start"] : t["end"]],
                            target[t["target_start"] : t["target_end"]],
                            t["target"],
                        )
                        for t in moved
                    ],
                )

    return lambda *given, **keys: list(results(*given, **keys))


def test_capitals_spare_units_and_placeholders_and_the_tags_follow(varied):
    tags = [tag(ROW, "heparin", "Heparin"), tag(ROW, "street door", "Straßentür", "Straßentüren")]
    results = varied(ROW, tags, upper_case=0.25)
    assert 35 < len(results) < 65
    row, spans = results[0]
    assert (
        row["target"] == "GIB %s DRAUSSEN VOR DER STRASSENTÜR JEDEN MORGEN 5 mg HEPARIN, BEI pH 7."
    )
    assert spans == [("HEPARIN",) * 3, ("STREET DOOR", "STRASSENTÜR", "STRASSENTÜREN")]


def test_a_target_gets_no_capitals_that_its_source_cannot_have(varied):
    assert not varied({"source": "打开文件。", "target": "Öffne die Datei."}, [], upper_case=0.5)


def test_title_case_changes_only_the_source(varied):
    row, spans = varied(ROW, [tag(ROW, "street door", "Straßentür")], title_case=0.5)[0]
    assert row["source"].startswith("Give 5 mg Of Heparin To %s Outside The")
    assert row["target"] == ROW["target"]
    assert spans == [("Street Door", "Straßentür", "Straßentür")]


def test_typos_touch_no_term_number_or_placeholder(varied):
    tags = [tag(ROW, "heparin", "Heparin"), tag(ROW, "door", "Straßentür")]
    results = varied(ROW, tags, typos=1)
    assert len({row["source"] for row, _ in results}) > 50
    for row, spans in results:
        assert row["target"] == ROW["target"]
        assert [source for source, *_ in spans] == ["heparin", "door"]
        assert all(part in row["source"] for part in ("Give 5 mg", " %s ", " door,", "pH 7."))
