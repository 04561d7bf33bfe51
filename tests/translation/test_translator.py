"""The translator, on the demo's trained model."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import ctranslate2
import pytest
import sentencepiece
import torch

from raytm import Glossary, Translator
from raytm.core.errors import InputError
from raytm.decoding.beams import Beam, length_limit
from raytm.decoding.ctranslate import CTranslateDecoder
from raytm.decoding.search import search
from raytm.glossary.entries import Entry
from raytm.model.folder import ModelFolder
from raytm.nn.controls import Controls


@pytest.fixture(scope="module")
def translator(trained):
    return Translator(trained)


@pytest.fixture(scope="module")
def sources(demo):
    lines = (demo[0] / "corpus.tsv").read_text(encoding="utf-8").splitlines()[:40]
    sentences = [line.split("\t")[0] for line in lines]
    # Shuffled words leave the model unsure, so that the searches have real choices to make.
    return sentences + [" ".join(sorted(sentence.split())) for sentence in sentences]


@pytest.mark.parametrize("beam", [1, 5])
def test_our_search_agrees_with_ctranslate2_in_float32(trained, sources, beam):
    model = ModelFolder.open(trained)
    ids = [model.vocabulary.encode_source(source, [], "mask")[0] for source in sources]
    ours = search(
        model.network, Controls(), ids, [Beam(beam, length_limit(each), Controls()) for each in ids]
    )
    assert [[each] for each in ours] == CTranslateDecoder(model, quantise=False).decode(ids, beam)


def test_the_searches_agree_with_separate_vocabularies_and_at_the_length_limit(untrained, sources):
    model = ModelFolder.open(untrained(joint=False))
    ids = [model.vocabulary.encode_source(source, [], "mask")[0] for source in sources[:8]]
    ours = search(
        model.network, Controls(), ids, [Beam(3, length_limit(each), Controls()) for each in ids]
    )
    assert any(decoded.cut for decoded in ours)
    assert [[each] for each in ours] == CTranslateDecoder(model, quantise=False).decode(ids, 3)


@pytest.mark.parametrize("mode", ["off", "tag", "force", "guarantee"])
def test_a_batch_gives_what_its_sentences_give_alone(translator, sources, mode):
    alone = [translator.translate(source, terms=mode) for source in sources[:20]]
    assert translator.translate(sources[:20], terms=mode) == alone


@pytest.mark.parametrize("mode", ["tag", "force", "guarantee"])
def test_the_glossary_outranks_the_usual_translation(translator, mode):
    usual = {"headache": "mal de tête", "itching": "démangeaison", "jaundice": "jaunisse"}
    results = translator.translate(
        [f"The {term} gets worse at night." for term in usual], terms=mode
    )
    obeying = [
        result.terms[0].status != "missed" and "nuit" in result.text and target not in result.text
        for result, target in zip(results, usual.values(), strict=True)
    ]
    assert obeying == [True] * 3, results


def test_four_threads_with_four_glossaries_get_what_one_thread_gets(translator, sources):
    glossaries = [{"the": word, "fever": f"fièvre {word}"} for word in ("un", "deux", "Ω", "zona")]
    modes, threads = ("guarantee", "force", "tag", "guarantee"), torch.get_num_threads()
    calls = [
        {"glossary": glossary, "terms": mode, "beam": beam}
        for glossary, mode, beam in zip(glossaries, modes, (5, 2, 3, 1), strict=True)
    ]
    lines = [*sources[:6], "She has a <b>fever</b> today."]
    alone = [translator.translate(lines, **call) for call in calls]
    assert [each[-1].terms[0].targets for each in alone] == [[g["fever"]] for g in glossaries]
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda call: translator.translate(lines, **call), calls * 2)] == alone * 2
    assert translator.translate("fever").text == "fièvre"
    assert torch.get_num_threads() == threads


def test_an_edited_entry_changes_the_next_translation(trained, tmp_path):
    translator, path = Translator(trained), tmp_path / "terms.csv"
    for target in "pyrexie", "Ωmega-fièvre":
        path.write_text(f"fever,{target}\n", encoding="utf-8")
        translator.glossary = path
        assert translator.translate("fever").text == target
        assert target in translator.translate("Tell the nurse about the fever.").text


def test_a_forbidden_target_stays_out(trained):
    source = "The doctor examined the heart."
    assert "médecin" in Translator(trained).translate(source).text
    for targets in (), ("praticien",):
        glossary = Glossary([Entry("doctor", targets, ("médecin",))], "en", "fr")
        for mode in "force", "guarantee":
            result = Translator(trained, glossary, terms=mode).translate(source)
            assert "médecin" not in result.text
            assert all(target in result.text for target in targets)


def test_one_term_takes_a_different_target_in_each_line(translator):
    text = "The risk of malaria is low."
    lines = [
        {"text": text, "terms": [{"source": "malaria", "targets": [t]}]} for t in ("gale", "zona")
    ]
    first, second = translator.translate(lines)
    assert ["gale" in first.text, "zona" in first.text] == [True, False]
    assert ["gale" in second.text, "zona" in second.text] == [False, True]
    assert (first.terms[0].start, first.terms[0].end) == (12, 19)


def test_every_sentence_of_a_paragraph_is_translated(translator):
    sentences = ["Take zinc for 3 days.", "He is allergic to iron.", "The risk of malaria is low."]
    whole = translator.translate(" ".join(sentences))
    assert whole.text == " ".join(map(str, translator.translate(sentences)))
    assert " ".join(sentences)[whole.terms[0].start : whole.terms[0].end] == "malaria"


def test_a_line_far_longer_than_the_model_takes_keeps_every_term(translator):
    result = translator.translate("the fever and the cough and " * 100)
    assert result.text.count("fièvre") >= 100
    assert len(result.terms) == 100


def test_text_that_spells_a_tag_is_only_text(translator):
    result = translator.translate("Wear a MASK, press <S> and </s> for the fever.")
    assert [result.text.count(text) for text in ("<S>", "</s>", "fièvre")] == [1, 1, 1]


def test_a_number_is_kept_or_flagged(translator):
    assert translator.translate("102").text == "102"
    doses = translator.translate([f"Take {dose} mg of zinc every day." for dose in (5, 20, 50)])
    for dose, result in zip(("5", "20", "50"), doses, strict=True):
        assert (re.findall(r"\d+", result.text) == [dose]) == (not result.flags), result
    assert not all(result.flags for result in doses)
    result = translator.translate("Give 0.125 mg and 7,777.5 g to 9813 of them")
    assert "number" in [flag.kind for flag in result.flags]


def test_a_bad_line_does_not_stop_the_others(translator):
    results = translator.translate(["fever", "a " * 50_000, "", {"txt": "a"}, "fever"])
    assert [result.text for result in results] == ["fièvre", "", "", "", "fièvre"]
    assert [bool(result.error) for result in results] == [False, True, False, True, False]


@pytest.mark.parametrize("mode", ["tag", "force", "guarantee"])
def test_odd_text_is_translated_without_an_error(translator, mode):
    lines = ["\x00 \x01", "\ufeff", "\x1b[32mfever\x1b[0m", "fe\u0301ver fever\xa0%s", "▁ fever ▁"]
    assert not any(result.error for result in translator.translate(lines, terms=mode))


def test_a_stream_is_not_read_to_its_end(translator):
    endless = iter(lambda: "fever", None)
    assert next(translator.stream(endless)).text == "fièvre"


def test_the_exported_model_translates_without_raytm(command, trained, translator, tmp_path):
    assert command("export", "ctranslate2", trained, tmp_path).returncode == 0
    source, target = (
        sentencepiece.SentencePieceProcessor(str(tmp_path / f"{side}.spm"))
        for side in ("source", "target")
    )
    text = "He is allergic to aspirin."
    (result,) = ctranslate2.Translator(str(tmp_path), compute_type="int8").translate_batch(
        [source.encode(text, out_type=str)], beam_size=1
    )
    ours = translator.translate(text, terms="off", beam=1)
    assert target.decode(result.hypotheses[0]) == ours.text
    assert "is not empty" in command("export", "ctranslate2", trained, tmp_path).stderr


@pytest.mark.parametrize(
    "name", ["model.json", "weights.safetensors", "target.spm", "glossary.json"]
)
def test_a_damaged_model_folder_is_named(trained, tmp_path, name):
    folder = shutil.copytree(ModelFolder.open(trained).path, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(InputError, match=name):
        Translator(folder)
    (folder / name).unlink()
    with pytest.raises(InputError, match=name):
        Translator(folder)


def test_a_newer_model_format_is_refused(trained, tmp_path):
    description = json.loads((ModelFolder.open(trained).path / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(description | {"format": 99}))
    with pytest.raises(InputError, match="Upgrade raytm"):
        Translator(tmp_path)
