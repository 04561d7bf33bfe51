"""German declensions, verbs and compounds."""

import re
from collections.abc import Iterator, Sequence

from raytm.languages.morphology.base import Number, with_capitals_of
from raytm.languages.morphology.compounds import Compounding
from raytm.languages.morphology.dictionary import dictionary_of
from raytm.languages.morphology.endings import merge, pairs, paradigms, swap_ending, words

_ADJECTIVE = paradigms("* | e er es | en em")
_FOREIGN = pairs("""
    ien>ium,ie a>um,on ata>a en>um,us,a,o,is izes>ex,ix ices>ex,ix nisse>nis nissen>nis nisses>nis
    usse>us ussen>us innen>in i>us,o
""")
_FOREIGN_PLURALS = pairs(
    "um>en,a is>en us>i us>en a>en,ata o>en on>a ex>izes ix>izes in>innen l>lien"
)
_PARTICLES = words("""
    ab an auf aus bei dar durch ein fest fort frei her heraus herunter hin hinzu hoch los mit nach
    um vor weg weiter wieder zu zurück zusammen bereit statt teil voraus
""")
_INFIX = re.compile(f"((?:{'|'.join(sorted(_PARTICLES))})*?)(?:ge|zu)(.{{4,}})")
_UMLAUT = re.compile("(.*)(äu|[äöü])([^aeiouäöü]*(?:e[lnr])?)")
_LAST_VOWEL = re.compile("(.*?)((?<![eä])(?:au|[aou]))([^aeiouäöü]*(?:e[lnr])?)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}
_PLAIN = str.maketrans("äöü", "aou")
_FEMININE = ("ung", "heit", "keit", "schaft", "ion", "tät", "enz", "anz")
_MIXED = ("tor", "sor", "bett", "hemd", "ohr", "staat", "schmerz", "strahl", "nerv")
"""Their plural is -en, although they have a form in -e."""
_USUAL_PLURALS = pairs("""
    ort>orte typ>typen tor>tore test>tests hotel>hotels index>indizes mass>masse makro>makros
    park>parks start>starts stock>stöcke text>texte scheck>schecks
""")
"""Where the dictionary has a rarer one too, or none."""
_ENDS_PHRASE = words("der des für von mit zur zum im in an am auf aus bei nach ohne gegen")


def _with_umlaut(word: str) -> str | None:
    parts = _LAST_VOWEL.fullmatch(word)
    return parts[1] + _UMLAUTS[parts[2]] + parts[3] if parts else None


def _with_sharp_s(word: str) -> str:
    return "ß".join(word.rsplit("ss", 1))


class German(Compounding):
    declensions = merge(pairs("s> es> en> ens>e ns> sen>sis"), paradigms("elr | 0 | n"))
    # `Drucker` is no form of `Druck`, nor `Rate` of `Rat`.
    doubtful = merge(pairs("e> er> ern> em> ler>el le>el len>el"), _ADJECTIVE, _FOREIGN)
    conjugations = paradigms("""
        * | en | t et e te ten st est ete eten ter tes tem eter etes etem end ende enden ender endes
        lr | n | t e te ten st ter tes tem nd nde nden nder ndes
        * | eln | le
    """)
    infinitive_endings = ("en", "ern", "eln")
    shortest_stem = 2
    links = ("s", "es", "n", "en", "ns")
    dropped = ("e", "en", "n")
    prefixes = words("ver ent zer miss ant emp über hinter wider")
    suffixes = words("""
        eln els ung ungen ion ionen ions ation ationen heit keit lich isch bar bare baren
        barer bares schaft schaften haft sam chen lein tum nis ist isten innen ern ers ens ten ter
        tes tem ste sten end nen ren sen gen ige igen ant ent enz age ade ale ell elle ive ieren
        iert ierte ierten ierung ent ler ner ling tion tionen tor ator ismus ität erin nde ine
    """)
    particles = _PARTICLES
    conjunctions = words("und oder aber bzw sowie")

    def lemmas(self, word: str) -> list[str]:
        # Folding wrote ß as ss.
        return super().lemmas(word) or super().lemmas(_with_sharp_s(word))

    def guesses(self, word: str) -> Iterator[str]:
        yield from super().guesses(word)
        for ending in "", "e", "en", "n", "er", "ern":
            if word.endswith(ending) and (stem := _UMLAUT.fullmatch(word.removesuffix(ending))):
                yield stem[1] + stem[2].translate(_PLAIN) + stem[3]

    def infinitives(self, word: str) -> Iterator[str]:
        yield from super().infinitives(word)
        # eingefügt, einzufügen
        if infixed := _INFIX.fullmatch(word):
            yield infixed[1] + infixed[2]
            yield from super().infinitives(infixed[1] + infixed[2])
        # A participle declines: ausgeschnittenen.
        if declined := re.fullmatch("(.{4,}(?:en|t))e[mnrs]?", word):
            yield from self.lemmas(declined[1])

    def is_verb(self, word: str) -> bool | None:
        if not word.endswith(self.infinitive_endings):
            return False
        conjugates = super().is_verb(word)
        if word.islower():
            # The dictionary has few forms of a rare verb, such as andocken.
            return conjugates is not False or (len(word) > 6 and word.startswith(tuple(_PARTICLES)))
        # A label capitalises its verb, which may then be a plural too: Drucken, Spritzen.
        return (
            None
            if conjugates and self._noun(word) not in (None, self.fold(word))
            else bool(conjugates)
        )

    def _noun(self, word: str) -> str | None:
        """The noun that the dictionary has this word as a form of."""
        known, spellings = dictionary_of(self.code), (word, _with_sharp_s(word))
        nouns = (known.get(spelling.title(), "") for spelling in spellings)
        return next((self.fold(noun) for noun in nouns if noun.istitle()), None)

    def confirms(self, word: str, listed: str) -> bool:
        nouns = self._noun(word), self._noun(listed)
        # Only an adjective takes both of these, though the dictionary may list it as a noun too.
        stem = re.sub("e[rs]?$", "", listed)
        if word.startswith(stem + "e") and all(
            stem + ending in dictionary_of(self.code) for ending in ("em", "er")
        ):
            return True
        if nouns[1] is None and word.startswith(listed.rstrip("ers")):
            return nouns[0] is None or super().confirms(word, listed) or listed.endswith("t")
        if None not in nouns and nouns[0] != nouns[1]:
            # Two nouns, unless both are also one adjective: `Rate` is no `Rat`, though both guess.
            shared = {*self.lemmas(word)} & {*self.lemmas(listed)}
            return (
                listed in self.lemmas(word)
                or any(not each.endswith("n") for each in shared)
                or (listed.endswith(("te", "ter", "tes")) and bool(shared))
            )
        return super().confirms(word, listed)

    def headword(self, word: str) -> str | None:
        at = self.head_of(word) or 0
        headword = super().headword(word[at:])
        headword = headword and word[:at] + headword
        if headword and not word.translate(_PLAIN).startswith(headword.translate(_PLAIN)):
            return None
        # A participle's dictionary form is its verb: gesammelte, gesammelt.
        participle = re.fullmatch("(.{4,}t)e[rs]?", word)
        return headword or (participle[1] if participle and not self._noun(word) else None)

    def variants(self, term: str) -> Iterator[str]:
        if term.startswith("sich "):
            yield term.removeprefix("sich ")
        # Pivot-Tabelle, Pivottabelle
        start, hyphen, last = term.rpartition("-")
        if hyphen and start[-1:].islower():
            yield start + last.lower()

    def _noun_plural(self, noun: str) -> str | None:
        if noun.endswith(_FEMININE):
            return noun + "en"
        if (at := self.head_of(noun)) is None:
            return None
        head = noun[at:]
        if head in _USUAL_PLURALS:
            return noun[:at] + _USUAL_PLURALS[head][0]

        def exists(form: str) -> bool:
            return self._noun(form) == head

        if not exists(head):
            return None
        umlaut = _with_umlaut(head)
        # A dative singular may end in -e as well, but only a plural has a dative in -n beside it.
        strong = [umlaut + ending for ending in ("er", "e")] if umlaut else []
        strong += [head + "er", head + "e", head + "se"]
        forms = [
            form for form in strong if exists(form) and (form[:-1] == umlaut or exists(form + "n"))
        ]
        forms = [head + "en"] if head.endswith(_MIXED) and exists(head + "en") else forms
        if head.endswith(("er", "el", "en", "lein")):
            forms += [umlaut] if umlaut and exists(umlaut) else []
            forms += [head] if exists(head + "s") else []
        others = *swap_ending(head, _FOREIGN_PLURALS, 2), *(head + e for e in ("n", "en", "s"))
        forms += filter(exists, others)
        return noun[:at] + forms[0] if forms else None

    def _noun_at(self, term: Sequence[str]) -> int | None:
        """Where the noun stands, if only adjectives are before it."""
        at = next((at - 1 for at, word in enumerate(term) if word in _ENDS_PHRASE), len(term) - 1)
        adjectives = all(word.endswith(("e", "er", "es")) for word in term[:at])
        return at if at >= 0 and adjectives and term[at][:1].isupper() else None

    def plural(self, term: Sequence[str]) -> list[str] | None:
        if (at := self._noun_at(term)) is None:
            return None
        start, hyphen, noun = term[at].rpartition("-")
        if not noun[1:].islower() or (plural := self._noun_plural(self.fold(noun))) is None:
            return None
        plural = with_capitals_of(noun, plural)
        if "ß" in noun:
            plural = plural if "ß" in plural else _with_sharp_s(plural)
        adjectives = [word.rstrip("rs") for word in term[:at]]
        return [*adjectives, start + hyphen + plural, *term[at + 1 :]]

    def number(self, word: str, listed: str) -> Number | None:
        plural = self._noun_plural(listed)
        if plural is None or plural == listed:
            return None
        if word in (plural, plural + "n"):
            # So is the singular of a weak noun, but for its nominative: dem Patienten.
            weak = word == listed + "en" and listed.endswith(("ent", "ant", "ist", "at", "mensch"))
            weak |= listed.endswith(("name", "kunde", "oge", "kollege", "experte", "buchstabe"))
            return None if weak or word == listed + "s" else "plural"
        return "singular" if word in (listed, listed + "s", listed + "es") else None

    def forms(self, word: str) -> list[str]:
        at = self.head_of(word) or 0
        head = word[at:]
        forms = [form for form in super().forms(head) if self.relation(form, head)]
        forms = [form for form in forms if head in self.lemmas(form) or not self._noun(form)]
        # gespeichert, eingefügt
        cuts = [0, *(len(each) for each in _PARTICLES if head.startswith(each))]
        for cut in cuts if head.endswith(self.infinitive_endings) else ():
            for form in head, *forms:
                infixed = (form[:cut] + infix + form[cut:] for infix in ("ge", "zu"))
                forms = [*(each for each in infixed if head in self.lemmas(each)), *forms]
        likely = (form for form in forms if not form.endswith(("st", "ens")) or "s" in head[-3:])
        return [word[:at] + form for form in sorted(likely, key=len)]

    def lemma(self, word: str) -> str:
        known, cuts = dictionary_of(self.code), (0, *range(3, len(word) - 3))
        if word.islower():
            # A noun has no capital inside a compound, and its tag lost one that opened a sentence.
            is_noun = (
                known.get(word, "X")[0].isupper() and known.get(word.title(), "x")[0].isupper()
            )
            return self.lemma(word.title()) if is_noun else super().lemma(word)
        # A compound declines as its last part does.
        at = next((at for at in cuts if word[at:].title() in known), 0)
        noun, head = known.get(word[at:].title(), word), self.fold(word[at:])
        if not noun.istitle() or self.fold(noun) != self.headword(head):
            return word
        return word[:at] + noun.lower() if at else noun

    def term_lemma(self, term: Sequence[str]) -> list[str]:
        *before, last = term
        if before and before[0].islower() and self.lemma(before[0]).istitle():
            before[0] = before[0].title()
        if before and last.islower():
            return [*before, last]
        # An adjective keeps an ending before its noun: bedingte Formatierung.
        adjectives = (
            re.sub("(?<=....e)[mn]$", "", word)
            if word.islower() and word not in self.lemmas(word)
            else word
            for word in before
        )
        return [*adjectives, self.lemma(last)]

    def term_forms(self, term: Sequence[str]) -> Iterator[list[str]]:
        at = self._noun_at(term)
        if at is None or self.is_verb(term[at]):
            yield from super().term_forms(term)
        if at is None:
            return
        start, hyphen, noun = term[at].rpartition("-")
        word, rest = self.fold(noun), term[at + 1 :]
        head = word[self.head_of(word) or 0 :]
        plurals = self.plural([noun]) or []
        plurals += [form + "n" for form in plurals if not form.endswith(("n", "s", "a", "i"))]
        genitives = [noun + e for e in ("s", "es") if self._noun(head + e) == head]
        stems = [adjective.rstrip("rs")[:-1] for adjective in term[:at]]
        own = term[0][len(stems[0]) :] if at else ""
        # Each ending of the adjective, with the forms of the noun that it goes with.
        agreeing = [("e", [noun, *plurals[:1]]), ("en", [noun, *plurals, *genitives[:1]])]
        agreeing += [("er", plurals[:1] + [noun] * (own == "e")), ("em", [noun] * (own != "e"))]
        for ending, nouns in agreeing if at else [("", plurals + genitives)]:
            for form in nouns:
                yield [*(stem + ending for stem in stems), start + hyphen + form, *rest]
