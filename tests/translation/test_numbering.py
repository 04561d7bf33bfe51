import sys

import pytest

from raytm import Translator

DECLINING = """
import re, sys
for line in sys.stdin:
    line = re.sub(r"(\\d[2-4]) files", r"\\1 файла", line.strip()).replace("files", "файлов")
    print(re.sub(r"\\d+ days", "много дней", line).replace("file", "файл").replace("day", "д."))
"""


@pytest.fixture(scope="module")
def russian():
    command = [sys.executable, "-S", "-X", "utf8", "-c", DECLINING]
    return Translator({"command": command}, source="en", target="ru")


def test_a_command_is_shown_a_number_for_each_plural_form(russian):
    result = russian.translate("{n, plural, one {# file} other {<b>#</b> files, # files}}")
    assert "few {<b>#</b> файлов, # файла} many {<b>#</b> файлов, # файлов}" in result.text
    assert "one {# файл}" in result.text and not result.flags


def test_a_count_outside_a_plural_stays_a_placeholder(russian):
    assert russian.translate("%d files").text == "%d файлов"


def test_a_form_whose_number_was_lost_is_asked_for_again_and_doubted(russian):
    result = russian.translate("{n, plural, one {# day} other {# days}}")
    assert result.text.count("#") == 4 and "grammar" in {flag.kind for flag in result.flags}
