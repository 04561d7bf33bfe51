"""The chat engine against the habits of reasoning models, and against servers that fail."""

import json
import signal
import subprocess
import sys
import time
from email.utils import formatdate
from pathlib import Path

import pytest

from raytm import Translator
from raytm.core.errors import InputError

LINES, FRENCH = [f"Line {n}" for n in range(4)], [f"Ligne {n}" for n in range(4)]
THOUGHTS = " ".join(f"Step {n} is done." for n in range(60))


def french(text, *_):
    return text.replace("Line", "Ligne")


def ended(reason, content, **message):
    return {"message": {"content": content, **message}, "finish_reason": reason}


def translated(server, **keys):
    translator = Translator(server.engine | {"concurrency": 1} | keys)
    return [each.text for each in translator.translate(LINES)]


@pytest.mark.parametrize(
    "starved",
    [
        ended("length", None, reasoning_content=THOUGHTS),
        ended("length", ""),
        ended("length", f"<think>{THOUGHTS}"),
        ended("length", THOUGHTS),
        ended("length", "Lig", reasoning=THOUGHTS),
        (400, "Could not finish the message because max_tokens or model output limit was reached."),
    ],
)
def test_a_model_that_reasons_gets_more_tokens_and_later_lines_start_with_them(
    chat_server, starved
):
    chat_server.script = lambda text, r: french(text) if r["max_tokens"] > 5000 else starved
    results = Translator(chat_server.engine | {"concurrency": 1}).translate(LINES)
    assert [(each.text, each.flags) for each in results] == [(each, []) for each in FRENCH]
    assert [each.usage.requests for each in results] == [3, 1, 1, 1]
    assert (translated(chat_server), len(chat_server.requests)) == (FRENCH, 6)


def test_reasoning_without_an_end_has_a_bound(chat_server):
    chat_server.script = lambda *_: ended("length", THOUGHTS)
    result = Translator(chat_server.engine).translate("Line 1")
    assert (result.text, "cut off" in result.flags[0].message) == ("", True)
    assert 30_000 < max(each["max_tokens"] for each in chat_server.requests) < 35_000


@pytest.mark.parametrize("field", ["max_tokens", "max_completion_tokens"])
def test_the_users_own_limit_stays(chat_server, field):
    chat_server.script = lambda *_: ended("length", THOUGHTS)
    assert translated(chat_server, options={field: 50}) == [""] * 4
    sent = {(k, v) for each in chat_server.requests for k, v in each.items() if "tokens" in k}
    assert sent == {(field, 50)}


def test_a_limit_beyond_the_servers_context_is_left_to_the_server(chat_server):
    def script(text, request):
        if "max_tokens" not in request:
            return french(text)
        if request["max_tokens"] > 4096:
            return 400, "'max_tokens' or 'max_completion_tokens' is too large."
        return ended("length", THOUGHTS)

    chat_server.script = script
    assert translated(chat_server) == FRENCH


def openai_reasoning(text, request):
    if "max_tokens" in request:
        return 400, (
            "Unsupported parameter: 'max_tokens' is not supported with this model. "
            "Use 'max_completion_tokens' instead."
        )
    if "temperature" in request:
        return 400, "Unsupported value: 'temperature' does not support 0 with this model."
    return french(text) if request["max_completion_tokens"] > 1000 else ended("length", "")


@pytest.mark.parametrize("keys", [{}, {"concurrency": 8}, {"options": {"max_tokens": 4000}}])
def test_openais_reasoning_models_work_without_options(chat_server, keys):
    chat_server.script = openai_reasoning
    assert translated(chat_server, **keys) == FRENCH


def test_a_temperature_that_the_user_chose_is_not_dropped(chat_server):
    chat_server.script = openai_reasoning
    with pytest.raises(InputError, match=r"(?s)'temperature' does not support.*`options`"):
        translated(chat_server, options={"temperature": 0})


