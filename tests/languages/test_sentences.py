import pytest
from hypothesis import given
from hypothesis import strategies as st

from raytm.languages.language import Language
from raytm.languages.sentences import split_sentences


@pytest.mark.parametrize(
    ("tag", "marked"),
    [
        ("en", "Take one tablet. |Do not drive. |Call us if dizzy."),
        ("en", "Dr. Li and J. R. Smith gave 0.125 mg. |It worked!  |Why?"),
        ("en", "Use a drug (e.g. Advil), as Wu et al. (2020) do in Fig. 2 and No. 3. |No. |Stop."),
        ("en", 'She said "Stop." |"Why?" he asked. |(Nobody knew.) |20 left.'),
        ("en", "1. Take vitamin D. |Keep at 4 °C. |Treat E. coli in the U.S. Army."),
        ("en", "Select the slide(s). |Click OK. |Give approx. 5 mmol/l. |Set com.sun.Date."),
        ("en", "She said: \"It's late. |We're done.\" |Mr. Li left."),
        ("en", 'It was "ineffective."|Others said “it works.”|Drop public."Users" now.'),
        ("de", "Am 3. Mai kam z. B. Prof. Weber. |Er ging."),
        ("fr", "« Ça va ? » |M. Roy prend 5 g. |Oui !"),
        ("es", "Llame al Dr. Ruiz. |¿Tiene fiebre?"),
        ("ru", "Это А. С. Иванов. |Он врач."),
        ("zh", "他说：“发烧了。”|真的吗？！|服用0.5克。"),
    ],
)
def test_a_paragraph_is_cut_at_the_ends_of_sentences_only(tag, marked):
    text = marked.replace("|", "")
    sentences = [text[start:end] for start, end in split_sentences(text, Language.of(tag))]
    assert sentences == [sentence.strip() for sentence in marked.split("|")]


@given(st.text('Aa1.!。"» \n\u00a0<>/'))
def test_sentences_cover_everything_but_whitespace(text):
    sentences = [text[start:end] for start, end in split_sentences(text, Language.of("en"))]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
