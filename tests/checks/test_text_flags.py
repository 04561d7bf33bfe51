import pytest

from raytm import Translator, check
from raytm.checks.text_flags import text_flags
from raytm.languages.language import Language
from raytm.segments.results import Term

SENTENCE = "Keep the bottle in a dry place, and out of the reach of children."


def kinds(source, translation, tags="en fr", terms=()):
    languages = tuple(map(Language.of, tags.split()))
    return [flag.kind for flag in text_flags(source, translation, terms, languages)]


def verdicts(source, translation, tags="en fr", glossary=None):
    """The flags that `raytm.check` gives, each as its kind and whether it is a fault."""
    (segment,) = check([source], [translation], *tags.split(), glossary)
    return [(flag.kind, flag.is_fault) for flag in segment.flags]


def term(source, words, translation):
    start = source.index(words)
    return Term(words, [translation], start, start + len(words), "exact", translation)


@pytest.mark.parametrize("translation", ["", "  ", "."])
def test_a_translation_without_words_is_empty(translation):
    assert kinds("Take 2 tablets.", translation) == ["empty"]
    assert kinds("", translation) == kinds("…", translation) == []


@pytest.mark.parametrize(
    ("tags", "line"),
    [
        ("en fr", SENTENCE),
        ("en fr", "Do not take 1,200 mg."),
        ("en de", "Connection lost."),
        ("en de", "DO NOT EXCEED THE STATED DOSE."),
        ("en ru", "Save your changes"),
        ("en sw", SENTENCE),
        ("ru en", "Храните в сухом месте."),
        ("zh en", "请放在干燥的地方。"),
    ],
)
def test_a_copy_is_untranslated_and_nothing_else(tags, line):
    assert kinds(line, line, tags) == kinds(line, line.lower() + " !", tags) == ["untranslated"]


@pytest.mark.parametrize(
    "line",
    [
        "Options",
        "Microsoft Visual Studio Code",
        "Bank of America",
        "Ludwig van Beethoven.",
        "5 mg/kg, 10 ml",
        "=SUM(A1:B2) * max(x, y)",
        "%s: {name} https://example.com/the-end",
        "`git push the branch to your fork`",
        "{n, plural, one {this is not the file} other {these are not the files}}",
    ],
)
def test_names_numbers_and_placeholders_need_no_translation(line):
    assert kinds(line, line) == []


def test_a_term_that_stays_needs_no_translation():
    line = "drag and drop"
    assert kinds(line, line) == ["untranslated"]
    assert kinds(line, line, terms=[term(line, line, line)]) == []


@pytest.mark.parametrize("tags", ["en en", "en-US en-GB", "und und"])
def test_a_copy_is_right_unless_the_language_changes(tags):
    assert kinds(SENTENCE, SENTENCE, tags) == []


def test_a_copied_part_is_untranslated_unless_it_is_a_quotation():
    assert kinds(f"Shake well. {SENTENCE}", f"Bien agiter. {SENTENCE}") == ["untranslated"]
    assert kinds(f'It says "{SENTENCE}"', f"Il est écrit « {SENTENCE} »") == []


@pytest.mark.parametrize(
    ("source", "translation", "glossary"),
    [
        (
            "Acute muscle lesions are frequent conditions in sports",
            "Acute muscle lesions are frequent Erkrankungen in sports",
            {"condition": "Erkrankung"},
        ),
        (
            "Acute muscle lesions are frequent in sports",
            "Acute muscle Läsionen sind häufig im Sport",
            {"lesion": "Läsion"},
        ),
        ("Open the file.", "Open the Datei.", {"file": "Datei"}),
        ("The dose and the weight", "The Dosis and the Gewicht", {"dose": "Dosis"}),
        (
            "KEEP THE BOTTLE IN A DRY PLACE",
            "KEEP THE FLASCHE IN A DRY PLACE",
            {"bottle": "Flasche"},
        ),
        ("The nurse takes the pills.", "The nurse nimmt the pills.", {}),
        (
            "He was sent home with a new cough that got worse overnight.",
            "Er wurde mit einem neuen Husten that got worse nach Hause geschickt.",
            {},
        ),
    ],
)
def test_ordinary_words_of_the_source_are_untranslated(source, translation, glossary):
    assert verdicts(source, translation, "en de", glossary) == [("untranslated", True)]


