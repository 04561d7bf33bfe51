"""A document against its sentences as lines, against one a tenth of its size, and the memory."""

import html
import os
import resource
import time
from pathlib import Path

from harness import measure, parser, print_ratio, raytm, real_pairs, take_turns

from raytm.documents.memories import load_memory


def cpu_seconds(work: Path, *words: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    measure(raytm(*words, "--from", "en", "--to", "fr"), work / "log")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def write_page(path: Path, sentences: list[str]) -> Path:
    """One paragraph in five has a word in bold."""
    paragraphs = [html.escape(sentence, quote=False) for sentence in sentences]
    for at in range(0, len(paragraphs), 5):
        first, _, rest = paragraphs[at].partition(" ")
        paragraphs[at] = f"<b>{first}</b> {rest}"
    path.write_text("".join(f"<p>{each}</p>\n" for each in paragraphs), encoding="utf-8")
    path.with_suffix(".en").write_text("\n".join(paragraphs) + "\n", encoding="utf-8")
    return path


def compare_documents(work: Path, sentences: list[str], engine: str, rounds: int) -> None:
    large = write_page(work / "large.html", sentences)
    small = write_page(work / "small.html", sentences[::10])
    output = "-o", work / "output"
    anew = *output, "--overwrite"
    seconds = take_turns(
        rounds,
        lines=lambda: cpu_seconds(work, "translate", engine, "-i", work / "large.en", *output),
        large=lambda: cpu_seconds(work, "document", engine, large, *anew),
        small=lambda: cpu_seconds(work, "document", engine, small, *anew),
    )
    print_ratio("a document's CPU time over its lines'", seconds["large"], seconds["lines"])
    print_ratio("over that of a tenth of it", seconds["large"], seconds["small"])


def load_memories(work: Path, pairs: list[tuple[str, str]], count: int) -> None:
    os.environ["RAYTM_CACHE"] = str(work / "cache")
    # A number makes each unit distinct.
    units = [[f"{side} {n}" for side in pairs[n % len(pairs)]] for n in range(count)]
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>\n'
    body = "".join(unit.format(*map(html.escape, each)) for each in units)
    files = {
        "memory.tsv": "".join("\t".join(each) + "\n" for each in units),
        "memory.tmx": f"<tmx><body>{body}</body></tmx>",
    }
    for name, text in files.items():
        (work / name).write_text(text, encoding="utf-8")
        for turn in "first", "again":
            started = time.process_time()
            size = len(load_memory(work / name, "en", "fr"))
            print(f"{name}, {turn}: {size:,} units in {time.process_time() - started:.1f} CPU s")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--engine", default="hf:google-t5/t5-small")
    options.add_argument("--sentences", type=int, default=970)
    options.add_argument("--units", type=int, default=1_000_000)
    given = options.parse_args()
    (work := given.work / "documents").mkdir(parents=True, exist_ok=True)
    text = (given.data / "tico19/dev.en-fr.tsv").read_text(encoding="utf-8")
    sentences = list(dict.fromkeys(line.split("\t")[1] for line in text.splitlines()))
    if given.sentences:
        compare_documents(work, sentences[: given.sentences], given.engine, given.rounds)
    if given.units:
        load_memories(work, real_pairs(given.data), given.units)


if __name__ == "__main__":
    main()
