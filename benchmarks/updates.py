"""An update of 10 strings in a catalogue of 100,000, and in one of a tenth of that."""

import json
import resource
import shutil
from pathlib import Path
from statistics import median

from harness import GLOSSARIES, measure, parser, raytm, real_pairs

CHANGES = 10
MEMORY_UNITS = 10_000


def update_seconds(work: Path, *options: str) -> float:
    """The `copy` engine takes no time, so all of it is the update's."""
    words = "document", "copy", work / "en.json", "-o", work / "fr.json", *options
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    measure(raytm(*words, "--from", "en", "--to", "fr"), work / "log")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def run(work: Path, pairs: list[tuple[str, str]], count: int, rounds: int, *options: str) -> None:
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    # A small number makes each string distinct, and leaves the vocabulary that of real text.
    strings = {f"key{n}": f"{pairs[n % len(pairs)][0]} {n // len(pairs)}" for n in range(count)}
    (work / "en.json").write_text(json.dumps(strings, indent=2), encoding="utf-8")
    first, seconds = update_seconds(work, *options), []
    for turn in range(rounds):
        for n in range(turn, count, count // CHANGES * 2):
            strings[f"key{n}"] += " Really."
            strings[f"new{n}"] = f"A new string, {n}."
        (work / "en.json").write_text(json.dumps(strings, indent=2), encoding="utf-8")
        seconds.append(update_seconds(work, *options))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(
        f"{count:,} strings: {first:.1f} CPU s at first, {median(seconds):.1f} for an update, "
        f"{update_seconds(work, '--dry-run', *options):.1f} for a dry run, {peak:,.0f} MB at most",
        flush=True,
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--strings", type=int, default=100_000)
    options.add_argument(
        "--terms", action="store_true", help="with a medical glossary and a memory of some strings"
    )
    given = options.parse_args()
    # A catalogue's strings are short.
    pairs = [pair for pair in real_pairs(given.data) if len(pair[0]) < 60]
    given.work.mkdir(parents=True, exist_ok=True)
    memory = given.work / "memory.tsv"
    memory.write_text("".join(f"{a} 0\t{b} 0\n" for a, b in pairs[:MEMORY_UNITS]), "utf-8")
    terms = "--glossary", str(given.data / GLOSSARIES[0]), "--memory", str(memory)
    for count in given.strings // 10, given.strings:
        run(given.work / "updates", pairs, count, given.rounds, *terms * given.terms)


if __name__ == "__main__":
    main()
