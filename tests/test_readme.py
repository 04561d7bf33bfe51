"""The README's commands, in its own order, on generated files and for a few steps."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from raytm.pipeline.demo.corpus import write_demo_data

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("jobs/*/*.md")]


@pytest.mark.slow
def test_its_commands_run(tmp_path):
    write_demo_data(tmp_path, pairs=60)
    (tmp_path / "leaflet.en").write_text("She has a fever.\n\nTake 5 mg of aspirin.\n")
    (tmp_path / "leaflet.html").write_text("<p>Take <b>aspirin</b>.</p><p>Rest.</p>")
    (tmp_path / "past.tmx").write_text(
        '<tmx><body><tu><tuv xml:lang="en"><seg>Rest.</seg></tuv>'
        '<tuv xml:lang="fr"><seg>Du repos.</seg></tuv></tu></body></tmx>'
    )
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "glossary.csv").rename(tmp_path / "termbase.csv")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    printed = ""
    for kind, block in re.findall(r"```(sh|yaml|python)\n(.*?)```", README, re.DOTALL):
        if kind == "yaml":
            block = re.sub(r"max_minutes: \d+", "max_steps: 2", block.replace("1000", "4"))
            (tmp_path / "recipe.yaml").write_text(block + "release: {max_bleu_drop: 100}\n")
            continue
        for target in re.findall(r"^make ([\w-]+)", block, re.MULTILINE):
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()
        script = re.sub(r"(?m)^make .*", "", block).replace(".docx", ".html")
        words = ["bash", "-ec", script] if kind == "sh" else [sys.executable, "-c", block]
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, (block, done.stderr[-2000:])
        for shown in re.findall(r"^# (.*)", block, re.MULTILINE):
            assert shown in done.stdout
        printed += done.stdout
    assert "Du repos." in (tmp_path / "notice.html").read_text(encoding="utf-8")
    assert "Version 2 is promoted" in printed
    assert "aspirine" in (tmp_path / "leaflet.fr").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
