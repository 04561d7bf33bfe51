import pytest

from raytm import Translator
from raytm.core.errors import InputError


@pytest.mark.parametrize("has_markup", [False, True])
def test_only_the_words_of_values_change(translated, shouting_command, has_markup):
    def catalogue(word):
        return (
            f'{{"b" : "{word} \\"{{name}}\\"\\n<b>{word}</b>",\n  "a": [1.50, null, "", '
            f'"{{n, plural, one {{# {word}}} other {{# {word}}}}}", '
            f"\"{word} | {{'@'}} @:a.b {word}\"]}}"
        )

    translator = Translator(shouting_command) if has_markup else None
    assert translated("a.json", catalogue("file"), translator) == catalogue("FILE")


def test_a_file_that_escapes_its_accents_goes_on_doing_so(translated):
    assert translated("a.json", '["caf\\u00e9"]') == '["CAF\\u00c9"]'


@pytest.mark.parametrize(
    ("text", "message"),
    [('{\n"a": b}', "line 2: this is not JSON"), ("[" * 9999, "nest too deep")],
    ids=["syntax", "depth"],
)
def test_a_bad_file_is_refused(translated, text, message):
    with pytest.raises(InputError, match=message):
        translated("a.json", text)
