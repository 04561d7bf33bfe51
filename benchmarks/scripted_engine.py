"""A command engine that needs no model. It writes Cyrillic, and signs that formats must escape."""

import json
import re
import sys

LETTERS = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "абцдефгхийклмнопщрстувшжызАБЦДЕФГХИЙКЛМНОПЩРСТУВШЖЫЗ",
)
AWKWARD = {"the": "д'л", "your": '"ваш"', "of": "из:", "and": "и/или"}
NEGATION = re.compile(r"(?i)\b(?:no|not|none|nothing|cannot|never|\w+n['’]t)\b")


def translate(text: str, codes: list[str]) -> str:
    kept = "|".join([*map(re.escape, sorted(codes, key=len, reverse=True)), r"&#?\w+;", r"\\\w"])
    parts = re.split(f"({kept})", text)
    for at in range(0, len(parts), 2):
        words = NEGATION.sub("не", parts[at])
        words = re.sub(r"\w+", lambda word: AWKWARD.get(word[0], word[0]), words)
        parts[at] = words.translate(LETTERS)
    return "".join(parts)


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        print(json.dumps({"text": translate(request["text"], request["codes"])}))
