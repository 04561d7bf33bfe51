"""The demo's data: a synthetic English-French corpus, filled in from templates, and a glossary.

Most terms are real, but they are combined at random, so the sentences are not medical advice.
"""

import random
from dataclasses import dataclass
from pathlib import Path
from string import Formatter

from raytm.core.storage import write_bytes

FILES = ("corpus.tsv", "test.tsv", "glossary.csv")

NEW_TERM = ("monkeypox", "variole simienne")
"""A term that is in neither the corpus nor the glossary."""

EXAMPLES = (
    "The headache started 3 days ago.",
    "The doctor prescribed aspirin for the jaundice.",
    "He suffers from hay fever and asthma.",
    "We found 12 cases of monkeypox.",
)
"""Sentences that follow the templates but are not in the corpus. The last holds `NEW_TERM`."""

# "English = gender French". A French term after | is rarer, and is the one that the glossary
# asks for. A term marked * is in the glossary with its only translation.
_TERMS = {
    "symptom": """
        headache = m mal de tête | f céphalée; itching = f démangeaison | m prurit;
        nosebleed = m saignement de nez | f épistaxis; jaundice = f jaunisse | m ictère;
        breathlessness = m essoufflement | f dyspnée; fainting = m évanouissement | f syncope;
        muscle pain = f douleur musculaire | f myalgie; *fever = f fièvre;
        *dry cough = f toux sèche; *chest pain = f douleur thoracique; *nausea = f nausée;
        *rash = f éruption cutanée; cough = f toux; fatigue = f fatigue; pain = f douleur;
        dizziness = m vertige; diarrhoea = f diarrhée; constipation = f constipation;
        insomnia = f insomnie; anxiety = f anxiété; bleeding = m saignement;
        swelling = m gonflement; numbness = m engourdissement; stiffness = f raideur;
        weakness = f faiblesse; tremor = m tremblement; confusion = f confusion;
        drowsiness = f somnolence; redness = f rougeur; cramp = f crampe;
        back pain = m mal de dos; sore throat = m mal de gorge; weight loss = f perte de poids;
        blurred vision = f vision floue; joint pain = f douleur articulaire;
        inflammation = f inflammation; irritation = f irritation; sweating = f transpiration
    """,
    "disease": """
        hay fever = m rhume des foins | f rhinite allergique; *asthma = m asthme;
        kidney disease = f maladie rénale | f néphropathie; *diabetes = m diabète;
        *influenza = f grippe; *high blood pressure = f hypertension; *malaria = m paludisme;
        *heart failure = f insuffisance cardiaque; *measles = f rougeole;
        pneumonia = f pneumonie; bronchitis = f bronchite; tuberculosis = f tuberculose;
        hepatitis = f hépatite; meningitis = f méningite; arthritis = f arthrite;
        anaemia = f anémie; epilepsy = f épilepsie; eczema = m eczéma; cholera = m choléra;
        chickenpox = f varicelle; smallpox = f variole; rubella = f rubéole; rabies = f rage;
        tetanus = m tétanos; whooping cough = f coqueluche; yellow fever = f fièvre jaune;
        lung cancer = m cancer du poumon; skin cancer = m cancer de la peau; gout = f goutte;
        leukaemia = f leucémie; osteoporosis = f ostéoporose; glaucoma = m glaucome;
        cirrhosis = f cirrhose; sinusitis = f sinusite; psoriasis = m psoriasis;
        dengue = f dengue; shingles = m zona; scabies = f gale; dementia = f démence;
        multiple sclerosis = f sclérose en plaques; cystic fibrosis = f mucoviscidose
    """,
    "drug": """
        *aspirin = f aspirine; *insulin = f insuline; *penicillin = f pénicilline;
        paracetamol = m paracétamol; ibuprofen = m ibuprofène; morphine = f morphine;
        amoxicillin = f amoxicilline; codeine = f codéine; heparin = f héparine;
        warfarin = f warfarine; metformin = f metformine; cortisone = f cortisone;
        omeprazole = m oméprazole; diazepam = m diazépam; quinine = f quinine;
        lithium = m lithium; iron = m fer; folic acid = m acide folique; zinc = m zinc;
        magnesium = m magnésium; melatonin = f mélatonine; naproxen = m naproxène;
        tramadol = m tramadol; digoxin = f digoxine; furosemide = m furosémide;
        doxycycline = f doxycycline; ketamine = f kétamine; atropine = f atropine
    """,
    "organ": """
        kneecap = f rotule | f patella; shoulder blade = f omoplate | f scapula;
        *liver = m foie; *lung = m poumon; heart = m cœur; kidney = m rein; skin = f peau;
        stomach = m estomac; brain = m cerveau; throat = f gorge; knee = m genou;
        shoulder = f épaule; ankle = f cheville; wrist = m poignet; elbow = m coude;
        bladder = f vessie; spleen = f rate; pancreas = m pancréas; eye = m œil;
        ear = f oreille; jaw = f mâchoire; spine = f colonne vertébrale; neck = m cou;
        gallbladder = f vésicule biliaire; thyroid = f thyroïde; colon = m côlon
    """,
    "test": """
        *blood test = f analyse de sang; ultrasound = f échographie; biopsy = f biopsie;
        radiograph = f radiographie; endoscopy = f endoscopie; colonoscopy = f coloscopie;
        mammogram = f mammographie; electrocardiogram = m électrocardiogramme;
        urine test = f analyse d'urine; lumbar puncture = f ponction lombaire;
        skin test = m test cutané; angiography = f angiographie; autopsy = f autopsie;
        screening = m dépistage; clinical examination = m examen clinique;
        spirometry = f spirométrie; blood culture = f hémoculture
    """,
}

