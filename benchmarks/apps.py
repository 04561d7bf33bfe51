"""Real applications' catalogues: translated, loaded by their consumers, copied, and checked.

ENGINE is as for `raytm document`, or `scripted`, which needs no model. The last columns are about
the project's own translation, which people made.
"""

import csv
import json
import logging
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from consumers import BY_SUFFIX, Absent, Refused
from harness import parser

import raytm
from raytm.cli.tables import format_table
from raytm.cli.translating import read_engine
from raytm.documents.deliveries import CheckedSegment

SCRIPTED = {
    "command": [sys.executable, "-S", str(Path(__file__).with_name("scripted_engine.py"))],
    "format": "jsonl",
}
TITLES = "project", "segments", "words", "faulty", "consumer", "loads", "copy", "people's", "pass"


class Project(NamedTuple):
    source: Path
    translations: dict[str, Path]


def projects(data: Path) -> list[Project]:
    """The catalogues. Markdown has no consumer that could refuse it."""
    with (data / "apps/index.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["format"] != "markdown"]
    columns = {"fr": "french", "ru": "other"}
    return [
        Project(
            data / "apps" / row["source"],
            {code: data / "apps" / row[name] for code, name in columns.items() if row[name]},
        )
        for row in rows
    ]


def without_language(source: Path, language: str, folder: Path) -> Path:
    """A String Catalog has its translations already, which would leave nothing to translate."""
    if source.suffix != ".xcstrings":
        return source
    catalog = json.loads(source.read_bytes())
    for entry in catalog["strings"].values():
        entry.get("localizations", {}).pop(language, None)
    text = json.dumps(catalog, ensure_ascii=False, indent=2, separators=(",", " : "))
    (path := folder / f"source{source.suffix}").write_text(text, encoding="utf-8")
    return path


def is_copied(source: Path, language: str, folder: Path) -> bool:
    output = folder / f"copy{source.suffix}"
    raytm.Translator("copy", source="en", target=language).translate_document(source, output)
    return output.read_bytes() == source.read_bytes()


def check_people(project: Project, language: str) -> tuple[int, list[CheckedSegment]]:
    """How many units people have translated, and those of them that have a fault."""
    units = raytm.check(project.source, project.translations[language], "en", language)
    written = [each for each in units if each.text.strip() and each.source]
    return len(written), [each for each in written if any(flag.is_fault for flag in each.flags)]


def row_of(project: Project, translator: raytm.Translator, folder: Path, shows: bool) -> list[str]:
    language, consumer = translator.target, BY_SUFFIX[project.source.suffix]
    source = without_language(project.source, language, folder)
    segments = translator.translate_document(source, output := folder / project.source.name)
    faulty = [(text, each) for text, each in segments if any(f.is_fault for f in each.flags)]
    try:
        consumer(source, output, language)
        loads = "yes"
    except (Absent, Refused) as error:
        print(f"{output}: {error}", file=sys.stderr)
        loads = "not run" if isinstance(error, Absent) else "NO"
    people, theirs = ["-", "-"], []
    if language in project.translations:
        count, theirs = check_people(project, language)
        people = [f"{count:,}", f"{1 - len(theirs) / count:.1%}"]
    for text, each in [*faulty, *((each.source, each) for each in theirs)] if shows else ():
        print(f"{text!r}\n{each.text!r}\n    {[f.message for f in each.flags if f.is_fault]}")
    words = sum(len(text.split()) for text in {text for text, _ in segments})
    copy = "same" if is_copied(source, language, folder) else "DIFFERS"
    counts = (f"{count:,}" for count in (len(segments), words, len(faulty)))
    return [project.source.name, *counts, consumer.__name__, loads, copy, *people]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("engine")
    options.add_argument("--to", default="fr")
    options.add_argument("--beam", type=int, default=5)
    options.add_argument("--only", default="", help="a part of the path of the projects to take")
    options.add_argument("--faults", action="store_true", help="print each segment with a fault")
    given = options.parse_args()
    logging.getLogger("raytm").setLevel(logging.ERROR)
    engine = SCRIPTED if given.engine == "scripted" else read_engine(given.engine)
    translator = raytm.Translator(engine, source="en", target=given.to, beam=given.beam)
    rows = []
    for project in (each for each in projects(given.data) if given.only in str(each.source)):
        folder = given.work / "apps" / given.to / project.source.suffix[1:]
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        rows.append(row_of(project, translator, folder, given.faults))
    print(format_table([TITLES, *rows], [1, 2, 3, 7, 8]))
    sys.exit(any({"NO", "DIFFERS"}.intersection(row) for row in rows))


if __name__ == "__main__":
    main()
