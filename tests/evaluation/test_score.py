import gzip

import pytest
from pydantic import TypeAdapter

from raytm.core.errors import InputError
from raytm.evaluation.score import Scores, count_terms, score
from raytm.glossary.glossary import Glossary

GLOSSARY = Glossary(
    {
        "fever": "fièvre",
        "cough": ["toux", "quinte"],
        "outbreak": "épidémie",
        "virus": "virus",
        "COVID": "COVID",
        "incubation period": "période d'incubation",
    },
    "en",
    "fr",
)


def one(source, reference, hypothesis, **options):
    return score([source], [reference], [hypothesis], "en", "fr", GLOSSARY, **options)


def counts(scores):
    return scores["terms_total"], scores["terms_found"], scores["terms_found_inflected"]


def sgml(path, *segments):
    path.write_text("\n".join(['<refset setid="x">', '<doc docid="d">', *segments]), "utf-8")
    return path


def test_the_wmt21_sample_gets_the_figures_of_the_definitions(shared_data):
    names = "dev.en-fr.en.sgm", "dev.en-fr.fr.sgm", "en-fr.dev.txt.truecased.sgm"
    scores = score(*(shared_data / "wmt21" / name for name in names), "en", "fr")
    expected = {
        "segments": 971,
        "segments_with_terms": 498,
        "bleu": 45.339,
        "terms_total": 901,
        "terms_found": 761,
        "terms_found_inflected": 776,
        "window_2": 0.301,
        "window_3": 0.293,
        "window_2_with_terms": 0.587,
        "window_3_with_terms": 0.571,
    }
    assert {key: round(scores[key], 3) for key in expected} == expected
    assert scores["one_minus_term"] == pytest.approx(0.592, abs=0.005)


def test_the_reference_itself_is_perfect_where_moses_would_hide_its_terms():
    source = "The COVID outbreak, a virus, fevers and the incubation period."
    reference = "L’épidémie de COVID-19, l'anti-virus, les Fièvres, la période\u00a0d’incubation."
    scores = one(source, reference, reference)
    assert counts(scores) == (5, 5, 5)
    perfect = [scores[key] for key in ("bleu", "exact_match", "window_3", "one_minus_term")]
    assert perfect == [100, 1, 1, 1]


@pytest.mark.parametrize(
    ("source", "reference", "hypothesis", "expected"),
    [
        ("a cough", "une toux", "une quinte", (1, 1, 1)),
        ("a cough", "une toux", "Toux", (1, 0, 1)),
        ("a fever", "une fièvre", "des fièvres", (1, 0, 1)),
        ("a virus", "un virus", "un antivirus", (1, 0, 0)),
        ("a virus", "un virus", "(anti-virus)", (1, 1, 1)),
        ("a fever", "de la température", "une fièvre", (0, 0, 0)),
        ("fever, fever", "fièvre, fièvre", "fièvre", (2, 1, 1)),
        ("fever, fever", "fièvre, fièvre", "fièvres, fièvre, fièvres", (2, 1, 2)),
        ("incubation period", "période d'incubation", "la période\u00a0d’incubation.", (1, 1, 1)),
        ("a fever", "une fièvre", "une fie\u0300vre", (1, 1, 1)),
    ],
)
def test_each_term_claims_one_whole_word_place(source, reference, hypothesis, expected):
    assert counts(one(source, reference, hypothesis)) == expected


def test_windows_skip_punctuation_and_average_over_all_segments():
    references = ["un deux trois, fièvre quatre cinq six", "rien"]
    hypotheses = ["un x trois fièvre : cinq quatre y", "rien"]
    scores = score(["fever", "none"], references, hypotheses, "en", "fr", GLOSSARY)
    assert (scores["window_2_with_terms"], scores["window_2"]) == (3 / 4, 3 / 8)
    assert (scores["window_3_with_terms"], scores["window_3"]) == (4 / 6, 4 / 12)


def test_a_repeated_term_is_paired_with_the_place_that_fits_it_best():
    first, second = "un deux fièvre trois quatre", "cinq six fièvre sept huit"
    assert one("fever fever", f"{first} {second}", f"{second} {first}")["window_2"] == 1


def test_a_wrong_term_costs_twice_a_wrong_word():
    assert one("fever", "il a la fièvre", "il a une fièvre")["one_minus_term"] == 0.75
    assert one("fever", "il a la fièvre", "il a la grippe")["one_minus_term"] == 0.5


def test_chinese_is_scored_by_character_in_one_script():
    glossary = Glossary({"vaccine": "疫苗"}, "en", "zh-Hans")
    scores = score(["vaccine"], ["新冠疫苗接种"], ["新的疫苗接種"], "en", "zh-Hans", glossary)
    assert (scores["exact_match"], scores["window_2"]) == (1, 0.75)
    assert scores["one_minus_term"] == pytest.approx(5 / 6)
    assert "tok:zh" in scores["signature"]


