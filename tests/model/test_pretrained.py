"""Hugging Face models: the real T5, and small ones of the other classes with random weights."""

import json
import shutil
import tracemalloc
from pathlib import Path
from unittest.mock import Mock

import ctranslate2
import pytest
import sentencepiece
import torch
import transformers
from safetensors.torch import load_file, save_file
from torch.nn.functional import cross_entropy

import raytm
from raytm.core.digests import Digests
from raytm.core.errors import InputError
from raytm.decoding.beams import Beam, length_limit
from raytm.decoding.ctranslate import CTranslateDecoder
from raytm.decoding.pytorch import beam_search
from raytm.decoding.search import search
from raytm.model.ctranslate import export_ctranslate2
from raytm.model.folder import ModelFolder, save_model
from raytm.model.language_tokens import find_token
from raytm.model.loading import fingerprint, open_model, pin
from raytm.model.seq2seq import Seq2Seq
from raytm.model.spec import ModelSpec
from raytm.model.specs import pretrained_spec
from raytm.model.weights import read_safetensors
from raytm.nn.controls import Controls
from raytm.nn.network import Batch
from raytm.pipeline.demo.corpus import write_demo_data

T5 = "google-t5/t5-small"
LINES = ["She has a fever.", "The doctor examined the heart and the lungs today."]
BART_LIKE = {"d_model": 32, "init_std": 0.3, "scale_embedding": True} | {
    f"{stack}_{key}": value
    for stack in ("encoder", "decoder")
    for key, value in {"layers": 1, "ffn_dim": 32, "attention_heads": 2}.items()
}


def build(family, folder, tokens=(">>spa<<", ">>fra<<"), declared=("en", None)):
    write_demo_data(folder / "data", 500)
    text = (folder / "data" / "corpus.tsv").read_text(encoding="utf-8").replace("\t", "\n")
    spm = folder / "data" / "sentencepiece.bpe.model"
    with spm.open("wb") as file:
        sentencepiece.SentencePieceTrainer.Train(
            sentence_iterator=iter([*text.splitlines(), "X Q Z K B D F G"]),
            model_writer=file,
            model_type="unigram" if family in ("mbart", "madlad") else "bpe",
            vocab_size=400,
            hard_vocab_limit=False,
            user_defined_symbols=["<2es>", "<2fr>", "<2FR>"] * (family == "madlad"),
            character_coverage=1,
            minloglevel=2,
        )
    processor = sentencepiece.SentencePieceProcessor(str(spm))
    pieces = processor.IdToPiece(list(range(3, len(processor))))
    table = folder / "data" / "vocab.json"
    if family == "marian":
        pieces = ["</s>", "<unk>", *tokens, "_____", *pieces[::-1], "<pad>"]
    else:
        pieces = ["<s>", "<pad>", "</s>", "<unk>", *pieces]
    ids = {piece: index for index, piece in enumerate(pieces)}
    table.write_text(json.dumps(ids))
    torch.manual_seed(0)
    if family == "marian":
        languages = dict(zip(("source_lang", "target_lang"), declared, strict=True))
        tokenizer = transformers.MarianTokenizer(str(spm), str(spm), str(table), **languages)
        special = dict.fromkeys(("pad_token_id", "decoder_start_token_id"), ids["<pad>"])
        config = transformers.MarianConfig(
            vocab_size=len(ids), eos_token_id=0, max_position_embeddings=32, **special, **BART_LIKE
        )
    elif family == "madlad":
        return build_madlad(folder, spm, len(processor))
    elif family == "mbart":
        # The published models have no tokenizer.json.
        shutil.copy(spm, folder)
        (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "MBart50Tokenizer"}')
        sizes = {"vocab_size": len(ids) + 53, "max_position_embeddings": 32}
        config = transformers.MBartConfig(decoder_start_token_id=2, **sizes, **BART_LIKE)
        transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
        return str(folder)
    else:
        if family == "m2m":
            tokenizer = transformers.M2M100Tokenizer(str(table), str(spm))
        else:
            joins = (
                (piece[:at], piece[at:]) for piece in pieces[4:] for at in range(1, len(piece))
            )
            merges = [(left, right) for left, right in joins if left in ids and right in ids]
            tokenizer = transformers.NllbTokenizer(ids, merges)
        config = transformers.M2M100Config(vocab_size=len(ids) + 210, **BART_LIKE)
    tokenizer.save_pretrained(folder)
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    return str(folder)


