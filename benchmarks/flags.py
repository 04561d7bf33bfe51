"""How often the flags speak on human translations, and on the same ones after damage.

python benchmarks/flags.py ../shared/data [--part dev] [--rows 1000] [--show FILE] [--only TEXT]

A checksum of its source puts each pair in dev, on which the rules were written, or in test. The
damage is done with this file's own word lists, and only to pairs that have no flag. Each kind of
damage is reported as the share that got a fault, the share that got any flag, and the cases.
"""

import argparse
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from raytm.checks.checker import Checker
from raytm.formats.lines import read_lines
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language

FILES = "medical/*.tsv.gz tico19/dev.* general/news.* general/tatoeba.* software/*.tsv.gz tagged/*"
GROUPS = {
    "edp|medline|scielo": "medical abstracts",
    "tico19": "TICO-19",
    "news": "news",
    "tatoeba": "Tatoeba",
    "lo-|ui": "software",
    "dev-|test-": "EUR-Lex",
}
PLACEHOLDER = re.compile(
    r"%(?:\d\$|\(\w+\))?[-+#0-9.*']*(?:l+|z|j)?[sdiufgxc]\b|%\d|%[A-Z_]{3,}\d*%?|\$\(\w+\)|\$?\{\w*\}"
    r"|\$[A-Za-z_]+\$?|[#$]\d(?!\d|[.,]\d)|</?[A-Za-z]\w*(?: [^<>]*=[^<>]*)?/?>"
)
UNIT_SWAPS = (
    "mg>g g>mg kg>g ml>l mL>L km>m cm>mm mm>cm %>‰ €>$ $>€ euros>dollars dollars>euros "
    "dólares>euros долларов>евро евро>долларов 美元>欧元 jours>semaines heures>minutes "
    "minutes>heures mois>ans ans>mois semaines>jours días>semanas horas>minutos minutos>horas "
    "años>meses meses>años дней>недель часов>минут минут>часов лет>месяцев км>м 天>周 小时>分钟 "
    "分钟>小时 公里>英里 Tage>Wochen Stunden>Minuten Jahre>Monate Monate>Jahre kilomètres>miles "
    "kilómetros>millas millions>milliards миллионов>миллиардов 万>亿"
)
NEGATIONS = {
    "fr": r"\b(?:ne |n['’])((?:\S+ ){1,2}?)pas\b",
    "es": r"\b[Nn]o ()",
    "pt": r"\b[Nn]ão ()",
    "it": r"\b[Nn]on ()",
    "de": r"\b[Nn]icht\b()",
    "nl": r"\b[Nn]iet\b()",
    "ru": r"\b[Нн]е ()",
    "pl": r"\b[Nn]ie ()",
    "cs": r"\b[Nn]e(?=lze|ní|jsou|byl|m[aáůo]|p|z)()",
    "fi": r"\b(?:[Ee]i|[Ää]lä) ()",
    "tr": r" değil\w*()",
    "eu": r"\b[Ee]z ()",
    "ar": r"\b(?:لا|لم|لن) ()",
    "ko": r"지 않()",
    "ja": r"(?<=ま)せん()",
    "zh": r"[不没沒]()",
}
ADDED_NEGATIONS = {
    "fr": (r"\b(est|a)\b", r"n’\1 pas"),
    "es": (r"\b(es|está|son|puede|tiene)\b", r"no \1"),
    "pt": (r"\b(é|está|são|pode)\b", r"não \1"),
    "it": (r"\b(è|sono|può)\b", r"non \1"),
    "de": (r"\b(ist|sind|wird|kann)\b", r"\1 nicht"),
    "nl": (r"\b(is|zijn|wordt|kan)\b", r"\1 niet"),
    "ru": (r"\b(был[аио]?|может|могут|является)\b", r"не \1"),
    "pl": (r"\b(jest|są|może)\b", r"nie \1"),
    "zh": (r"(是|会|能)", r"不\1"),
}
MONTHS = {
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "ru": "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
}
WEEKDAYS = {
    "fr": "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "es": "lunes martes miércoles jueves viernes sábado domingo",
    "de": "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag",
    "ru": "понедельник вторник среду четверг пятницу субботу воскресенье",
    "zh": "周一 周二 周三 周四 周五 周六 周日",
}
Pair = tuple[str, str]