def test_words_of_the_source_are_found_in_a_script_without_spaces():
    source = "Store the bottle in a dry place."
    assert kinds(source, "将瓶子存放在in a dry place。", "en zh") == ["untranslated"]


@pytest.mark.parametrize(
    ("tags", "source", "translation"),
    [
        ("en fr", "It is an important public service.", "C’est un service public important."),
        ("en fr", "They work in private equity now.", "Ils travaillent dans le private equity."),
        ("en fr", "He saw Gone with the Wind again.", "Il a revu Gone with the Wind hier soir."),
        ("en fr", "Run `show the last line` twice.", "Lancez `show the last line` deux fois."),
        (
            "en fr",
            "She was in the intensive care unit.",
            "Elle était en réanimation (intensive care unit).",
        ),
        ("es pt", "Ella nunca come carne de cerdo.", "Ela nunca come carne de porco."),
        ("es gl", "Dice que se queda para comer.", "Di que se queda para xantar."),
    ],
)
def test_shared_words_loans_titles_and_glosses_may_stay(tags, source, translation):
    assert verdicts(source, translation, tags) == []


def test_the_words_of_a_term_may_stay():
    pair = "Use drag and drop to move it.", "Utilisez le drag and drop pour le déplacer."
    assert verdicts(*pair) == [("untranslated", True)]
    assert verdicts(*pair, glossary={"drag and drop": "drag and drop"}) == []


def test_the_copy_engine_is_not_flagged_but_a_command_that_copies_is():
    line, languages = "Do not take 1,200 mg.", {"source": "en", "target": "fr"}
    assert Translator("copy", **languages).translate(line).flags == []
    (flag,) = Translator({"command": ["cat"]}, **languages).translate(line).flags
    assert (flag.kind, flag.is_fault) == ("untranslated", True)


NEGATED = """
fr | Ne prenez pas ce médicament. | Prenez ce médicament.
es | No tome este medicamento. | Tome este medicamento.
pt | Não tome este medicamento. | Tome este medicamento.
it | Non prenda questo medicinale. | Prenda questo medicinale.
de | Nehmen Sie dieses Arzneimittel nicht ein. | Nehmen Sie dieses Arzneimittel ein.
nl | Gebruik dit middel niet. | Gebruik dit middel.
sv | Ta inte detta läkemedel. | Ta detta läkemedel.
da | Tag ikke dette lægemiddel. | Tag dette lægemiddel.
ru | Не принимайте это лекарство. | Принимайте это лекарство.
uk | Не приймайте ці ліки. | Приймайте ці ліки.
pl | Nie przyjmuj tego leku. | Przyjmuj ten lek.
cs | Neužívejte tento lék. | Užívejte tento lék.
fi | Älä ota tätä lääkettä. | Ota tämä lääke.
hu | Ne szedje ezt a gyógyszert. | Szedje ezt a gyógyszert.
tr | Bu ilacı almayın. | Bu ilacı alın.
eu | Ez hartu sendagai hau. | Hartu sendagai hau.
ar | لا تتناول هذا الدواء. | تناول هذا الدواء.
ko | 이 약을 복용하지 마십시오. | 이 약을 복용하십시오.
ja | この薬を飲まないでください。 | この薬を飲んでください。
zh | 请勿服用此药。 | 请服用此药。
"""


@pytest.mark.parametrize("row", NEGATED.strip().splitlines())
def test_a_lost_negation_is_flagged_in_every_language(row):
    tag, negated, plain = row.split(" | ")
    english = "Don’t take this medicine."
    assert kinds(english, negated, f"en {tag}") == kinds(negated, english, f"{tag} en") == []
    assert kinds(english, plain, f"en {tag}") == ["negation"]
    assert kinds(negated, "Take this medicine.", f"{tag} en") == ["negation"]
    assert kinds(plain, "Take this medicine.", f"{tag} en") == []


