import pytest

from raytm.languages.language import Language
from raytm.languages.parts_of_speech import is_used_as_verb


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("We |screen| all patients.", True),
        ("|Screen| the donors.", True),
        ("You must not |book| rooms.", True),
        ("Clean the |screen|.", False),
        ("It gives you |access|.", None),
        ("Go to |screen| 2.", None),
        ("Open the |selected| file.", None),
    ],
)
def test_only_a_clear_context_decides(marked, expected):
    before, term, after = marked.split("|")
    span = len(before), len(before + term)
    assert is_used_as_verb(before + term + after, *span, Language.of("en")) is expected
