"""Preparation: against the scripted chain, again after ten new terms, and on one core."""

import json
import os
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

from harness import GLOSSARIES, measure, parser, print_ratio, raytm, recombined, take_turns

from raytm import Glossary

NEW_TERMS = """kidney,rein
stroke,accident vasculaire cérébral
pregnancy,grossesse
blood pressure,pression artérielle
breast cancer,cancer du sein
nurse,infirmière
obesity,obésité
surgery,chirurgie
liver,foie
side effect,effet secondaire
"""


def print_steps(log: Path) -> None:
    """Each step's work, and the part of it that no number of cores would shorten."""
    work, longest, wall = Counter(), Counter(), Counter()
    pattern = r"step (.+): (\S+) s of CPU, (\S+) s in the longest task, (\S+) s in all"
    for step, *seconds in re.findall(pattern, log.read_text()):
        for total, amount in zip((work, longest, wall), seconds, strict=True):
            total[step] += float(amount)
    for step in work:
        share = longest[step] / max(work[step], 0.01)
        seconds = f"{work[step]:6.1f} s of CPU, {wall[step]:5.1f} s in all"
        print(f"  {step:<12} {seconds}, {share:4.0%} serial")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--pairs", type=int, default=1_000_000)
    everything = ["chain", "unfiltered", "again", "moses", "one-core"]
    options.add_argument("--only", nargs="+", choices=everything, default=everything)
    given = options.parse_args()
    work = given.work.absolute() / "preparing"
    source, target = recombined(given.data, work.parent, given.pairs)
    glossaries = [str(given.data.absolute() / name) for name in GLOSSARIES]
    work.mkdir(exist_ok=True)
    terms = [(entry.source, entry.targets[0]) for entry in Glossary.load(glossaries, "en", "fr")]
    (work / "terms.json").write_text(json.dumps(terms))
    (work / "new.csv").write_text(NEW_TERMS, encoding="utf-8")
    recipe = {
        "languages": {"source": "en", "target": "fr"},
        "output": "run",
        "glossary": glossaries,
        "corpora": [{"name": "main", "source": str(source), "target": str(target)}],
    }
    (work / "recipe.yaml").write_text(json.dumps(recipe))
    command, again = raytm("run", work / "recipe.yaml", "--until", "data"), []

    def afresh(*more: str, **keys: object) -> float:
        shutil.rmtree(work / "run", ignore_errors=True)
        return measure([*command, *more], work / "raytm.log", **keys)[0]

    def ours() -> float:
        seconds = afresh()
        print_steps(work / "run" / "ray.log")
        if "again" in given.only:
            more = f"glossary={json.dumps([*glossaries, 'new.csv'])}"
            again.append(measure([*command, "--set", more], work / "again.log")[0])
        return seconds

    chain = [
        sys.executable,
        Path(__file__).with_name("chain.py"),
        source,
        target,
        work / "terms.json",
        work,
    ]
    one_core = {
        "env": os.environ | {"RAY_OVERRIDE_RESOURCES": '{"CPU": 1}'},
        "preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
    }
    others = {
        "chain": lambda: measure(chain, work / "chain.log")[0],
        "unfiltered": lambda: afresh("--set=filters=false"),
        "moses": lambda: afresh("--set=filters=false", "--set=subwords.moses=true"),
        "one-core": lambda: afresh(**one_core),
    }
    seconds = take_turns(
        given.rounds, raytm=ours, **{k: v for k, v in others.items() if k in given.only}
    )
    seconds["again"] = again
    for title, above, below, aim in (
        ("times as fast as the chain, with the default filters", "chain", "raytm", "at least 4"),
        ("times as fast as the chain, with filters off", "chain", "unfiltered", "at least 6"),
        ("the same with moses: true", "chain", "moses", ""),
        ("share of the first run's time, after ten new terms", "again", "raytm", "at most 0.2"),
        ("times as fast as on one core", "one-core", "raytm", ""),
    ):
        if seconds.get(above) and seconds.get(below):
            print_ratio(title, seconds[above], seconds[below], aim)


if __name__ == "__main__":
    main()