def read_sets(data: Path, part: str) -> Iterator[tuple[str, list[str], list[Pair]]]:
    for path in (path for pattern in FILES.split() for path in sorted(data.glob(pattern))):
        name, tags = path.name.split(".")[:2]
        first, pairs = int(path.parent.name == "tico19"), {}
        for line in read_lines(path):
            source, target = line.split("\t")[first : first + 2]
            if zlib.crc32(source.encode()) % 2 == (part == "test"):
                pairs[source] = target
        languages = [tag.removesuffix("_mixed") for tag in tags.split("-")]
        yield f"{'tico19' if first else name} {tags}", languages, [*pairs.items()]


def change_number(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    if not (digits := list(re.finditer("[0-9]", text))) or not re.search("[0-9]", source):
        return None
    digit = rng.choice(digits)
    other = rng.choice([*"123456789".replace(digit[0], ""), f"{digit[0]}5"])
    return text[: digit.start()] + other + text[digit.end() :]


def change_unit(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    swaps = dict(pair.split(">") for pair in UNIT_SWAPS.split())
    units = rf"(?<=\d)\s?({'|'.join(map(re.escape, swaps))})(?![^\W\u4e00-\u9fff]|['’])"
    if not (found := list(re.finditer(units, text))) or not re.search("[0-9]", source):
        return None
    unit = rng.choice(found)
    return text[: unit.start(1)] + swaps[unit[1]] + text[unit.end(1) :]


def change_sign(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    signs = r"[<>≤≥](?==?\s?\d)|(?<=[\s(])(?<!\d\s)[-−](?=\d)"
    if not (sign := re.search(signs, text)) or not re.search(signs, source):
        return None
    other = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}.get(sign[0], "")
    return text[: sign.start()] + other + text[sign.end() :]


def drop_negation(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    if not re.search(r"(?i)\b(?:not|cannot)\b|n['’]t\b", source):
        return None
    damaged = re.sub(NEGATIONS[language.code], r"\1", text, count=1)
    return damaged if damaged != text else None


def add_negation(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    if language.code not in ADDED_NEGATIONS or re.search(
        r"(?i)\b(?:no|not|never)\b|n['’]t|\?", source
    ):
        return None
    damaged = re.sub(*ADDED_NEGATIONS[language.code], text, count=1)
    return damaged if damaged != text else None


def change_date(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    edge = r"\b" * language.spaced
    for names in (each.get(language.code, "").split() for each in (MONTHS, WEEKDAYS)):
        if names and (found := re.search(f"{edge}(?:{'|'.join(names)}){edge}", text)):
            other = rng.choice([name for name in names if name != found[0]])
            return text[: found.start()] + other + text[found.end() :]
    return None


def drop_placeholder(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    if not (kept := [each for each in PLACEHOLDER.finditer(text) if each[0] in source]):
        return None
    lost = rng.choice(kept)
    return text[: lost.start()] + text[lost.end() :]


def copy_source(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    return source if len(source.split()) >= 4 else None


def cut_short(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    return text[: len(text) // 4] if len(source.split()) >= 10 else None


def stop_early(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    is_sentence = len(source.split()) >= 10 and source.endswith(".")
    return text[: len(text) * 2 // 3].rstrip() if is_sentence else None


def drop_items(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    """The last third of a list goes, and the sentence still ends as it should."""
    commas = [*re.finditer(", |[、，]", text)]
    if source.count(", ") < 9 or len(commas) < 9:
        return None
    return text[: commas[len(commas) * 2 // 3 - 1].start()] + "."


def leave_words(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    runs = re.findall(r"(?<!\S)(?:[a-z]+ ){2}[a-z]+(?!\S)", source)
    if not runs or not language.spaced or len(words := text.split()) < 8:
        return None
    at = rng.randrange(1, len(words) - 3)
    return " ".join([*words[:at], rng.choice(runs), *words[at + 3 :]])


def translate_one_word(
    source: str, text: str, language: Language, rng: random.Random
) -> str | None:
    if len(words := source.split()) < 5 or not language.spaced:
        return None
    words[rng.randrange(len(words))] = max(text.split(), key=len)
    return " ".join(words)


def repeat_end(source: str, text: str, language: Language, rng: random.Random) -> str | None:
    end = " " + " ".join(text.split()[-3:]) if language.spaced else text[-6:]
    return text + end * 2 if len(source.split()) >= 4 else None


DAMAGE: dict[str, Callable[[str, str, Language, random.Random], str | None]] = {
    "number": change_number,
    "unit": change_unit,
    "sign": change_sign,
    "placeholder": drop_placeholder,
    "negation": drop_negation,
    "added": add_negation,
    "date": change_date,
    "copy": copy_source,
    "near-copy": translate_one_word,
    "leftover": leave_words,
    "cut": cut_short,
    "stop": stop_early,
    "list": drop_items,
    "repeat": repeat_end,
}
COMMON_DAMAGE = {"copy", "near-copy", "leftover", "cut", "stop", "repeat"}
"""Nearly any pair can suffer these, so a tenth of the pairs is enough."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--rows", type=int, default=1000, help="the most pairs of each file")
    parser.add_argument("--only", default="", help="the files whose names match this")
    parser.add_argument("--show", type=Path, help="a file for the false alarms and the misses")
    options = parser.parse_args()
    totals, shown = defaultdict[str, Counter[str]](Counter), defaultdict[str, list[str]](list)
    for name, tags, pairs in read_sets(options.data, options.part):
        if not re.search(options.only, name):
            continue
        rng, counts, theirs = random.Random(0), Counter[str](), Language.of(tags[1])
        check = Checker(Glossary({}, *tags)).check
        pairs = rng.sample(pairs, min(options.rows, len(pairs)))
        for index, (source, text) in enumerate(pairs):
            flags = check(source, text).flags
            counts.update({flag.kind for flag in flags})
            counts.update(pairs=1, passed=not flags, strict=not any(f.is_fault for f in flags))
            for flag in flags:
                shown[flag.kind + "!" * flag.is_fault].append(
                    f"{name}\t{flag.message}\t{source}\t{text}"
                )
            for kind, damage in () if flags else DAMAGE.items():
                is_due = index % 10 == 0 or kind not in COMMON_DAMAGE
                if is_due and (damaged := damage(source, text, theirs, rng)):
                    found = check(source, damaged).flags
                    caught = any(flag.is_fault for flag in found)
                    counts.update({f"{kind} done": 1, f"{kind} caught": caught})
                    counts[f"{kind} flagged"] += bool(found)
                    if not caught:
                        shown[f"missed {kind}"].append(f"{name}\t{source}\t{text}\t{damaged}")
        report(name, counts)
        for group in "all", next(group for key, group in GROUPS.items() if re.match(key, name)):
            totals[group] += counts
    for group, counts in sorted(totals.items(), key=lambda each: each[0] == "all"):
        report(group, counts)
    if options.show:
        lines = (f"{kind}\t{line}\n" for kind, lines in shown.items() for line in lines)
        options.show.write_text("".join(lines), encoding="utf-8")


def report(name: str, counts: Counter[str]) -> None:
    kinds = [
        "placeholder",
        "number",
        "quantity",
        "negation",
        "untranslated",
        "repetition",
        "omission",
        "empty",
    ]
    alarms = " ".join(f"{kind[:3]} {counts[kind] / counts['pairs']:.1%}" for kind in kinds)
    caught = " ".join(
        f"{kind} {counts[f'{kind} caught'] / done:.1%}/"
        f"{counts[f'{kind} flagged'] / done:.1%}/{done}"
        for kind in DAMAGE
        if (done := counts[f"{kind} done"])
    )
    passed = (f"{key} {counts[key] / counts['pairs']:.1%}" for key in ("passed", "strict"))
    print(f"{name:22} {counts['pairs']:6} {' '.join(passed)} | {alarms} | {caught}")


if __name__ == "__main__":
    main()