@pytest.mark.parametrize("row", NEGATED.strip().splitlines())
def test_an_added_negation_is_flagged_in_every_language(row):
    tag, negated, plain = row.split(" | ")
    assert kinds("Take this medicine.", negated, f"en {tag}") == ["negation"]
    assert kinds(plain, "Don’t take this medicine.", f"{tag} en") == ["negation"]


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Do not drive.", "Conduisez.", [("negation", True)]),
        ("It is not safe.", "C’est sûr.", [("negation", True)]),
        (
            "Do not drive or use any machine for a whole day after each injection, and ask your "
            "doctor for advice if you still feel tired after that.",
            "Conduisez ou utilisez une machine pendant un jour entier après chaque injection, et "
            "demandez un peu conseil à votre médecin si vous êtes encore fatigué ensuite.",
            [("negation", True)],
        ),
        ("Won’t you have some tea?", "Prendrez-vous du thé ?", [("negation", False)]),
        ("Do not chew and do not crush.", "Ne pas mâcher et écraser.", [("negation", False)]),
        ("It is safe.", "Ce n’est pas sûr.", [("negation", False)]),
        ("It is unsafe.", "Ce n’est pas sûr.", []),
        ("Take a step.", "Faites un pas.", []),
        ("Is it safe?", "N’est-il pas sûr ?", []),
        ("It returns True at once.", "Elle renvoie False aussitôt.", [("negation", True)]),
        ("It returns true or false.", "Elle renvoie False ou True.", []),
    ],
)
def test_a_negation_is_a_fault_only_if_it_is_clearly_lost(source, translation, expected):
    assert verdicts(source, translation) == expected


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Cannot open the file.", "Impossible d'ouvrir le fichier.", []),
        ("I don't know.", "Je l'ignore.", []),
        ("It is cold, isn't it?", "Il fait froid, hein ?", []),
        ("See No. 5.", "Voir le n° 5.", []),
        ("Do not chew and do not crush.", "Ne pas mâcher et écraser.", ["negation"]),
        ("Do not take it without food.", "Prenez-le sans nourriture.", ["negation"]),
    ],
)
def test_each_negation_needs_some_translation(source, translation, expected):
    assert kinds(source, translation) == expected


def test_a_language_without_cues_has_no_lost_negation():
    assert kinds("Do not take it.", "Usiitumie.", "en sw") == []


@pytest.mark.parametrize(
    ("source", "translation", "tags", "expected"),
    [
        ("Open the file.", "Ouvrez le fichier le fichier.", "en fr", ["repetition"]),
        ("Open the file.", "Ouvrez le le le fichier.", "en fr", ["repetition"]),
        ("Open the file.", "打开文件打开文件。", "en zh", ["repetition"]),
        ("You are wrong.", "Vous vous trompez.", "en fr", []),
        ("Go, go, go!", "Allez, allez, allez, allez !", "en fr", []),
        ("Let us discuss it.", "我们讨论讨论。", "en zh", []),
    ],
)
def test_a_loop_is_flagged_unless_the_source_repeats(source, translation, tags, expected):
    assert kinds(source, translation, tags) == expected


def test_a_much_shorter_translation_is_flagged_but_a_denser_script_is_not():
    assert kinds(SENTENCE, "Gardez-le au sec.") == ["omission"]
    assert kinds(SENTENCE, "将瓶子置于干燥处，远离儿童。", "en zh") == []