_NUMBERS = {"count": range(2, 15), "dose": (5, 10, 20, 25, 50, 100, 200, 250, 500)}

# A slot is named for its kind, with a digit where there are two. The French side names the word
# that comes before the term, in its masculine form, or "il" for the term's pronoun.
_TEMPLATES = (
    ("The {symptom} started {count} days ago.", "{symptom:le} a commencé il y a {count} jours."),
    ("The {symptom} lasted {count} hours.", "{symptom:le} a duré {count} heures."),
    ("The {symptom} gets worse at night.", "{symptom:le} s'aggrave la nuit."),
    ("Tell the nurse about the {symptom}.", "Parlez {symptom:du} à l'infirmière."),
    ("The {symptom} came before the {symptom2}.", "{symptom:le} a précédé {symptom2:le}."),
    (
        "Does the {symptom} indicate {disease}?",
        "{symptom:le} indique-t-{symptom:il} {disease:le} ?",
    ),
    ("The {symptom} points to {disease}.", "{symptom:le} fait penser {disease:au}."),
    (
        "The doctor prescribed {drug} for the {symptom}.",
        "Le médecin a prescrit {drug:du} contre {symptom:le}.",
    ),
    ("Stop {drug} if the {symptom} returns.", "Arrêtez {drug:le} si {symptom:le} revient."),
    ("He suffers from {disease} and {disease2}.", "Il souffre {disease:de} et {disease2:de}."),
    ("We found {count} cases of {disease}.", "Nous avons trouvé {count} cas {disease:de}."),
    ("She has no history of {disease}.", "Elle n'a pas d'antécédents {disease:de}."),
    ("The risk of {disease} is low.", "Le risque {disease:de} est faible."),
    ("We treat {disease} with {drug}.", "Nous traitons {disease:le} avec {drug:du}."),
    ("Can {disease} affect the {organ}?", "{disease:le} peut-{disease:il} toucher {organ:le} ?"),
    ("Take {dose} mg of {drug} every day.", "Prenez {dose} mg {drug:de} chaque jour."),
    ("Take {drug} for {count} days.", "Prenez {drug:du} pendant {count} jours."),
    ("Do not mix {drug} with {drug2}.", "Ne mélangez pas {drug:le} avec {drug2:le}."),
    ("He is allergic to {drug}.", "Il est allergique {drug:au}."),
    ("The doctor examined the {organ}.", "Le médecin a examiné {organ:le}."),
    (
        "The pain moved from the {organ} to the {organ2}.",
        "La douleur est passée {organ:du} {organ2:au}.",
    ),
    ("Too much {drug} harms the {organ}.", "Trop {drug:de} nuit {organ:au}."),
    ("The {test} confirmed {disease}.", "{test:le} a confirmé {disease:le}."),
    ("The {test} explains the {symptom}.", "{test:le} explique {symptom:le}."),
    ("The {test} takes {count} minutes.", "{test:le} dure {count} minutes."),
)

