import pytest

from raytm.core.errors import InputError


def srt(*texts):
    cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{t}\n" for n, t in enumerate(texts, 1))
    return "\n".join(cues).replace("\n", "\r\n")


def test_a_sentence_that_spans_cues_is_translated_whole_and_shared_out(translated):
    french = {
        "Take one tablet every morning.": "Chaque matin, prenez un comprimé.",
        "Stop.": "Fin.",
    }
    written = translated(
        "a.srt", srt("Take one tablet", "every morning.", "Stop."), change=french.get
    )
    assert written == srt("Chaque matin,", "prenez un comprimé.", "Fin.")


def test_styles_and_speakers_stay_in_their_cues(translated):
    cues = "{\\an8}<i>one two</i>", "<i>six ten.</i>", "- who?\n- me.", "a big\n<b>red</b> dog"
    written = translated("a.srt", srt(*cues))
    assert translated.sources == ["one two six ten.", "who?", "me.", "a big red dog"]
    assert written == srt(
        "{\\an8}<i>ONE TWO</i>", "<i>SIX TEN.</i>", "- WHO?\n- ME.", "A BIG\n<b>RED</b> DOG"
    )


def test_a_pair_that_is_cut_closes_and_opens_again(translated):
    written = translated(
        "a.srt", srt("a <i>big red dog</i>", "is on the mat."), change=lambda _: "x " * 20 + "y"
    )
    for cue in written.split("\r\n\r\n"):
        assert cue.count("<i>") == cue.count("</i>")


def test_lines_may_end_in_a_lone_carriage_return(translated):
    file = srt("one.", "two.").replace("\n", "")
    assert translated("a.srt", file) == file.upper()


def test_no_cue_is_left_empty(translated):
    assert translated("a.srt", srt("thank", "you."), change=lambda _: "Merci.") == srt(
        "Merci.", "Merci."
    )


def test_webvtt_keeps_its_notes_and_settings_and_escapes_its_text(translated):
    def file(language, text):
        head = f"WEBVTT\nLanguage: {language}\n\nNOTE a note\n\n"
        return f"{head}id\n00:01.000 --> 00:02.000 line:0\n<v Ann>{text}\n"

    written = translated("a.vtt", file("en", "a &amp; b"), change=lambda text: f"{text} --> <")
    assert written == file("fr", "a &amp; b --&gt; &lt;")


def test_a_file_with_no_cue_is_refused(translated):
    with pytest.raises(InputError, match="has no cue"):
        translated("a.srt", "Only words.")


@pytest.mark.parametrize(
    ("cues", "sentences"),
    [
        (["Thank you", "Where are you from", "I do not know"], 3),
        (["Thank you", "Take the street", "on the left"], 2),
        (["we go", "they stay"], 2),
        (["We went to", "Paris.", "Thank you", "Where is it?"], 3),
        (["WE GO ON", "A LITTLE."], 1),
        (["Wait for it", "ANN: me too."], 2),
    ],
)
def test_cues_are_joined_only_where_a_sentence_goes_on(translated, cues, sentences):
    translated("a.srt", srt(*cues))
    assert len(translated.sources) == sentences


@pytest.mark.parametrize(
    "cue",
    [
        "00:00:03,000 -> 00:00:04,000\ntwo.",
        "00:00:03 --> 00:00:04\ntwo.",
        "00:00:03:000 - -> 00:00:04:000\ntwo.",
        "00:00:03,000 - 00:00:04,000\ntwo.",
        "00:00:03,000 --> 00:00:04,000\n\ntwo.",
        "00:00:03,000 --> 00:00:04,000\ntwo\n\nmore.",
    ],
)
def test_a_cue_that_was_typed_by_hand_is_translated(translated, cue):
    file = f"1\n00:00:01,000 --> 00:00:02,000\none.\n\n2\n{cue}\n3\n0:0:5,0 --> 0:0:6,0\nsix.\n"
    assert translated("a.srt", file) == file.upper()


def test_times_that_cannot_be_read_are_named(translated):
    with pytest.raises(InputError, match="line 6: these times"):
        translated("a.srt", srt("one.", "two.").replace("00:00:02,900", "soon"))
