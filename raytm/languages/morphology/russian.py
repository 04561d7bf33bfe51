"""Russian declensions and verbs."""

import re
from collections.abc import Iterator

from raytm.languages.morphology.base import Morphology, Number
from raytm.languages.morphology.endings import pairs, paradigms, swap_ending, words

# Adjectives list each gender, as they agree with their noun.
_DECLENSIONS = paradigms("""
    бвдзлмнпрстф | 0 ы | а у ом е ов ам ами ах
    гкх | 0 и | а у ом е ов ам ами ах
    жчшщ | 0 и | а у ом ем е ей ам ами ах
    ц | 0 ы | а у ом ем е ов ев ам ами ах
    бвдзлмнпрстф | а ы | 0 е у ой ам ами ах
    гкхжчшщ | а и | 0 е у ой ей ам ами ах
    ц | а ы | 0 е у ой ей ам ами ах
    бвдзлмнпрстфгкхц | о а | 0 у ом е ам ами ах
    цщ | е а | 0 у ем ам ами ах
    бвдзлмнпрстф | ь и | я ю ем е ью ей ям ями ях
    жчшщ | ь и | ью ей ам ами ах
    бвдзлмнпрстф | я и | ь е ю ей ям ями ях
    лр | е я | ю ем ей ям ями ях
    аоеуи | й и | я ю ем е ев ям ями ях
    аеуи | я и | й е ю ей ям ями ях
    и | е я | й и ю ем ям ями ях
    ь | е я | ю ем ев ям ями ях
    ь | я и | е ю ей ям ями ях
    м | я ена | ени енем ен енам енами енах
    бвдзлмнпрстфц | ый ая ое ые | ого ому ым ом ой ую ых ыми
    бвдзлмнпрстф | ой ая ое ые | ого ому ым ом ую ых ыми
    гкх | ий ая ое ие | ого ому им ом ой ую их ими
    гкхжш | ой ая ое ие | ого ому им ом ую их ими
    жчшщ | ий ая ее ие | его ему им ем ей ую их ими
    н | ий яя ее ие | его ему им ем ей юю их ими
    шщ | ийся аяся ееся иеся | егося емуся имся емся ейся уюся ихся имися
""")
_ACTIVE = paradigms("""
    аяе | ть | ю ешь ет ем ете ют й йте я
    аяеиуы | ть | л ла ло ли в н на но ны
    * | ить | ишь ит им ите ят ат и ь ьте ен ена ено ены
    * | овать | ую уешь ует уем уете уют уй уйте уя
    н | уть | у ешь ет ем ете ут и ите
    * | ыть | ою оет оем оете оют ой ойте ыт ыта ыто ыты
""")
_CONJUGATIONS = _ACTIVE | {
    form + ("сь" if form[-1] in "аеиоуюя" else "ся"): [verb + "ся" for verb in listed] + listed
    for form, listed in (_ACTIVE | {"ть": ["ть"]}).items()
}
_PARTICIPLE = re.compile("(.{3,}?)(ый|ий|ая|[ое]е|[ыи][ехм]|[ыи]ми|[ое]го|[ое]му?|[ое]й|ую)(ся)?")
_PARTICIPLES = pairs("""
    нн>ть енн>ить ыт>ыть ят>ять ут>уть ющ>ть ем>ть вш>ть ующ>овать уем>овать ящ>ить им>ить
""")
# A glossary lists one aspect of a verb, and a sentence takes the one that it needs.
_ASPECTS = pairs("""
    ывать>ыть,ать,овать ивать>ить,ать ять>ить ать>ить лять>ить ить>ять,ать,ивать,лять ыть>ывать
    авать>ать дать>давать ирать>рать рать>ирать щать>стить,тить жать>зить,дить
""")
_IRREGULAR = pairs("""
    люди>человек людей>человек,люди людям>человек,люди людьми>человек,люди людях>человек,люди
    дети>ребенок детей>ребенок,дети детям>ребенок,дети детьми>ребенок,дети детях>ребенок,дети
    матери>мать матерью>мать матерей>мать дочери>дочь дочерью>дочь дочерей>дочь
    уши>ухо ушей>ухо,уши ушам>ухо,уши ушами>ухо,уши ушах>ухо,уши
    сна>сон сну>сон сном>сон сне>сон рта>рот рту>рот ртом>рот лба>лоб лбу>лоб лбом>лоб
    угла>угол углу>угол углом>угол углы>угол углов>угол путем>путь семей>семья статей>статья
""")
_UNDECLINED = words("""
    для при или уже еще так как там тем том его кому мало надо после среди почти потому хотя ради
    три стать вместе более
""")
_PLURAL = ("ов", "ев", "ам", "ям", "ами", "ями", "ах", "ях")
_LOST_VOWEL = re.compile(r"(.*[^аеиоуыэюяьй])ь?([клнцрм])(ь?)")
_ADDED_VOWEL = re.compile(r"(.+[^аеиоуыэюя])[ое]([кнм])")


class Russian(Morphology):
    declensions = _DECLENSIONS
    # A short participle, as a label has it: включено, включённой.
    doubtful = paradigms("н | 0 а о ы | ный ная ное ные ного ному ным ном ной ную ных ными")
    infinitive_endings = ("ть", "ти", "чь", "ться", "тись", "чься")
    conjugations = _CONJUGATIONS
    shortest_stem = 1

    def fold(self, word: str) -> str:
        return super().fold(word).replace("ё", "е")

    def infinitives(self, word: str) -> Iterator[str]:
        verbs = [*super().infinitives(word)]
        if participle := _PARTICIPLE.fullmatch(word):
            verbs += (
                verb + (participle[3] or "") for verb in swap_ending(participle[1], _PARTICIPLES, 2)
            )
        yield from verbs
        for verb in verbs:
            yield from swap_ending(verb, _ASPECTS, 3)

    def number(self, word: str, listed: str) -> Number | None:
        # Most forms could be either: маски, файла after a numeral.
        return "plural" if word != listed and word.endswith(_PLURAL) else None

    def nominals(self, word: str) -> Iterator[str]:
        if word in _IRREGULAR:
            yield from _IRREGULAR[word]
        elif word not in _UNDECLINED:
            for form in super().nominals(word):
                yield form
                # A vowel drops out of the stem: кашель, кашля; желудок, желудка.
                if form != word and (parts := _LOST_VOWEL.fullmatch(form)):
                    for vowel in "ео" if parts[2] == "к" else "е":
                        yield parts[1] + vowel + parts[2] + parts[3]
            # Or it appears in the genitive plural: маска, масок.
            if parts := _ADDED_VOWEL.fullmatch(word):
                yield from (parts[1] + parts[2] + ending for ending in "аоиы")