# Before a masculine term, a feminine term, and a vowel. No term starts with an aspirated h.
_ARTICLES = {
    "le": ("le ", "la ", "l'"),
    "du": ("du ", "de la ", "de l'"),
    "au": ("au ", "à la ", "à l'"),
    "de": ("de ", "de ", "d'"),
}
_RARE_SHARE, _INVENTED_SHARE = 0.3, 0.3
_ONSETS, _VOWELS = "bcdfgjklmnprstvz", ("a", "e", "i", "o", "u", "é", "ie", "ou", "an", "or")
_WORDS = range(4, 13)
_MAX_PAIRS, _TEST_PAIRS = 15_000, 300


@dataclass(frozen=True)
class _Noun:
    text: str
    feminine: bool

    def __format__(self, word: str) -> str:
        if word == "il":
            return "elle" if self.feminine else "il"
        return _ARTICLES[word][2 if self.text[0] in "aeéiouœh" else self.feminine] + self.text


@dataclass(frozen=True)
class _Term:
    english: str
    usual: _Noun
    preferred: _Noun
    in_glossary: bool


def write_demo_data(folder: Path, pairs: int = 6000, seed: int = 1) -> None:
    """Write the `FILES`. The same arguments give the same bytes."""
    if pairs > _MAX_PAIRS:
        raise ValueError(f"The templates give at most {_MAX_PAIRS:,} distinct pairs.")
    terms = {kind: [_parse(row) for row in rows.split(";")] for kind, rows in _TERMS.items()}
    chance = random.Random(seed)

    def make(count: int, preferred_share: float) -> list[str]:
        made: dict[str, str] = {}
        while len(made) < count:
            source, target = _make_pair(terms, chance, preferred_share)
            if source not in EXAMPLES and len(target.split()) in _WORDS:
                made.setdefault(source, target)
        return [f"{source}\t{target}" for source, target in made.items()]

    glossary = [term for kind in terms.values() for term in kind if term.in_glossary]
    entries = ["en,fr", *(f"{term.english},{term.preferred.text}" for term in glossary)]
    # The corpus seldom follows the glossary, and the test set always does.
    contents = make(pairs, _RARE_SHARE), make(_TEST_PAIRS, 1), entries
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in zip(FILES, contents, strict=True):
        write_bytes(folder / name, "\n".join([*lines, ""]).encode())


def _parse(row: str) -> _Term:
    english, french = row.strip().split(" = ")
    nouns = [_Noun(noun[2:], noun[0] == "f") for noun in french.split(" | ")]
    return _Term(english.lstrip("*"), nouns[0], nouns[-1], english[0] == "*" or len(nouns) > 1)


def _invent(slot: str, chance: random.Random) -> _Term:
    """A name that occurs once. Without such names, the model learns every term by heart."""
    syllables = (
        chance.choice(_ONSETS) + chance.choice(_VOWELS) for _ in range(chance.randint(2, 3))
    )
    name = "".join(syllables) + chance.choice(("ne", "nne", "le", "x", "l", "se", "de"))
    if slot.startswith("drug"):
        english, noun = name, _Noun(name, name.endswith("e"))
    else:
        kind = chance.choice([("fever", "fièvre"), ("disease", "maladie"), ("pox", "variole")])
        english, noun = f"{name} {kind[0]}", _Noun(f"{kind[1]} {name}", True)
    return _Term(english, noun, noun, False)


def _make_pair(
    terms: dict[str, list[_Term]], chance: random.Random, preferred_share: float
) -> tuple[str, str]:
    source, target = chance.choice(_TEMPLATES)
    english: dict[str, object] = {}
    french: dict[str, object] = {}
    for _, slot, _, _ in Formatter().parse(source):
        if slot in _NUMBERS:
            english[slot] = french[slot] = chance.choice(_NUMBERS[slot])
        elif slot:
            unused = [t for t in terms[slot.rstrip("2")] if t.english not in english.values()]
            term = chance.choice(unused)
            if slot.startswith(("disease", "drug")) and chance.random() < _INVENTED_SHARE:
                term = _invent(slot, chance)
            english[slot] = term.english
            french[slot] = term.preferred if chance.random() < preferred_share else term.usual
    target = target.format_map(french)
    return source.format_map(english), target[0].upper() + target[1:]