def build_madlad(folder, spm, size):
    """As it is published: a T5 with other control ids, an output layer, and no `shared.weight`."""
    shutil.copy(spm, folder / "spiece.model")
    tokenizer = {"tokenizer_class": "T5Tokenizer", "extra_ids": 0, "pad_token": "<s>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    config = {"model_type": "t5", "feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}
    config |= {"decoder_start_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    config |= {"vocab_size": size, "d_model": 32, "d_kv": 8, "d_ff": 32}
    config |= {"num_layers": 1, "num_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))
    made = transformers.AutoConfig.from_pretrained(folder)
    weights = transformers.AutoModelForSeq2SeqLM.from_config(made).state_dict()
    del weights["shared.weight"], weights["encoder.embed_tokens.weight"]
    weights["lm_head.weight"] = torch.randn(size, 32) / 4
    save_file(weights, folder / "model.safetensors")
    return str(folder)


@pytest.fixture(scope="module", params=["marian", "m2m", "nllb", "mbart", "madlad"])
def small(request, tmp_path_factory):
    return request.param, build(request.param, tmp_path_factory.mktemp(request.param))


def opened(name):
    return open_model(pin(ModelSpec(hf=name), "en", "fr"))


@pytest.fixture(scope="module")
def t5():
    try:
        pin(ModelSpec(hf=T5), "en", "fr")
    except InputError:
        pytest.skip(f"{T5} cannot be downloaded")
    terms = {"fever": "pyrexie", "hospital": "hôpital Ωμέγα"}
    return raytm.Translator(f"hf:{T5}", terms, source="en", target="fr", beam=2)


def test_ids_and_greedy_output_are_those_of_transformers(small):
    family, name = small
    model, tokenizer = opened(name), transformers.AutoTokenizer.from_pretrained(name)
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    controls, before, start = model.vocabulary.controls, ">>fra<< ", [tokenizer.pad_token_id]
    if family == "madlad":
        before, start = "<2fr> ", [0]
    elif family != "marian":
        codes = {"m2m": "en __fr__", "nllb": "eng_Latn fra_Latn", "mbart": "en_XX fr_XX"}
        tokenizer.src_lang, code = codes[family].split()
        before, start = "", [2, tokenizer.convert_tokens_to_ids(code)]
    sources = [model.vocabulary.encode_source(line, [], "none")[0] for line in LINES]
    assert sources == [tokenizer(before + line).input_ids for line in LINES]

    ours = search(model.network, controls, sources, [Beam(1, 12, controls) for _ in sources])
    for source, decoded in zip(sources, ours, strict=True):
        (written,) = theirs.generate(
            torch.tensor([source]),
            decoder_input_ids=torch.tensor([start]),
            max_new_tokens=12,
            forced_eos_token_id=None,
            suppress_tokens=[i for i in controls.never_written if i not in controls.tags],
        ).tolist()
        assert decoded.ids == [i for i in written[len(start) :] if i != controls.end]


def test_our_search_agrees_with_ctranslate2(small):
    model = opened(small[1])
    controls = model.vocabulary.controls
    sources = [model.vocabulary.encode_source(line, [], "none")[0] for line in LINES]
    beams = [Beam(3, length_limit(source), controls) for source in sources]
    ours = search(model.network, controls, sources, beams)
    theirs = CTranslateDecoder(model, quantise=False).decode(sources, 3)
    assert [each.ids[:20] for each in ours] == [best.ids[:20] for (best,) in theirs]
    assert [best for best, *_ in beam_search(model.network, controls, sources, 3)] == ours


@pytest.mark.parametrize("mode", ["force", "guarantee"])
def test_an_untuned_model_delivers_terms_that_it_cannot_even_spell(small, mode):
    terms = {"fever": "grosse fièvre", "heart": "Ωμέγα 10⁶"}
    translator = raytm.Translator(f"hf:{small[1]}", terms, source="en", target="fr", beam=2)
    result = translator.translate("a fever of the heart in {place}", terms=mode)
    assert all(text in result.text for text in (*terms.values(), "{place}")), result


@pytest.mark.slow
def test_fine_tuning_adds_tags_and_leaves_a_folder_that_needs_nothing_else(
    cluster, small, write_recipe, tmp_path
):
    shutil.copytree(small[1], tmp_path / "start")
    recipe = write_recipe(
        tmp_path,
        pairs=200,
        model={"init": "hf:./start", "dropout": 0.1},
        training={"max_steps": 10, "batch_tokens": 300, "learning_rate": 0.01, "workers": 1},
    )
    folder = raytm.run(recipe, until="model").model
    shutil.rmtree(tmp_path / "start")
    history = json.loads((folder / "training.json").read_text())
    assert history["validations"][-1]["parts"]["held-out"] < history["before"]["held-out"]
    model = ModelFolder.open(folder)
    assert (model.description.tag_style, model.vocabulary.input_pieces[-1]) == ("mask", "<MASK>")
    translator = raytm.Translator(folder, beam=2)
    assert translator.translate(LINES[0], terms="tag").text
    assert "fièvre" in translator.translate(LINES[0]).text.lower()


def test_transformers_translates_with_an_export_as_raytm_does(small, command_in_process, tmp_path):
    model = opened(small[1])
    vocabulary, controls = model.vocabulary, model.vocabulary.controls
    save_model(tmp_path / "tuned", model.description, model.network, vocabulary, b"")
    done = command_in_process("export", "hf", tmp_path / "tuned", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "out")
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(tmp_path / "out")
    sources = [vocabulary.encode_source(line, [], "none")[0] for line in LINES]
    assert tokenizer(LINES).input_ids == sources
    # The model folder's own export is held to the same words.
    ours = CTranslateDecoder(ModelFolder.open(tmp_path / "tuned"), quantise=False).decode(
        sources, 1
    )
    batch, given = tokenizer(LINES, padding=True, return_tensors="pt"), len(controls.start)
    written = theirs.generate(**batch, num_beams=1, max_new_tokens=7 + given)
    for (best,), ids in zip(ours, written.tolist(), strict=True):
        assert ids[given:][: len(best.ids)] == best.ids[:8]
        text = tokenizer.decode(ids, skip_special_tokens=True)
        assert text.split() == vocabulary.target.decode(best.ids[:8]).split()


def test_a_network_of_our_own_is_not_exported_for_transformers(untrained, command_in_process):
    done = command_in_process("export", "hf", folder := untrained(), folder / "out")
    assert (done.returncode, "transformers has no class" in done.stderr) == (2, True)


def test_t5_translates_and_obeys_a_glossary_untuned(t5):
    assert t5.translate("The house is small.").text == "La maison est petite."
    assert "fièvre" in t5.translate("She has a fever.", terms="off").text
    obeying = t5.translate("She has a fever and a dry cough.").text
    assert ("pyrexie" in obeying, "fièvre" in obeying) == (True, False)
    assert "hôpital Ωμέγα" in t5.translate("Go to the hospital.").text


def test_t5_loses_no_sign_that_it_cannot_spell(t5):
    dose = t5.translate("Patients aged ≥ 65 years were given 20 µg and 10⁶ cells.").text
    assert [sign in dose for sign in ("≥ 65", "µg", "10⁶")] == [True] * 3, dose
    assert "Enregistrer</b>" in t5.translate("Click <b>Save</b> now.").text


def test_t5_gets_its_own_ids_but_text_spells_no_control(t5):
    vocabulary, tokenizer = opened(T5).vocabulary, transformers.AutoTokenizer.from_pretrained(T5)
    text = "L’hôpital… “COVID-19” (ﬁèvre)"
    expected = tokenizer(f"translate English to French: {text}").input_ids
    assert vocabulary.encode_source(text, [], "none")[0] == expected
    controls = {vocabulary.controls.end, *vocabulary.controls.never_written}
    spelled = set(vocabulary.source.encode("</s> <pad> <extra_id_0> <S>"))
    assert spelled & controls <= {vocabulary.controls.unknown}


def test_t5_asks_for_what_it_does_not_know(t5):
    with pytest.raises(InputError, match="Give --from and --to"):
        raytm.Translator(f"hf:{T5}")
    with pytest.raises(InputError, match="--prefix"):
        raytm.Translator(f"hf:{T5}", source="en", target="eu")


def test_a_row_of_underscores_is_no_language_code(tmp_path):
    name, table = build("marian", tmp_path), tmp_path / "vocab.json"
    table.write_text(table.read_text().replace(">>", "").replace("<<", ""))
    vocabulary = opened(name).vocabulary
    assert vocabulary.controls.prefix == ()
    assert vocabulary.target.pieces.index("_____") not in vocabulary.controls.never_written


@pytest.mark.parametrize(
    ("family", "tag", "code"),
    [
        ("nllb", "ko", "kor_Hang"),
        ("nllb", "no", "nob_Latn"),
        ("nllb", "ps", "pbt_Arab"),
        ("nllb", "ar", "arb_Arab"),
        ("nllb", "zh-TW", "zho_Hant"),
        ("m2m", "nb", "__no__"),
        ("marian", "pt-BR", ">>pob<<"),
        ("marian", "pt", ">>por<<"),
    ],
)
def test_a_language_finds_its_code(family, tag, code):
    from transformers.models.m2m_100 import tokenization_m2m_100 as m2m
    from transformers.models.nllb import tokenization_nllb as nllb

    codes = {
        "nllb": nllb.FAIRSEQ_LANGUAGE_CODES,
        "m2m": [f"__{each}__" for each in m2m.FAIRSEQ_LANGUAGE_CODES["m2m100"]],
        "marian": [">>pob<<", ">>por<<"],
    }
    assert find_token(tag, codes[family], ModelSpec(hf=family)) == code


@pytest.mark.parametrize(
    ("declared", "tag", "token"),
    [
        ("pt", "pt-BR", ">>pob<<"),
        ("pt", "pt", ">>por<<"),
        ("pt", None, ">>por<<"),
        ("zho", "zh", ">>cmn_Hans<<"),
        ("zho", None, ">>cmn_Hans<<"),
        ("zh", "zh-TW", ">>cmn_Hant<<"),
        ("zho", "yue", ">>yue<<"),
    ],
)
def test_an_opus_model_gets_the_token_of_the_variety_that_is_asked_for(
    tmp_path, declared, tag, token
):
    tokens = [f">>{each}<<" for each in ("por", "pob", "cmn", "cmn_Hans", "cmn_Hant", "yue")]
    pinned = pin(ModelSpec(hf=build("marian", tmp_path, tokens, ("eng", declared))), None, tag)
    assert pin(pinned, None, tag) == pinned
    vocabulary = open_model(pinned).vocabulary
    assert [vocabulary.source.pieces[each] for each in vocabulary.controls.prefix] == [token]
    assert pinned.target == (tag or declared[:2])


@pytest.fixture(scope="module")
def declaring(tmp_path_factory):
    """Name a Marian model without language tokens, which declares these languages."""
    folder = tmp_path_factory.mktemp("declaring")
    build("marian", folder, tokens=())

    def declare(source, target):
        settings = {"source_lang": source, "target_lang": target}
        (folder / "tokenizer_config.json").write_text(json.dumps(settings))
        return ModelSpec(hf=str(folder))

    return declare


@pytest.mark.parametrize(
    ("declared", "given", "pinned"),
    [
        ("zho eng", "- -", "zh en"),
        ("zho eng", "zh-TW en-GB", "zh-TW en-GB"),
        ("zho ceb", "yue -", "yue ceb"),
        ("msa hbs", "id sr-Latn", "id sr-Latn"),
        ("nor heb", "nn -", "nn he"),
        ("en fr", "en-US fr-CA", "en fr"),
        ("roa mul", "fr de", "fr de"),
        ("ROMANCE jap", "fr ja", "fr ja"),
    ],
)
def test_an_opus_model_has_the_languages_that_it_declares(declaring, declared, given, pinned):
    spec = pin(declaring(*declared.split()), *(tag.strip("-") or None for tag in given.split()))
    assert fingerprint(spec, Digests(Path(spec.hf)))[1:] == (None, *pinned.split())


@pytest.mark.parametrize(("source", "target"), [("fr", "de"), ("zh", "de"), ("en", "zh")])
def test_an_opus_model_is_refused_for_languages_that_it_does_not_declare(declaring, source, target):
    with pytest.raises(InputError, match="translates from zh to en"):
        pin(declaring("zho", "eng"), source, target)


def test_a_model_without_tokens_cannot_write_another_member_of_its_macrolanguage(declaring):
    with pytest.raises(InputError, match="its target would be yue"):
        pin(declaring("eng", "zho"), "en", "yue")


def test_madlad_reads_with_its_embedding_and_writes_with_its_output_layer(tmp_path):
    model = opened(build("madlad", tmp_path))
    published = load_file(tmp_path / "model.safetensors")
    model.network.save(tmp_path / "saved")
    for network in model.network, Seq2Seq.load(str(tmp_path / "saved")):
        inner = network.inner
        for layer in inner.encoder.embed_tokens, inner.decoder.embed_tokens:
            assert layer.weight[:-4].equal(published["decoder.embed_tokens.weight"])
        assert inner.lm_head.weight[:-4].equal(published["lm_head.weight"])
        assert not inner.config.scale_decoder_outputs


def test_madlads_token_may_be_given_as_a_prefix_but_no_text_spells_it(tmp_path):
    vocabulary = opened(build("madlad", tmp_path)).vocabulary
    given = open_model(pin(ModelSpec(hf=str(tmp_path), prefix="<2fr> "), "en", "fr")).vocabulary
    assert given.controls.prefix == vocabulary.controls.prefix
    assert vocabulary.controls.prefix[-1] not in vocabulary.source.encode("a <2fr> b")


def test_a_letter_that_has_no_piece_is_spelt_in_bytes_where_the_model_has_them(tmp_path):
    with (tmp_path / "bytes.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.Train(
            sentence_iterator=iter(LINES),
            model_writer=file,
            vocab_size=300,
            hard_vocab_limit=False,
            byte_fallback=True,
            user_defined_symbols=["<2fr>"],
            minloglevel=2,
        )
    theirs = sentencepiece.SentencePieceProcessor(str(tmp_path / "bytes.model"))
    subwords = opened(
        build_madlad(tmp_path, tmp_path / "bytes.model", len(theirs))
    ).vocabulary.target
    assert subwords.encode("the Ω") == theirs.Encode("the Ω")
    assert subwords.decode(theirs.Encode("the Ω")) == "the Ω"


def test_an_mbart_that_cannot_translate_the_pair_is_refused(tmp_path):
    folder = Path(build("mbart", tmp_path / "mbart-large-50-many-to-one-mmt"))
    with pytest.raises(InputError, match="to en, but here its target would be fr"):
        opened(str(folder))
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "MBartTokenizer"}')
    with pytest.raises(InputError, match="not an mBART-50 model"):
        raytm.Translator(f"hf:{folder}", source="fr")


def test_an_int8_export_is_ctranslate2s_own(small, tmp_path):
    model = opened(small[1])
    for precision in "int8", "float32":
        export_ctranslate2(model, tmp_path / precision, precision)
    pieces = model.vocabulary.target.pieces
    ours, theirs = (
        ctranslate2.Translator(str(tmp_path / precision), compute_type="int8")
        .score_batch([pieces[20:30]], [pieces[40:50]])[0]
        .log_probs
        for precision in ("int8", "float32")
    )
    assert ours == pytest.approx(theirs, abs=0.02)
    sizes = [(tmp_path / each / "model.bin").stat().st_size for each in ("int8", "float32")]
    assert sizes[0] < sizes[1]


def exported(folder, size):
    """A saved network of transformers', with numbers for its pieces, as CTranslate2 opens it."""
    pieces, controls = [*map(str, range(size))], Controls(start=(0,))
    vocabulary = Mock(input_pieces=pieces, target=Mock(pieces=pieces), controls=controls)
    config = json.loads((folder / "config.json").read_text())
    spec = pretrained_spec(read_safetensors(folder.glob("*.safetensors")), config, size)
    export_ctranslate2(Mock(ctranslate_spec=lambda: spec, vocabulary=vocabulary), folder / "out")
    return ctranslate2.Translator(str(folder / "out"))


def test_an_export_holds_little_of_the_network_in_memory(tmp_path):
    sizes = {"d_model": 256, "encoder_ffn_dim": 512, "decoder_ffn_dim": 512, "vocab_size": 100}
    inner = transformers.M2M100ForConditionalGeneration(transformers.M2M100Config(**sizes))
    inner.save_pretrained(tmp_path)
    tracemalloc.start()
    exported(tmp_path, 100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.3 * 4 * inner.num_parameters()


T5_LIKE = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_decoder_layers": 2}


@pytest.mark.parametrize(
    ("kind", "sizes", "dtype"),
    [
        ("T5", T5_LIKE, torch.float32),
        ("T5", T5_LIKE | {"feed_forward_proj": "gated-gelu"}, torch.bfloat16),
        ("MT5", T5_LIKE, torch.float32),
        ("Marian", BART_LIKE | {"pad_token_id": 19, "activation_function": "swish"}, torch.float16),
        ("M2M100", BART_LIKE, torch.float32),
        ("MBart", BART_LIKE, torch.float32),
    ],
)
def test_an_export_has_the_models_own_probabilities(kind, sizes, dtype, tmp_path):
    torch.manual_seed(0)
    config = getattr(transformers, f"{kind}Config")(vocab_size=20, **sizes)
    inner = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
    # Fresh biases and norms are all alike, and would hide one in the wrong place.
    for each in inner.state_dict().values():
        each += torch.randn_like(each) / 5 * (each.squeeze().dim() == 1)
    inner.to(dtype).save_pretrained(tmp_path, max_shard_size="20KB")
    (scored,) = exported(tmp_path, 20).score_batch([["5", "6", "9"]], [["7", "8"]])
    source = torch.tensor([[5, 6, 9, 2]])
    logits = inner.float()(source, decoder_input_ids=torch.tensor([[0, 7, 8]])).logits
    expected = logits[0].log_softmax(-1)[range(3), [7, 8, 2]]
    assert scored.log_probs == pytest.approx(expected.tolist(), abs=0.01)


def test_pickled_and_sharded_weights_give_the_same_model(tmp_path, monkeypatch):
    name = build("marian", tmp_path)

    def translate():
        return raytm.Translator(f"hf:{name}", target="fr", beam=1).translate(LINES[0]).text

    expected, inner = translate(), transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    (tmp_path / "model.safetensors").unlink()
    torch.save(inner.state_dict(), tmp_path / "pytorch_model.bin")
    with monkeypatch.context() as bare, pytest.raises(InputError, match=r"raytm\[hf\]"):
        bare.setattr("raytm.core.extras.find_spec", lambda name: None)
        translate()
    assert translate() == expected
    (tmp_path / "pytorch_model.bin").unlink()
    inner.save_pretrained(tmp_path, max_shard_size="20KB")
    assert translate() == expected
    shard = next(tmp_path.glob("model-*.safetensors"))
    shard.write_bytes(shard.read_bytes()[:-9])
    with pytest.raises(InputError, match=f"{shard.name} is cut short"):
        translate()


@pytest.mark.parametrize(
    "kind", [{}, {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}]
)
def test_t5_without_padding_has_the_loss_and_gradients_of_transformers_own(kind):
    torch.manual_seed(0)
    sizes = {
        "vocab_size": 30,
        "d_model": 16,
        "d_kv": 4,
        "d_ff": 32,
        "num_layers": 2,
        "num_heads": 2,
    }
    inner = transformers.T5ForConditionalGeneration(transformers.T5Config(**sizes, **kind))
    network = Seq2Seq(inner).unfreeze()
    weights = [each for each in network.parameters() if each.requires_grad]
    pairs = [([5, 6, 7, 8, 9, 1], [0, 10, 1]), ([11, 1], [0, 12, 13, 14, 15, 1])]

    def alone(source, target):
        logits = inner(torch.tensor([source]), decoder_input_ids=torch.tensor([target[:-1]])).logits
        return cross_entropy(
            logits[0], torch.tensor(target[1:]), reduction="sum", label_smoothing=0.1
        )

    losses = network.loss(Batch.of(*zip(*pairs, strict=True)), 0.1), sum(alone(*p) for p in pairs)
    ours, theirs = ([loss, *torch.autograd.grad(loss, weights)] for loss in losses)
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)
    with torch.autocast("cpu", torch.bfloat16):
        halved = network.loss(Batch.of(*zip(*pairs, strict=True)), 0.1)
    assert halved.item() == pytest.approx(ours[0].item(), rel=0.05)
    assert network.loss(Batch.of(*zip(*pairs, strict=True)), 0.1, 0.5) != ours[0]


def test_every_weight_that_trains_gets_a_gradient_as_ddp_requires(small):
    network = opened(small[1]).network.unfreeze()
    network(Batch.of([[5, 6, 2]], [[2, 7, 8, 2]]), 0.1, 0.1).backward()
    assert all(each.grad is not None for each in network.parameters() if each.requires_grad)


def test_the_hub_is_not_asked_to_convert_a_model(small, monkeypatch):
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    Seq2Seq.load(small[1])
    assert transformers.modeling_utils.is_env_variable_true("DISABLE_SAFETENSORS_CONVERSION")


def test_a_model_for_other_languages_is_refused(small):
    with pytest.raises(InputError, match="no code for the language tlh"):
        raytm.Translator(f"hf:{small[1]}", source="en", target="tlh")


def test_a_model_that_asks_to_run_code_is_refused(tmp_path):
    class Eager:
        def __reduce__(self):
            return type(tmp_path).touch, (tmp_path / "ran",)

    name = build("marian", tmp_path)
    (tmp_path / "model.safetensors").unlink()
    torch.save({"weights": Eager()}, tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="ask to run code"):
        raytm.Translator(f"hf:{name}", target="fr")
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"auto_map": {"AutoConfig": "a.B"}}))
    with pytest.raises(InputError, match="asks to run code"):
        raytm.Translator(f"hf:{name}", target="fr")
    assert not (tmp_path / "ran").exists()


def test_a_model_that_cannot_be_had_says_what_to_do(command, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = command("translate", "hf:nobody/nothing", "--from", "en", "--to", "fr")
    assert (done.returncode, "hf:./FOLDER" in done.stderr) == (2, True)


def test_a_preposition_that_the_verb_brings_stays_outside_the_tag(t5):
    assert "<b>Enregistrer</b>" in t5.translate("Click <b>Save</b> now.").text
