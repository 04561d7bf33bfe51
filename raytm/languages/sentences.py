"""Splitting a paragraph into sentences.

sentencex knows each language's abbreviations, and decides at a full stop. The rules around it
correct the mistakes that benchmarks/sentences.py shows it to make.
"""

import regex
import sentencex

from raytm.languages.language import Language
from raytm.languages.list_markers import BULLETS, skip_markers

_CLOSER = r"""(?: ["'’”)\]」』）》] | \s?» )"""
_END = regex.compile(
    rf"""(?P<wide>[。！？]++) (?:(?!["']\w){_CLOSER})*+
    | (?P<stop>(?:(?![。！？])[\p{{STerm}}…])++) {_CLOSER}*+""",
    regex.VERBOSE,
)
_BREAK = regex.compile(rf"\t|\n\s*| (?=[{BULLETS}] )")
_LETTERED_ITEM = regex.compile(r"\s++\(?(?:[a-h]|[ivx]{1,4})\)\s")
_FIRST_LETTER = regex.compile(r"""\s++["'‘“„«(\[¿¡]{0,3}\s?(\S)""")
_UNSPACED_START = regex.compile(r"""(?<=\p{Ll}{3}[.!?]["”])\p{Lu}\p{Ll}""")
# sentencex never cuts inside quotes or brackets, and takes an apostrophe for a quote.
_QUOTES_AS_SPACES = str.maketrans(dict.fromkeys("\"'`‘’“”„«»‹›()[]「」『』（）《》", " "))

# These patterns are matched backwards from a full stop.
_LIST_NUMBER = regex.compile(r"(?r)\s*[0-9][0-9.]{0,20}")
_WHOLE_WORD = regex.compile(
    r"""(?rx) [)\]] | \bOK | \d\s°?\p{L} | /\p{L}  # (s). OK. 5 g. mmol/l.
    | (?i:vitamin|h[eé]patit|influenza|typ|tipo|gro?up|витамин|гепатит)\p{L}{0,3}\s\p{L}"""
)
_INITIALS = regex.compile(r"(?r)(?<![^\s\"'‘“„«(\[])(?:\p{Lu}|(?:\p{L}{1,2}\.-?){1,4}\p{L})")
_BEFORE_NUMBERS = regex.compile(r"(?ri)\b(?:approx|ca|eq|figs?|max|min|no|p|ref|tab|vol)")


def find_sentences(text: str, language: Language) -> list[tuple[int, int]]:
    """The spans of sentences. A tab or a bullet ends one, as does a line break before a start."""
    ends = [end.span() for end in _BREAK.finditer(text) if _ends_field(end, language)]
    fields = zip([0, *(b for _, b in ends)], [*(a for a, _ in ends), len(text)], strict=True)
    return [
        (first + start, first + end)
        for first, last in fields
        for start, end in split_sentences(text[first:last].replace("\n", " "), language)
    ]


def _ends_field(gap: regex.Match[str], language: Language) -> bool:
    text, after = gap.string, gap.end()
    if "\t" in gap[0] or gap[0].count("\n") > 1 or not text[after : after + 1].islower():
        return True
    return skip_markers(text, after, len(text), language) > after


def split_sentences(text: str, language: Language) -> list[tuple[int, int]]:
    """Half-open spans of the sentences, which cover all but the whitespace between them."""
    found = sentencex.get_sentence_boundaries(language.code, text.translate(_QUOTES_AS_SPACES))
    proposed = {each["start_index"] + len(each["text"].rstrip()) for each in found}
    cuts = [0]
    for end in _END.finditer(text):
        if end["wide"] or _ends_sentence(end, cuts[-1], end.end("stop") in proposed):
            cuts.append(end.end())
    spans = []
    for start, stop in zip(cuts, [*cuts[1:], len(text)], strict=True):
        if sentence := text[start:stop].lstrip():
            first = stop - len(sentence)
            spans.append((first, first + len(sentence.rstrip())))
    return spans


def _ends_sentence(end: regex.Match[str], sentence_start: int, proposed: bool) -> bool:
    # The quote must close a quotation, which it does not in public."Users".
    if _UNSPACED_START.match(end.string, end.end()):
        return end.string.count('"', 0, end.end()) % 2 == 0
    following = _FIRST_LETTER.match(end.string, end.end())
    if not following or following[1] in ".,;:!?…":
        return False
    if following[1].islower() and not _LETTERED_ITEM.match(end.string, end.end()):
        return False
    before = end.string, sentence_start, end.start()
    if end[0] != "." or _WHOLE_WORD.match(*before):
        return True
    if _LIST_NUMBER.fullmatch(*before) or _INITIALS.match(*before):
        return False
    if _BEFORE_NUMBERS.match(*before):
        return not following[1].isdigit()
    return proposed
