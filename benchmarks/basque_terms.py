"""Print LibreOffice's short English-Basque labels as a glossary, for jobs/short-eu.yaml.

python benchmarks/basque_terms.py ../shared/data > basque-terms.tsv
"""

import sys
from pathlib import Path

from raytm.formats.lines import read_lines


def labels(data: Path) -> dict[str, str]:
    """The labels of up to three words that hold nothing but letters."""
    rows = (line.split("\t") for line in read_lines(data / "software/ui.en-eu.tsv.gz"))
    return {
        source.lower(): target.lower()
        for source, target, origin in rows
        if "libreoffice" in origin and source.count(" ") < 3 and len(source) > 3
        if (source + target).replace(" ", "").isalpha()
    }


if __name__ == "__main__":
    print("en\teu")
    for pair in labels(Path(sys.argv[1])).items():
        print(*pair, sep="\t")
