import numpy as np

from raytm.decoding.batches import even_batches
from raytm.decoding.ctranslate import CTranslateDecoder
from raytm.model.folder import ModelFolder
from raytm.nn.decoded import length_limit


def batches(lengths, tokens, threads=1, kinds=None):
    sources = [[0] * length for length in lengths]
    return [*even_batches(sources, kinds or dict.fromkeys(range(len(sources))), tokens, threads)]


def test_a_few_sentences_of_unlike_lengths_share_a_batch_with_the_longest_first():
    assert batches([5, 70, 30], 1024) == [[1, 2, 0]]


def test_each_thread_gets_a_batch_of_the_same_size():
    assert [*map(len, batches([10] * 12, 1024, threads=2))] == [6, 6]
    assert [*map(len, batches([10] * 12, 50, threads=2))] == [3, 3, 3, 3]


def test_a_long_sentence_does_not_pad_many_short_ones():
    first, *others = batches([250] + [3] * 200, 1024)
    assert len(first) == 8
    assert sorted(first + [at for batch in others for at in batch]) == [*range(201)]


def test_kinds_are_kept_apart_and_a_sentence_without_one_is_left_out():
    assert batches([4, 5, 6, 7], 1024, kinds={0: "a", 1: "b", 3: "a"}) == [[3, 0], [1]]


def test_a_short_sentence_keeps_its_own_length_limit_beside_a_long_one(untrained):
    model = ModelFolder.open(untrained())
    texts = "A fever.", "She has a fever and a dry cough. " * 5
    short, long = (model.vocabulary.encode_source(text, [], "mask")[0] for text in texts)
    decoder = CTranslateDecoder(model, quantise=False)
    (beside,), _ = decoder.decode([short, long], 2)
    assert beside.cut and len(beside.ids) == length_limit(short) < length_limit(long)
    assert [[beside]] == decoder.decode([short], 2)


def test_a_searchs_own_attention_is_that_of_writing_its_translation_again(untrained):
    model = ModelFolder.open(untrained())
    texts = "A fever.", "She has a dry cough.", "He has no pain."
    sources = [model.vocabulary.encode_source(text, [], "mask")[0] for text in texts]
    searched, fresh = (CTranslateDecoder(model, quantise=False) for _ in range(2))
    targets = [best.ids for (best,) in searched.decode(sources[:2], 3, prefixes=[[9, 8], []])]
    tables = (each.attend(sources, [*targets, [7, 9]]) for each in (searched, fresh))
    for ours, theirs in zip(*tables, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_the_words_that_a_model_read_do_not_depend_on_its_batch(untrained):
    model = ModelFolder.open(untrained())
    texts = "She has a fever and a dry cough.", "He has no pain.", "A fever."
    sources = [model.vocabulary.encode_source(text, [], "mask")[0] for text in texts]
    decoder = CTranslateDecoder(model, quantise=False)
    for source, (beside,) in zip(sources, decoder.decode(sources, 2), strict=True):
        ((alone,),) = decoder.decode([source], 2)
        np.testing.assert_allclose(beside.peaks, alone.peaks, atol=1e-5)
