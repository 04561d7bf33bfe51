"""Whether French follows a noun that a glossary swaps in, of another gender or first sound.

python benchmarks/agreement.py hf:google-t5/t5-small

The translator is not told the genders. A line is wrong if a determiner before the noun has the
wrong gender or elision, or if the model's usual word is there as well.
"""

import re
from collections import Counter

from harness import parser

import raytm
from raytm.formats.lines import read_lines

# A source, the model's usual word for it, the swapped-in noun, and that noun's gender.
SWAPS = {
    "dev": """hospital hôpita clinique f; treatment traitement cure f; country pays état m;
        study étude essai m; disease maladie mal m; risk risque éventualité f;
        method méthode procédé m; group groupe équipe f; result résultat issue f;
        system système architecture f; analysis analyse bilan m; level niveau strate f""",
    "test": """outbreak épidémie foyer m; virus virus souche f; infection infection contage m;
        case cas occurrence f; patient patient personne f; vaccine vaccin inoculation f;
        pandemic pandémie fléau m; test test épreuve f; government gouvernement exécutif m;
        symptom symptôme alerte f; hospital hôpita clinique f; report rapport étude f""",
}
TEXTS = {"dev": ("medical/edp-train.en-fr.tsv.gz", 0), "test": ("tico19/dev.en-fr.tsv", 1)}
_WRONG = {
    ("m", False): "la|une|cette|sa|ma|aucune|cet|l'|d'|de le|à le",
    ("f", False): "le|du|au|un|ce|cet|son|mon|aucun|l'|d'|tous les",
    ("m", True): "le|la|du|au|de|une|ce|cette|sa|ma|aucune",
    ("f", True): "le|la|du|au|de|un|ce|cet|sa|ma|aucun|tous les",
}


def faults(text: str, source: str, swap: list[str]) -> Counter[str]:
    term, usual, noun, gender = swap
    wrong = _WRONG[gender, noun[0] in "aeéiou"]
    text = text.lower().replace("’", "'")
    # The usual word may also translate a neighbour such as `treated` or `coronavirus`.
    others = re.search(term[:4], re.sub(rf"\b{term}(e?s)?\b", "", source.lower()))
    return Counter(
        missed=noun not in text,
        determiner=bool(re.search(rf"\b(?:{wrong})(?:(?<=') ?| ){noun}", text)),
        both=not others and bool(re.search(rf"\b{usual}(?:s|l|ux)?\b", text)),
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("engine")
    options.add_argument("--part", choices=["dev", "test"], default="test")
    options.add_argument("--each", type=int, default=20, help="lines for each noun")
    given = options.parse_args()
    name, column = TEXTS[given.part]
    sources = [line.split("\t")[column] for line in read_lines(given.data / name)]
    cases = [
        (source, swap)
        for swap in map(str.split, SWAPS[given.part].split(";"))
        for source in [
            each for each in sources if re.search(rf"\b{swap[0]}\b", each) and len(each) < 200
        ][: given.each]
    ]
    lines = [{"text": text, "terms": [{"source": s[0], "targets": [s[2]]}]} for text, s in cases]
    translations = raytm.Translator(given.engine, {}, source="en", target="fr").translate(lines)
    total: Counter[str] = Counter()
    for (source, swap), translation in zip(cases, translations, strict=True):
        applies = translation.terms or not translation.unapplied
        found = +faults(translation.text, source, swap) if applies else Counter(unapplied=1)
        total += found + Counter(wrong=bool(found["determiner"] or found["both"]))
        print(*found, swap[2], source, translation.text, sep="\t")
    print(f"{total['wrong'] / len(cases):.1%} of {len(cases)} lines are wrong: {dict(total)}")


if __name__ == "__main__":
    main()