@pytest.mark.parametrize(
    ("source", "translation", "is_fault"),
    [
        ("Open the file.", "Ouvrez le" + " fichier" * 9 + ".", True),
        ("Open the file.", "Ouvrez" + " le fichier" * 3 + ".", True),
        ("It is very very hot in here today.", "Il fait" + " très" * 9 + " chaud ici.", True),
        ("Open the file.", "Ouvrez le fichier le fichier.", False),
    ],
)
def test_a_loop_is_a_fault_and_one_repeat_is_a_warning(source, translation, is_fault):
    assert ("repetition", is_fault) in verdicts(source, translation)


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("Gardez le flacon.", [("omission", True)]),
        ("Gardez le flacon au sec, caché.", [("omission", False)]),
        ("Gardez le flacon dans un endroit sec, et hors de la", [("omission", True)]),
        ("Gardez le flacon dans un endroit sec, et hors de portée des enfa", [("omission", False)]),
        ("Gardez le flacon dans un endroit sec, et hors de portée des enfants", []),
    ],
)
def test_a_cut_is_a_fault_where_it_is_clear(translation, expected):
    assert verdicts(SENTENCE, translation) == expected


def test_a_label_may_lose_its_full_stop():
    assert verdicts("Saves the current document.", "Enregistre le document") == []


EFFECTS = """nausea:nausées vomiting:vomissements diarrhoea:diarrhée headache:céphalées
dizziness:vertiges tiredness:fatigue fever:fièvre cough:toux rash:éruption itching:démangeaisons
swelling:gonflement bruising:ecchymoses bleeding:saignements anaemia:anémie insomnia:insomnie
anxiety:anxiété tremor:tremblements cramps:crampes weakness:faiblesse chills:frissons
sweating:sueurs thirst:soif jaundice:jaunisse fainting:évanouissement seizures:convulsions"""


@pytest.mark.parametrize(("kept", "end"), [(17, "."), (17, ", cram"), (25, ".")])
def test_a_list_that_stops_early_is_a_fault(kept, end):
    english, french = zip(*(each.split(":") for each in EFFECTS.split()), strict=True)
    source = f"Side effects include {', '.join(english)}."
    text = f"Les effets indésirables comprennent : {', '.join(french[:kept])}{end}"
    expected = [("omission", True)] * (kept < 25)
    assert verdicts(source, text) == expected
    assert (
        verdicts(source, text, glossary=dict(zip(english[:17], french, strict=False))) == expected
    )


@pytest.mark.parametrize(
    ("tags", "source", "right", "wrong"),
    [
        ("en fr", "Come on 3 March.", "Venez le 3 mars.", "Venez le 3 mai."),
        ("en fr", "Come on Jan. 3.", "Venez le 3 janv.", "Venez le 3 juin."),
        ("en fr", "Closed on Mondays.", "Fermé les lundis.", "Fermé les mardis."),
        ("en fr", "From July to August.", "De juillet à août.", "De juillet à juillet."),
        ("en fr", "May I go in June?", "Puis-je partir en juin ?", "Puis-je partir en avril ?"),
        ("de en", "Er kommt im Oktober.", "He comes in October.", "He comes in November."),
        ("en ru", "Come on Friday.", "Приходите в пятницу.", "Приходите в среду."),
        ("en zh", "Come on Friday.", "请周五来。", "请星期三来。"),
    ],
)
def test_another_month_or_weekday_is_a_fault(tags, source, right, wrong):
    assert verdicts(source, right, tags) == []
    assert verdicts(source, wrong, tags) == [("quantity", True)]


def test_a_word_that_only_looks_like_a_month_is_none():
    assert kinds("March on, but slowly.", "Avancez, mais lentement.") == []
    assert kinds("May we have seven?", "Pouvons-nous en avoir sept ?") == []


def test_an_invented_expansion_is_flagged():
    assert kinds("MCL", "COMMISSION DES DROITS DE L'HOMME") == ["addition"]
    assert kinds("FAQ", "Foire aux questions") == []


def test_the_numbers_of_a_term_are_left_to_the_glossary():
    source = "Take 5 mg for type 2 diabetes."
    terms = [term(source, "type 2 diabetes", "diabète de l'adulte"), term(source, "mg", "mg")]
    assert kinds(source, "Prenez 5 mg pour le diabète de l'adulte.") == ["number"]
    assert kinds(source, "Prenez 5 mg pour le diabète de l'adulte.", terms=terms) == []
    assert kinds(source, "Prenez 5 g pour le diabète de l'adulte.", terms=terms) == ["quantity"]