def test_term_rates_are_none_without_terms():
    scores = score(["a", ""], ["un chat", ""], ["", ""], "en", "fr")
    assert (scores["exact_match"], scores["window_2"], scores["bleu"]) == (None, None, 0)
    assert TypeAdapter(Scores).validate_python(scores, strict=True) == scores


def test_moses_bleu_splits_elisions():
    texts = "x", "il va à l'hôpital", "il va à l'école"
    assert one(*texts)["bleu"] == pytest.approx(59.46, abs=0.01)
    scores = one(*texts, tokenize="moses")
    assert scores["bleu"] == pytest.approx(66.87, abs=0.01)
    assert "tok:moses" in scores["signature"]


def test_terms_can_be_counted_for_some_entries_only():
    texts = ["fever and cough", "a cough"], ["fièvre et toux", "toux"], ["fièvre, Toux", "toux"]
    assert count_terms(*texts, GLOSSARY, lambda entry: entry.source == "cough") == (2, 1, 2)


def test_texts_and_glossary_may_be_paths(tmp_path):
    (tmp_path / "fr.gz").write_bytes(gzip.compress("une fièvre\n".encode()))
    (tmp_path / "terms.csv").write_text("fever,fièvre\n", "utf-8")
    french = tmp_path / "fr.gz"
    scores = score(["a fever"], french, str(french), "en", "fr", tmp_path / "terms.csv")
    assert counts(scores) == (1, 1, 1)


def test_sgml_segments_are_paired_by_id_and_may_hold_bare_signs(tmp_path):
    reference = sgml(
        tmp_path / "reference",
        '<seg id="1"> âge < 19 & <term tgt="toux|quinte"> tousse </term> </seg>',
        '<seg id="7"> un <term tgt="virus"> virus </term> </seg>',
    )
    hypothesis = sgml(
        tmp_path / "hypothesis",
        '<seg id="7"> un anti-virus </seg>',
        '<seg id="1"> âge &lt; 19 &amp; quinte </seg>',
    )
    scores = score(["a", "b"], reference, hypothesis, "en", "fr")
    assert counts(scores) == (2, 1, 2)
    assert scores["one_minus_term"] == pytest.approx(1 - (2 / 5 + 2 / 2) / 2)


@pytest.mark.parametrize(
    ("segments", "message"),
    [
        (['<seg id="2">a</seg>'], 'hyp.sgm lacks 1 of .*ref.sgm, such as id="1" in docid="d"'),
        (['<seg id="1">a</seg>', '<seg id="2">a</seg>'], 'ref.sgm lacks 1 of .* id="2"'),
        (['<seg id="1">a</seg>'] * 2, 'hyp.sgm, line 4: id="1" is used twice'),
        (['<seg id="1">a'], "hyp.sgm, line 3: the segment is malformed"),
        (['<seg id="1"><term>a</seg>'], "hyp.sgm, line 3: the segment is malformed"),
        ([], "hyp.sgm has no <seg> elements"),
    ],
)
def test_bad_sgml_is_refused_with_its_place(tmp_path, segments, message):
    reference = sgml(tmp_path / "ref.sgm", '<seg id="1">a</seg>')
    with pytest.raises(InputError, match=message):
        score(["a"], reference, sgml(tmp_path / "hyp.sgm", *segments), "en", "fr")


def test_bad_arguments_are_refused(tmp_path):
    (tmp_path / "empty.fr").touch()
    with pytest.raises(InputError, match=r"empty\.fr is empty"):
        score(["a"], ["a"], tmp_path / "empty.fr", "en", "fr")
    with pytest.raises(InputError, match="hypothesis has 2 segments but the reference has 1"):
        score(["a"], ["a"], ["a", "b"], "en", "fr")
    with pytest.raises(InputError, match="'flores200' is not a tokeniser"):
        one("a", "a", "a", tokenize="flores200")
    with pytest.raises(InputError, match="glossary is from en to fr, and not from en to"):
        score(["a"], ["a"], ["a"], "en", "es", GLOSSARY)


@pytest.mark.parametrize(
    ("tag", "reference", "hypothesis"),
    [
        ("ja", "この薬は一日に二回飲んでください。", "この薬を一日に二回飲んでください。"),
        ("th", "กรุณารับประทานยานี้วันละสองครั้ง", "โปรดรับประทานยานี้วันละสองครั้ง"),
    ],
)
def test_a_language_without_spaces_is_scored_by_its_characters(tag, reference, hypothesis):
    scores = score(["Take this twice a day."], [reference], [hypothesis], "en", tag)
    assert scores["bleu"] > 70
    assert "tok:char" in scores["signature"]
