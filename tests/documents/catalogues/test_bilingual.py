"""Qt's .ts files and String Catalogs, which hold their sources beside their translations."""

import json

import pytest

import raytm
from raytm import Translator
from raytm.core.errors import InputError

PENDING = '<translation type="unfinished"/>'


def ts(*messages, language=""):
    body = "".join(f"\n  <message{each}</message>" for each in messages)
    return f'<TS version="2.1"{language}><context><name>Main</name>{body}\n</context></TS>'


def test_a_template_is_filled_with_drafts_in_each_of_qts_forms(translated):
    done = "><source>go</source><translation>иди</translation>"
    gone = '><source>old</source><translation type="vanished"/>'
    source = ts(f"><source>&amp;open %1</source>{PENDING}", done, gone)
    draft = (
        '><source>&amp;open %1</source><translation type="unfinished">&amp;OPEN %1</translation>'
    )
    assert translated("a.ts", source, target="ru") == ts(
        draft, done, gone, language=' language="ru"'
    )
    counted = ts(f' numerus="yes"><source>%n item(s)</source>{PENDING}')
    forms = "".join(f"<numerusform>%n {each}</numerusform>" for each in ("ITEM", "ITEMS", "ITEMS"))
    assert forms in translated("a.ts", counted, target="ru")
    assert translated("a.ts", counted, Translator("copy", source="en", target="ru")) == counted


@pytest.mark.parametrize("source", ["Alt+Home", "d MMMM yyyy"])
def test_what_qt_parses_is_not_translated(translated, caplog, source):
    written = translated("a.ts", ts(*(f"><source>{s}</source>{PENDING}" for s in (source, "go"))))
    assert f">{source}</translation>" in written and f"1 (Main|{source})" in caplog.text


def test_an_update_of_a_ts_file_keeps_what_people_finished(app):
    def message(source, translation=PENDING, comment=""):
        return f"><source>{source}</source>{comment}{translation}"

    verb = "<comment>verb</comment>"
    theirs = message("open", "<translation>ouvrir</translation>", verb)
    project = app("a.ts")
    written = project.update(ts(message("open", comment=verb), message("open")), ts(theirs))
    draft = message("open", '<translation type="unfinished">OPEN</translation>')
    assert written == ts(theirs, draft, language=' language="fr"')
    assert project.update() == written and not project.asked
    assert "ouvrir" not in project.update(ts(message("open"))) and "ouvrir" in project.saved


def test_a_ts_file_is_checked_and_is_a_memory(tmp_path, translator_with):
    forms = "<numerusform>%n файл</numerusform><numerusform>%n файла</numerusform>"
    (path := tmp_path / "a.ts").write_text(
        ts(
            "><source>Open</source><extracomment>Max length: 5</extracomment>"
            "<translation>Открыть</translation>",
            f' numerus="yes"><source>%n file(s)</source><translation>{forms}</translation>',
            '><source>Stop %1</source><translation type="unfinished">Стоп</translation>',
            language=' language="ru"',
        )
    )
    faults = {
        each.id: each.flags[-1].kind for each in raytm.check(path, None, "en", "ru") if each.flags
    }
    assert faults == {
        "Main|Open": "length",
        "Main|%n file(s)[2]": "empty",
        "Main|Stop %1": "placeholder",
    }
    results = translator_with(target="ru", memory=path).translate(["Open", "Stop %1"])
    assert [each.text for each in results] == ["Открыть", "STOP %1"]
    with pytest.raises(InputError, match="Its languages are: ru"):
        raytm.check(path, None, "en", "fr")


def unit(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


def varied(state="translated", **forms):
    return {"variations": {"plural": {name: unit(forms[name], state) for name in sorted(forms)}}}


def catalog(**entries):
    strings = {key: {"localizations": own} if own else {} for key, own in entries.items()}
    whole = {"sourceLanguage": "en", "strings": strings, "version": "1.0"}
    return json.dumps(whole, ensure_ascii=False, indent=2, separators=(",", " : "), sort_keys=True)


def test_a_language_joins_the_others_of_a_string_catalog(translated):
    go, files = {"de": unit("los"), "uk": unit("іди")}, {"en": varied(one="a cat", other="%d cats")}
    stop = {"ru": unit("стоп", "needs_review")}
    many = dict.fromkeys(["few", "many", "other"], "%d CATS")
    assert translated(
        "a.xcstrings", catalog(go=go, n=files, stop=stop, up={}), target="ru"
    ) == catalog(
        go=go | {"ru": unit("GO", "needs_review")},
        n=files | {"ru": varied("needs_review", one="%d CAT", **many)},
        stop=stop,
        up={"ru": unit("UP", "needs_review")},
    )


def test_no_language_of_an_output_loses_a_persons_text(app, translator_with):
    project = app("a.xcstrings")
    theirs = {"de": unit("los"), "fr": varied(one="va", other="allez")}
    project.update(catalog(go={}, hi={"en": unit("hello")}), catalog(go=theirs))
    project.translator = translator_with(target="it")
    written = project.update().replace("HELLO", "salut", 1)
    project.update(catalog(go={}, hi={"en": unit("goodbye")}), written)
    project.translator = translator_with(target="fr")
    drafts = dict.fromkeys(["fr", "it"], unit("GOODBYE", "needs_review"))
    go = theirs | {"it": unit("GO", "needs_review")}
    assert project.update() == catalog(go=go, hi={"en": unit("goodbye")} | drafts)
    assert "salut" in project.saved


def test_a_string_catalog_is_checked_and_is_a_memory(tmp_path, translator_with):
    files = {
        "en": varied(one="%d cat", other="%d cats"),
        "ru": varied(one="%d кот", other="%d кота"),
    }
    (path := tmp_path / "a.xcstrings").write_text(catalog(Go={"ru": unit("Иди")}, n=files, Up={}))
    flagged = [each.id for each in raytm.check(path, None, "en", "ru") if each.flags]
    assert flagged == ["Up", "n[few]", "n[many]"]
    assert translator_with(target="ru", memory=path).translate("Go").text == "Иди"
