"""The numbers that a model of raytm's own reads in place of counts."""

import pytest

from raytm import Translator
from raytm.engines.engine import Abilities, Candidate, Engine, Strategy
from raytm.engines.unknown_words import UnknownWordMask
from raytm.languages.language import Language
from raytm.model.settings import SubwordSettings
from raytm.model.vocabulary import learn_vocabulary


@pytest.fixture(scope="module")
def masks():
    """Gives the masks of the sentences that a line, or a file, becomes."""
    lines = [f"{number} files are in folder {number * 7}" for number in range(300)]
    languages = Language.of("en"), Language.of("fr")
    vocabulary = learn_vocabulary(lines, lines, *languages, SubwordSettings(size=400), 300)
    made = []

    class Masking(Engine):
        abilities = Abilities(translating=False)

        def translate(self, segments, strategy):
            made.extend(UnknownWordMask(each, vocabulary, Strategy()) for each in segments)
            return [[Candidate(each.text)] for each in segments]

    def of(given, target="fr"):
        made.clear()
        translator = Translator(Masking(), source="en", target=target)
        if isinstance(given, str):
            translator.translate(given)
        else:
            translator.translate_document(given, given.with_stem("new"))
        return [*made]

    return of


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("Delete %d photos?", ["Delete 33 photos?"]),
        ("{0} directories and %1 item(s)", ["33 directories and 34 item(s)"]),
        ("{0} likes {1} options and says so", ["{0} likes {1} options and says so"]),
        ("%d second", ["1 second"]),
        ("%d file", ["1 file"]),
        ("%d of 33 or {fileCount}", ["34 of 33 or 35"]),
        ("{0} files, {n, number} and %(size).1f MB", ["33 files, 34 and 35 MB"]),
        ("%s settings of {name} and {country}", ["%s settings of {name} and {country}"]),
        ("At %02d:%02d in v%d.%d", ["At %02d:%02d in v%d.%d"]),
        ("{k, plural, =5 {# cats} one {# cat} other {{k} cats}}", ["5 cats", "1 cat", "33 cats"]),
        ("{n, plural, one {# cat in box 1}}", ["1 cat in box 01"]),
        (
            "{n, selectordinal, one {#st go} two {#nd go} other {#th go}}",
            ["1st go", "4th go"],
        ),
    ],
)
def test_a_count_goes_in_as_a_number_that_the_text_does_not_have(masks, line, shown):
    assert [mask.segment.text for mask in masks(line)] == shown


@pytest.mark.parametrize(
    ("line", "written", "restored"),
    [
        (
            "%2$d file in %1$s",
            "%1$s : 1 fichier, 1,5 et 1 000",
            "%1$s : %2$d fichier, 1,5 et 1 000",
        ),
        ("%d cat in box 1", "boîte 01 : 1 chat", "boîte 1 : %d chat"),
        ("%d of %d files", "33 sur 34", "%d sur %d"),
    ],
)
def test_only_the_number_comes_out_as_its_placeholder(masks, line, written, restored):
    [mask] = masks(line)
    assert mask.remove(written) == restored
    assert mask.apply(restored) == written


def test_counts_that_are_filled_in_by_their_order_may_not_change_places(masks):
    [mask] = masks("%d of %d files")
    assert mask.remove("sur 34 fichiers, 33").count("%d") == 1


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        (
            "a.po",
            'msgid "%s cat in %s"\nmsgid_plural "%s cats in %s"\nmsgstr[0] ""\nmsgstr[1] ""\n',
            ["1 cat in %s", "33 cats in %s", "35 cats in %s"],
        ),
        (
            "strings.xml",
            '<resources xmlns:xliff="urn:x"><plurals name="a"><item quantity="one">%d left</item>'
            '<item quantity="other"><xliff:g id="n">%d</xliff:g> left</item></plurals></resources>',
            ["1 left", "33 left", "35 left", "35 left"],
        ),
        ("b.json", '["{n, plural, other {# cats}}"]', ["41 cats", "33 cats", "35 cats", "35 cats"]),
        ("a.json", '{"a_one": "{{count}} left", "a_few": "{{count}} left"}', ["1 left", "33 left"]),
    ],
)
def test_each_plural_form_of_a_catalogue_gets_a_number_of_its_own(
    masks, tmp_path, name, content, shown
):
    (path := tmp_path / name).write_text(content)
    assert [mask.segment.text for mask in masks(path, "ru")] == shown
