"""Engines that are not one model: commands, `copy` and chains."""

import json
import sys

import psutil
import pytest

from raytm import Translator
from raytm.core.errors import InputError
from raytm.engines import spec
from raytm.engines.engine import Abilities, Candidate, Engine, EngineKeys


def python(code, *arguments, **keys):
    return {"command": [sys.executable, "-X", "utf8", "-c", code, *arguments], **keys}


UPPER = python("import sys; sys.stdout.write(sys.stdin.read().upper())")


def test_a_command_gets_whole_lines_and_blank_ones_stay():
    lines = ["One. Two.", "", "trois\u2028é", "a\nb"]
    assert [*map(str, Translator(UPPER).translate(lines))] == ["ONE. TWO.", "", "TROIS É", "A B"]


def test_a_command_gets_a_line_as_it_is_written():
    lines = ["a\tb  c", "\t<b>Save</b> &as&nbsp;%s ", "{n, plural, one {# a} other {# b}}"]
    for engine in {"command": ["cat"]}, "copy", ["copy", {"command": ["cat"]}]:
        results = Translator(engine).translate(lines)
        assert [(each.text, each.flags) for each in results] == [(line, []) for line in lines]


def test_a_command_gets_only_the_text_of_an_icu_message():
    result = Translator(UPPER).translate("{0, plural, one {# file} other {# files}}")
    assert result.text == "{0, plural, one {# FILE} other {# FILES}}"


def test_a_new_engine_is_a_class_and_its_keys():
    class Dictionary(Engine):
        abilities = Abilities(tags=True)

        def translate(self, segments, strategy):
            words = (" ".join(c.targets[0] for c in each.constraints) for each in segments)
            return [[Candidate("nothing"), Candidate(text)] for text in words]

    class DictionaryKeys(EngineKeys):
        dictionary: bool = False

        def engines(self):
            return super().engines() | {"dictionary": Dictionary}

    class Wired(DictionaryKeys, spec.EngineSpec):
        pass

    translator = Translator(Wired(dictionary=True), {"fever": "fièvre"}, source="en", target="fr")
    result = translator.translate("a <b>fever</b> for %s")
    assert (result.text, result.flags) == ("<b>fièvre</b> %s", [])


def test_arguments_and_lines_never_meet_a_shell(tmp_path):
    text = f"$(touch {tmp_path}/ran); `true` > {tmp_path}/ran"
    echo = python("import sys; print(sys.argv[1], input())", text)
    assert Translator(echo).translate(text).text == f"{text} {text}"
    assert not (tmp_path / "ran").exists()
    with pytest.raises(InputError, match="a command is a list of arguments"):
        Translator({"command": "tr a-z A-Z"})


def test_a_commands_lines_are_checked_and_left_as_they_are():
    translator = Translator(UPPER, {"virus": "virus", "fever": "fièvre"}, source="en", target="fr")
    result = translator.translate("a virus, a fever")
    assert (result.text, [term.status for term in result.terms]) == (
        "A VIRUS, A FEVER",
        ["exact", "missed"],
    )
    translator.glossary = {"fever": "a fever"}
    assert translator.translate("a fever").terms[0].translation == "A FEVER"
    with pytest.raises(InputError, match="--from and --to"):
        Translator(UPPER, {"fever": "fièvre"})


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "import sys; sys.exit('no licence')",
            "exited with status 1. Its last words:\n  no licence",
        ),
        ("print('only this')", "answered 1 lines for 2. Its last words:\n  only this"),
        ("import os; os.kill(os.getpid(), 9)", "killed by signal 9. It said nothing"),
        ("import os; os.write(1, b'caf\\xe9\\na\\n')", "did not answer in UTF-8"),
    ],
)
def test_a_failing_command_is_quoted(code, message):
    with pytest.raises(InputError, match=message):
        Translator(python(code)).translate(["a", "b"])


def test_a_command_that_hangs_is_ended_with_its_children(tmp_path):
    script = f"echo waiting for a GPU >&2; sleep 600 & echo $! > {tmp_path}/pid; wait"
    with pytest.raises(InputError, match=r"in 1 seconds. Its last words:\n  waiting for a GPU"):
        Translator({"command": ["sh", "-c", script], "timeout": 1}).translate("a")
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_chain_passes_text_on_and_its_last_model_is_forced(untrained):
    backwards = python("import sys; [print(line[-2::-1]) for line in sys.stdin]")
    assert Translator([UPPER, "copy", backwards]).translate("abc def").text == "FED CBA"
    pivot = Translator([UPPER, untrained()], {"Fieber": "fièvre"}, source="de", beam=2)
    result = pivot.translate("Sie hat Fieber.")
    assert (pivot.source, pivot.target, result.terms[0].status) == ("de", "fr", "forced")
    tagged = pivot.translate("Sie hat <b>Fieber</b> und %s.").text
    assert ("<b>fièvre</b>" in tagged.lower(), tagged.count("%s")) == (True, 1), tagged
    with pytest.raises(InputError, match="translates from en to fr"):
        Translator([untrained(), untrained()])


def test_the_command_line_takes_any_engine(command):
    assert command("translate", "copy", text="a b\n\nc\n").stdout == "a b\n\nc\n"
    assert command("translate", json.dumps([UPPER, "copy"]), text="é\n").stdout == "É\n"
    done = command("translate", "{command: [no-such-program]}", text="a\n")
    assert (done.returncode, "cannot start" in done.stderr) == (2, True)
