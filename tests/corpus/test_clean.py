import polars as pl
import pytest

from raytm.corpus.clean import clean
from raytm.corpus.settings import Cleaning
from raytm.languages.language import Language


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
def test_words_are_estimated_where_no_spaces_show_them(tag, source, target, reason):
    pairs = pl.DataFrame({"source": [source], "target": [target]})
    cleaned = clean(pairs, Cleaning(), Language.of("en"), Language.of(tag))
    assert cleaned["reason"].to_list() == [reason]
