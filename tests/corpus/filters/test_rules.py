import polars as pl
import pytest

from raytm.core.errors import InputError
from raytm.corpus.filters.mending import with_apostrophe
from raytm.corpus.filters.settings import Filters

REASONS = [
    ("He is ready.", "He is ready.", "untranslated"),
    ("LibreOffice Calc", "LibreOffice Calc", None),
    ("Paris", "Paris", None),
    ("---", "***", "no_text"),
    ("2024", "2024", None),
    ("Good coffee", "Bon caf\ufffd", "damaged"),
    ("Filename:", "Nom de fichier :", None),
    ("Yes.", "Oui, je le veux bien et je te remercie.", "truncated"),
    ("", "Rien.", "empty"),
    ("The door is open.", 'style="color:red">La porte est ouverte.', "markup"),
    ("Le chat dort sur le lit.", "The cat sleeps on the bed.", "swapped"),
    ("El gato duerme en la cama.", "Le chat dort sur le lit.", "source_language"),
    ("The dog sleeps in the kitchen.", "Der Hund schläft in der Küche.", "target_language"),
    ("She took the train to Lyon and came back at night.", "Elle a pris le train", "truncated"),
    ("Take 25 mg a day.", "Prenez 26 mg par jour.", "numbers"),
    ("It costs 1,500 euros.", "Cela coûte 150 euros.", "numbers"),
    ("We close at 10 p.m.", "Nous fermons à 22 h.", None),
    ("It weighs 1,500 kg.", "Il pèse 1500 kg.", None),
    ("He has 3 children.", "Il a trois enfants.", None),
    ("We saw 12 patients that week.", "Nous avons vu 12 patients cette semaine.", None),
    ("we saw 14 patients that week", "nous avons vu 14 patients cette semaine", "near_duplicate"),
    ("type 1 diabetes", "diabète de type 1", None),
    ("type 2 diabetes", "diabète de type 2", None),
    ("shingles", "zona", None),
    ("C", "C", None),
    ("C++", "C++", None),
]


def test_each_fault_has_its_reason_and_sound_pairs_have_none(filtered):
    judged = filtered(row[:2] for row in REASONS)
    assert judged.select("source", "target", "reason").rows() == REASONS


def test_mending_gives_the_text_that_translation_shows_the_model(filtered):
    mended = {
        ("Press <b>Save</b> &amp; wait.", "Cliquez sur <b>Enregistrer</b> &amp; attendez."): (
            "Press Save & wait.",
            "Cliquez sur Enregistrer & attendez.",
        ),
        ("Itâ€™s summer.", "Câ€™est lâ€™Ã©tÃ©."): ("It’s summer.", "C’est l’été."),
        ("_Open", "Ou_vrir"): ("Open", "Ouvrir"),
        ("If p &lt; 1", "Si p < 1"): ("If p < 1", "Si p < 1"),
        ("Done.</p>", "Terminé.&nbsp;"): ("Done.", "Terminé."),
    }
    untouched = [
        ("Add <file> to %s.", "Ajoutez <fichier> à %s."),
        ("«SÃO PAULO» and R&D", "«\xa0ÉTÉ\xa0» et R&D"),
    ]
    texts = filtered([*mended, *untouched]).select("source", "target").rows()
    assert texts == [*mended.values(), *untouched]


def test_a_filter_can_be_turned_off_or_given_a_threshold(filtered):
    pairs = [("Take 25 mg at <b>noon</b>.", "Prenez 26 mg à <b>midi</b>.")]
    assert filtered(pairs, numbers=False)["reason"].to_list() == [None]
    assert filtered(pairs, numbers=1)["reason"].to_list() == [None]
    assert filtered(pairs, enabled=False, numbers=True)["reason"].to_list() == ["numbers"]
    assert filtered(pairs, enabled=False).select("source", "target", "reason").rows() == [
        (*pairs[0], None)
    ]


def test_a_corpus_overrides_only_the_keys_that_it_gives():
    recipe = Filters(numbers=False, misaligned=2.0)
    own = Filters(misaligned=3.0).over(recipe)
    assert (own.is_on("numbers"), own.threshold("misaligned", 0)) == (False, 3)
    assert not Filters(enabled=False).over(recipe).is_on("misaligned")


@pytest.mark.parametrize(
    "pairs", [[("", "")], [("---", "")], [("a", "a")], [("a b " * 50_000, "1 " * 50_000)]]
)
def test_a_corpus_without_one_usable_pair_is_still_judged(filtered, pairs):
    assert filtered(pairs, enabled=True)["source"].len() == 1


def test_apostrophes_change_only_inside_words():
    texts = pl.Series(["l'eau qu'y a-t-il", "'cité' l’an", "rien"])
    assert with_apostrophe(texts, "’").to_list() == ["l’eau qu’y a-t-il", "'cité' l’an", "rien"]


def test_a_function_of_the_users_is_a_filter(filtered, tmp_path):
    path, pairs = tmp_path / "rules.py", [("Buy now!", "Achetez !"), ("Hello.", "Bonjour.")]
    path.write_text("def advert(source, target):\n    return source.str.contains('Buy')\n")
    judged = filtered(pairs, custom={"path": path, "function": "advert"})
    assert judged["reason"].to_list() == ["advert", None]
    path.write_text("def advert(source, target):\n    return [1]\n")
    with pytest.raises(InputError, match=r"rules\.py: the filter advert .* 1 scores for 2 pairs"):
        filtered(pairs, custom={"path": path, "function": "advert"})


@pytest.mark.parametrize(
    ("tag", "source", "target", "reason"),
    [
        ("ja", "Application", "アプリケーション", None),
        ("ja", "Thank you.", "どうもありがとうございました。", None),
        ("ja", "Restart the computer.", "コンピューターを再起動してください。", None),
        ("ja", "Yes.", "この薬は一日に二回、食事の後に飲んでください。", "ratio"),
        ("ja", "Take this medicine twice a day after a meal.", "はい。", "ratio"),
        ("th", "Thank you.", "ขอบคุณมากนะครับ", None),
    ],
)
def test_words_are_estimated_where_no_spaces_show_them(filtered, tag, source, target, reason):
    assert filtered([(source, target)], tag, enabled=False)["reason"].to_list() == [reason]
