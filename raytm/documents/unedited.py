"""A delivery's near matches, and the translations that were taken from them unedited."""

from raytm.documents.lookups import look_up, sentences_in
from raytm.languages.function_words import Role, roles_of
from raytm.languages.language import Language
from raytm.languages.words import WORD, caseless
from raytm.memory.keys import line_key
from raytm.segments.results import Flag, NearMatch
from raytm.translation.near.precedents import near_matches
from raytm.translation.recall import Recall


def check_matches(source: str, text: str, recall: Recall) -> tuple[list[NearMatch], list[Flag]]:
    """The best near match of each sentence, and a flag for each that was left as it was."""
    matches, flags, (ours, theirs) = list[NearMatch](), list[Flag](), recall.languages
    lookups, plain = look_up(line_key(source), source, recall), line_key(text)
    delivered = {_words(each) for each in (plain, *sentences_in(plain, theirs))} - {()}
    meanings = {_meaning(each.sentence, ours) for each in lookups}
    for sentence in (each.sentence for each in lookups if not each.is_exact):
        found = [
            NearMatch(line_key(unit.source), line_key(unit.target), score, "unused")
            for score, unit in near_matches(sentence, recall)
        ]
        copied = [each for each in found if _words(each.target) in delivered]
        # The match may be the right one for another sentence of the same paragraph.
        if copied and meanings.isdisjoint(_meaning(each.source, ours) for each in copied):
            found, first = copied, copied[0]
            message = f"is the memory's translation of a source that is {first.score}% alike"
            flags.append(Flag("match", f"{message}: {first.source}"))
        matches += found[:1]
    return [*dict.fromkeys(matches)], [*dict.fromkeys(flags)]


def _words(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(caseless(text)))


def _meaning(sentence: str, language: Language) -> tuple[str, ...]:
    """Sources that differ only in articles, capitals or punctuation may share a translation."""
    roles = roles_of(language.code)
    return tuple(word for word in _words(sentence) if roles.get(word) != Role.ARTICLE)