def test_only_the_text_of_a_list_of_parts_is_the_answer(chat_server):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    chat_server.script = lambda text, _: ended(
        "stop", [thinking, *({"type": "text", "text": part} for part in ("Ligne ", text[-1]))]
    )
    assert translated(chat_server) == FRENCH


@pytest.mark.parametrize(
    "failure",
    [
        (400, "Your credit balance is too low."),
        (402, "No credit."),
        ended("abort", "Ligne"),
        ended("error", "Ligne"),
        {"no": "message"},
    ],
)
def test_a_server_that_fails_for_every_text_stops_the_job_which_then_resumes(chat_server, failure):
    chat_server.script = lambda text, _: failure if chat_server.requests[1:] else french(text)
    with pytest.raises(InputError, match="answers so far are cached"):
        translated(chat_server)
    chat_server.script = french
    results = Translator(chat_server.engine).translate(LINES)
    assert [each.text for each in results] == FRENCH
    assert [each.usage.cached for each in results[:2]] == [1, 0]


def test_an_answer_that_is_broken_off_once_is_asked_for_again(chat_server):
    chat_server.script = lambda text, _: (
        french(text) if chat_server.requests[1:] else ended("abort", "Ligne")
    )
    assert translated(chat_server) == FRENCH
    assert chat_server.requests[0]["messages"] == chat_server.requests[1]["messages"]


def test_a_bad_reply_that_is_already_in_the_cache_is_not_reused(chat_server):
    chat_server.script = french
    translated(chat_server)
    first, second, *_ = Path(chat_server.engine["cache"]).rglob("*.json")
    first.write_text(json.dumps({"choices": [ended("abort", "Ligne")]}))
    second.write_text('{"choi')
    assert (translated(chat_server), len(chat_server.requests)) == (FRENCH, 6)


def test_a_line_that_the_server_rejects_is_flagged_and_changes_nothing_for_the_others(chat_server):
    rejection = 400, "The text about temperature has too many tokens."
    chat_server.script = lambda text, _: rejection if text == "Line 0" else french(text)
    translator = Translator(chat_server.engine)
    assert "400" in translator.translate("Line 0").flags[0].message
    assert [each.text for each in translator.translate(LINES)] == ["", *FRENCH[1:]]
    others = [each for each in chat_server.requests if "Line 1" in str(each["messages"])]
    assert [(each["temperature"], "max_tokens" in each) for each in others] == [(0, True)]


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_is_respected(chat_server, form):
    times, due = [], int(time.time()) + 3
    chat_server.retry_after = "1" if form == "seconds" else formatdate(due, usegmt=True)
    chat_server.script = lambda *_: times.append(time.time()) or ("Ligne 1" if times[1:] else 429)
    assert Translator(chat_server.engine).translate("Line 1").text == "Ligne 1"
    assert times[1] >= (times[0] + 1 if form == "seconds" else due)


def test_a_wait_of_minutes_is_announced_and_ctrl_c_ends_it(chat_server, tmp_path):
    chat_server.script, chat_server.retry_after = lambda *_: 429, "300"
    (tmp_path / "in.txt").write_text("\n".join(LINES))
    words = "-m", "raytm", "translate", json.dumps(chat_server.engine), "-i", tmp_path / "in.txt"
    with subprocess.Popen([sys.executable, *words], stderr=subprocess.PIPE, text=True) as job:
        try:
            assert "goes on in 300 seconds" in job.stderr.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                job.wait(1)
            job.send_signal(signal.SIGINT)
            assert job.wait(30) == 130
        finally:
            job.kill()
    assert len(chat_server.requests) == len(LINES)


def test_a_wait_of_hours_stops_the_job_and_is_named(chat_server):
    chat_server.script, chat_server.retry_after = lambda *_: 429, "7200"
    with pytest.raises(InputError, match="a wait of 120 minutes"):
        translated(chat_server)
