import pytest

from raytm.core.errors import InputError


def test_the_layout_is_kept(translated):
    text = "Title\r\n=====\r\n\r\n  - one\r\n  2. two\r\nname    dose\tunit\r\n"
    assert translated("a.txt", text) == text.upper()


def test_a_wrapped_paragraph_is_translated_whole_and_wrapped_again(translated):
    text = "  Take one tablet each morning\n  with a glass of water.\nStop.\n"
    written = translated("a.txt", text, change=lambda words: words.replace("one", "a single"))
    assert translated.sources == ["Take one tablet each morning with a glass of water.", "Stop."]
    assert written == "  Take a single tablet each\n  morning with a glass of\n  water.\nStop.\n"


def test_what_looks_like_markup_reaches_the_engine_as_text(translated, translator_with):
    translator, text = translator_with(), r"If a < b, *stop* &amp; see C:\new."
    translated("a.txt", text, translator)
    assert translator.engine.asked == [text]


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_file_keeps_its_byte_order_mark_and_encoding(translated, codec):
    assert translated("a.txt", "café\n".encode(codec)) == "CAFÉ\n".encode(codec)


def test_a_file_in_an_unnamed_encoding_is_refused_with_its_line(translated):
    with pytest.raises(InputError, match=r"(?s)line 2: this is not UTF-8.*--input-encoding"):
        translated("a.txt", "tea\ncafé".encode("cp1252"))


def test_long_lines_of_a_list_are_not_joined(translated):
    line = "Check the pressure of each tyre before every long journey by car\n"
    translated(
        "a.txt", line + "Keep the keys in a safe and dry place that is known to the\nEuropean staff"
    )
    assert translated.sources[0] == line.strip() and len(translated.sources) == 2


def test_code_stays(translated):
    code = "$ make install\n```\nfor a in b\n```\n"
    assert translated("a.txt", f"run it:\n{code}done") == f"RUN IT:\n{code}DONE"
