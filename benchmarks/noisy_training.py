"""What the filters are worth: the same model and minutes on Multi30k, clean and with 40% noise.

Each is trained with and without filters, and scored on the 2016 test set.
"""

import json
import shutil
from pathlib import Path

from harness import measure, parser, raytm
from planted import load_noise, multi30k, write_pairs

from raytm.cli.tables import format_table
from raytm.core.stages import Stage
from raytm.corpus.folder import DataManifest
from raytm.evaluation.folder import read_scores

SHARE_OF_EACH_KIND = 0.04
"""Ten kinds of noise apply to captions, which have hardly a number to change."""


def write_corpora(data: Path, work: Path) -> None:
    noise, clean = load_noise(data), multi30k(data, "train")
    spanish = noise.read_pairs(data / "general/news.en-es.tsv.gz")
    rows = noise.plant(clean, spanish, share=SHARE_OF_EACH_KIND)
    # These are added to the pairs, and damage none.
    rows = [row for row in rows if not row.kind.startswith("dup_")]
    damaged = sum(row.kind != "clean" for row in rows)
    print(
        f"{damaged / len(rows):.1%} of the noisy corpus's {len(rows):,} pairs are noise", flush=True
    )
    write_pairs(work / "noisy.tsv", rows)
    write_pairs(work / "clean.tsv", clean)
    write_pairs(work / "valid.tsv", multi30k(data, "val"))


def train(folder: Path, keys: dict[str, object]) -> tuple[int, float]:
    """The pairs that were trained on, and BLEU."""
    shutil.rmtree(folder, ignore_errors=True)
    recipe = {
        "languages": {"source": "en", "target": "fr"},
        "output": folder.name,
        "valid": [{"name": "val", "path": "valid.tsv"}],
        "test": [{"name": "flickr", "path": "test.tsv"}],
        "tagging": {"style": "none"},
        "evaluation": {"terms": ["off"]},
    }
    folder.with_suffix(".yaml").write_text(json.dumps(recipe | keys))
    measure(raytm("run", folder.with_suffix(".yaml")), folder.with_suffix(".log"))
    (data,), (scores,) = folder.glob("data/*"), folder.glob("scores/*/scores.json")
    return DataManifest.of(Stage(data)).rows, read_scores(scores).scores[0]["bleu"]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--minutes", type=float, default=5, help="of training, for each of four")
    options.add_argument("--steps", type=int, help="in place of minutes, on a busy machine")
    options.add_argument("--model", default="tiny", help="a value of model.size")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--test-pairs", type=int, default=1000)
    given = options.parse_args()
    work, bleu, table = (
        given.work.absolute() / "noisy",
        {},
        [["corpus", "filters", "pairs", "BLEU"]],
    )
    bound = {"max_steps": given.steps} if given.steps else {"max_minutes": given.minutes}
    write_corpora(given.data, work)
    write_pairs(work / "test.tsv", multi30k(given.data, "test_2016_flickr")[: given.test_pairs])
    for corpus in "clean", "noisy":
        for filters in "off", "on":
            keys = {
                "seed": given.seed,
                "corpora": [{"name": corpus, "path": f"{corpus}.tsv"}],
                "filters": filters == "on",
                "model": {"size": given.model},
                "training": bound,
            }
            pairs, bleu[corpus, filters] = train(work / f"{corpus}-{filters}", keys)
            table.append([corpus, filters, f"{pairs:,}", f"{bleu[corpus, filters]:.1f}"])
            print(" ", *table[-1], flush=True)
    print(format_table(table, [2, 3]))
    cost = bleu["clean", "off"] - bleu["noisy", "off"]
    if cost > 0:
        won = (bleu["noisy", "on"] - bleu["noisy", "off"]) / cost
        print(f"noise costs {cost:.1f} BLEU, and filters win back {won:.0%}; the target is 75%")
    else:
        print("noise cost no BLEU, so there is none to win back; train for longer")
    lost = bleu["clean", "off"] - bleu["clean", "on"]
    print(f"filters cost the clean corpus {lost:.1f} BLEU; the target is at most 0.3")


if __name__ == "__main__":
    main()
