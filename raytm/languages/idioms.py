"""English phrases in which a word has lost its own sense, as `order` has in `in order to`."""

import re

from raytm.languages.language import Language

_PHRASES = """
    in order to, in order that, in order not to, in order for, in case of, in any case,
    in the event of, in fact, of course, in the course of, as well, in terms of, on the other hand,
    on the one hand, by means of, by no means, in place of, take place, takes place, took place,
    taken place, taking place, in the first place, in light of, in the light of, for example,
    for instance, with respect to, with regard to, in line with, in charge of, in turn, no matter,
    as a result, as a matter of fact, as a rule, in addition, on account of, into account,
    in view of, point of view, points of view, with a view to, in general, in particular,
    in front of, on top of, by the way, in spite of, in the face of, on the basis of,
    in the long run, in the long term, in the short term, at the same time, from time to time,
    a lot, a great deal, a bit, take part, takes part, took part, taken part, on the part of,
    in part, make sense, makes sense, in a sense, on condition that, out of order, on the grounds,
    in favour of, in favor of, in accordance with, right now, all right, right away, take care,
    in question, at hand
"""
_IDIOM = re.compile(rf"(?i)\b(?:{'|'.join(each.strip() for each in _PHRASES.split(','))})\b")
_PARTICLE = re.compile(r"(?: (?:it|them|him|her|me|us|you))? (?:up|out|off)\b(?! (?:to|of)\b|-)")
_REACH = 25


def idiom_around(text: str, start: int, end: int, is_verb: bool, language: Language) -> str | None:
    """The longer idiom or phrasal verb that these words are part of, if there is one."""
    if language.code != "en":
        return None
    if is_verb and (particle := _PARTICLE.match(text, end)):
        return text[start:end] + particle[0]
    for found in _IDIOM.finditer(text, max(0, start - _REACH), end + _REACH):
        if found.start() <= start and end <= found.end() and len(found[0]) > end - start:
            return found[0]
    return None
