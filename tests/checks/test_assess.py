"""One verdict, wherever a translation comes from."""

import sys

import pytest

from raytm import Translator, check


def checked(source, translation, glossary=None):
    (segment,) = check([source], [translation], "en", "fr", glossary)
    return segment


def marked(source, translation, glossary):
    """The translation with brackets at the offsets of its one term."""
    (term,) = checked(source, translation, glossary).terms
    start, end = term.translation_start, term.translation_end
    assert translation[start:end] == term.translation
    return f"{translation[:start]}[{term.translation}]{translation[end:]}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The dispenser shows that the dose is high.", "Le doseur montre que la [dose] est forte."),
        (
            "The car is red and the vehicle is blue.",
            "La voiture est rouge et la [voiture] est bleue.",
        ),
        (
            "The <b>car</b> is red and the <i>vehicle</i> is blue.",
            "La <b>voiture</b> est rouge et la <i>[voiture]</i> est bleue.",
        ),
        ("Tom &amp; Ann have a vehicle.", "Tom &amp; Ann ont une [voiture]."),
        (
            "<b>Sold</b>: {n, plural, one {# car} other {# vehicles}}",
            "<b>Vendu</b> : {n, plural, one {# voiture} other {# [voitures]}}",
        ),
    ],
)
def test_a_term_has_its_own_offsets_in_the_translation(source, expected):
    translation = expected.replace("[", "").replace("]", "")
    assert marked(source, translation, {"dose": "dose", "vehicle": "voiture"}) == expected


def test_tags_that_a_command_drops_are_no_changed_numbers(tmp_path, command_in_process):
    page, script = tmp_path / "page.html", tmp_path / "engine.py"
    page.write_text("<p>Click <img> to <b>save</b> the <i>very</i> last file.</p>", "utf-8")
    script.write_text(
        "import sys\nfor _ in sys.stdin:\n"
        "    print('Cliquez pour enregistrer le tout dernier fichier.', flush=True)\n"
    )
    engine = f"{{command: [{sys.executable}, {script}]}}"
    done = command_in_process(
        "document", engine, page, "-o", tmp_path / "fr.html", "--from", "en", "--to", "fr"
    )
    flags = [line.rpartition('": ')[2] for line in done.stderr.splitlines() if "warning" in line]
    tags = "<x1/>", "<g2>", "</g2>", "<g3>", "</g3>"
    assert flags == [f"lost or misplaced {tag}" for tag in tags]


@pytest.mark.parametrize(
    ("translation", "is_right"),
    [("Vers %2$s, %1$d fichiers copiés.", True), ("Vers %s, %d fichiers copiés.", False)],
)
def test_check_and_the_memory_agree_on_reordered_fields(tmp_path, translation, is_right):
    source, memory = "Copied %d files to %s.", tmp_path / "memory.tsv"
    memory.write_text(f"{source}\t{translation}\n", "utf-8")
    reused = Translator("copy", source="en", target="fr", memory=memory).translate(source)
    assert (not checked(source, translation).flags) == is_right
    assert (reused.text == translation and not reused.flags) == is_right


@pytest.mark.parametrize(
    ("source", "translation", "is_right"),
    [
        ("Save 50 percent on %d items", "Économisez 50 % sur %d articles", False),
        ("Save 50 percent on %1$s", "Sur %1$s, économisez 50%", False),
        ("Save 50 percent on %(what)s", "Économisez 50 % sur %(what)s", False),
        ("Save 50 percent on %d items", "Économisez 50 pour cent sur %d articles", True),
        ("Save 50 percent on %d items", "Économisez 50 %% sur %d articles", True),
        ("Save 50%% on %d items", "Économisez 50 %% sur %d articles", True),
        ("Save 50% on %d items", "Économisez 50 % sur %d articles", True),
        ("Save 50 percent on {n} items", "Économisez 50 % sur {n} articles", True),
        ("Save 50 percent on %1 items", "Économisez 50 % sur %1 articles", True),
    ],
)
def test_a_new_percent_sign_in_a_printf_message_must_be_doubled(source, translation, is_right):
    flags = [(flag.kind, flag.is_fault) for flag in checked(source, translation).flags]
    assert flags == [("placeholder", True)] * (not is_right)
