"""How long the review page takes to open, filter and search, in headless Chromium.

    python benchmarks/review_page.py [--segments 100000] [--repeats 3]

The rows are made up, with 15 words a side. One in three has a near match, one in five a term, and
one in ten a flag. Each figure is the median of the CPU time of the page's main thread, so a busy
machine changes it little.
"""

import argparse
import random
import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import expect, sync_playwright

from raytm.documents.review import write_review
from raytm.segments.results import Flag, NearMatch, Term, Translation

ENGLISH = "the patient should take one tablet with water before meals and tell a doctor".split()  # noqa: SIM905
FRENCH = "le patient doit prendre un comprimé avec de l’eau avant les repas et prévenir".split()  # noqa: SIM905


def units(count):
    draw = random.Random(1)
    for number in range(count):
        source, target = (" ".join(draw.choices(words, k=14)) for words in (ENGLISH, FRENCH))
        term = Term(f"term {number % 3000}", ["terme"], 0, 3, "exact", "terme", 0, 3)
        flags = [Flag("number", "numbers changed: 5; 50")] * (number % 10 == 0)
        match = NearMatch(f"{source} again", f"{target} encore", 50 + number % 50, "mended")
        translation = Translation(
            f"{target} {number}",
            [term] * (number % 5 == 0),
            flags,
            confidence=round(draw.random(), 3),
            matches=[match] * (number % 3 == 0),
        )
        yield f"line {number + 1}", (f"{source} {number}", translation)


def measure(browser, url):
    """The seconds of each step, once."""
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        session, spent = context.new_cdp_session(page), 0
        page.goto(url.replace("review.html", "blank.html"))
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        search, seconds = page.locator("#search"), {}
        steps = {
            "open": lambda: page.goto(url),
            "filter by fault": lambda: page.evaluate("location.hash = 'show=fault'"),
            "sort by confidence": lambda: page.evaluate("location.hash = 'sort=confidence'"),
            "sort by match": lambda: page.evaluate("location.hash = 'sort=match'"),
            "approve a row": lambda: page.locator(".segments button").nth(1).click(),
            "search a common word": lambda: search.fill("comprime"),
            "search a rare phrase": lambda: search.fill("l'eau 999"),
        }
        for name, step in steps.items():
            step()
            expect(page.locator("#count")).to_be_visible(timeout=120_000)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            metrics = session.send("Performance.getMetrics")["metrics"]
            total = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
            seconds[name], spent = total - spent, total
        return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    count, repeats = vars(parser.parse_args()).values()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        write_review(path := Path(folder, "review.html"), {"a": dict(units(count))}, "en", "fr")
        Path(folder, "blank.html").touch()
        print(f"{count:,} segments, {path.stat().st_size / 1e6:.1f} MB")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [measure(browser, path.as_uri()) for _ in range(repeats)]
    for name in runs[0]:
        print(f"{name:24}{median(run[name] for run in runs):6.2f} s")


if __name__ == "__main__":
    main()
