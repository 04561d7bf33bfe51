"""English plurals and verbs."""

import re
from collections.abc import Iterator, Sequence

from raytm.languages.morphology.base import Morphology, Number, with_capitals_of
from raytm.languages.morphology.endings import invert, pairs, swap_ending, verbs, words

_ENDINGS = pairs("""
    s> sses>ss uses>us ases>as iases>iasis nses>ns ises>is xes>x zes>z zzes>z ches>ch shes>sh oes>o
    ies>y lves>lf arves>arf oses>osis yses>ysis eses>esis stases>stasis itides>itis ae>a omata>oma
    ndices>ndix,ndex trices>trix arices>arix rvices>rvix tices>tex pices>pex ria>rium dia>dium
    lia>lium cci>ccus lli>llus uli>ulus oli>olus chi>chus mbi>mbus lei>leus ngi>ngus dii>dius
    men>man
""")
_IRREGULAR = pairs("""
    children>child feet>foot teeth>tooth mice>mouse lice>louse geese>goose men>man
    knives>knife lives>life wives>wife midwives>midwife leaves>leaf loaves>loaf thieves>thief
    hooves>hoof crises>crisis axes>axis,axe bases>base,basis testes>testis criteria>criterion
    phenomena>phenomenon ganglia>ganglion ova>ovum sera>serum strata>stratum genera>genus
    foci>focus loci>locus corpora>corpus maxima>maximum minima>minimum spectra>spectrum uses>use
    people>person
""")
_NOT_PLURAL = words("""
    news means goods his hers its has was does yes gas bus plus thus this lens ours yours theirs
    always perhaps besides sometimes series species diabetes herpes rabies measles mumps shingles
    physics economics politics ethics mathematics statistics genetics electronics logistics media
    customs premises odds mrs thanks remains earnings savings
""")
_UNCOUNTED = words("""
    data information software hardware equipment staff sheep fish deer aircraft advice feedback
    research evidence furniture personnel police cattle people children men women
""")
_PLURAL_OF = invert(_IRREGULAR)
_STRONG_VERBS = verbs("""
    begin:began,begun bend:bent bind:bound bite:bit,bitten bleed:bled blow:blew,blown
    break:broke,broken bring:brought build:built buy:bought catch:caught choose:chose,chosen
    come:came deal:dealt do:does,did,done draw:drew,drawn drink:drank,drunk drive:drove,driven
    eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown
    forbid:forbade,forbidden forget:forgot,forgotten freeze:froze,frozen get:got,gotten
    give:gave,given go:went,gone grow:grew,grown hang:hung have:has,had hear:heard hide:hid,hidden
    hold:held keep:kept know:knew,known lay:laid lead:led leave:left lend:lent lose:lost make:made
    mean:meant meet:met pay:paid ride:rode,ridden rise:rose,risen run:ran say:said see:saw,seen
    seek:sought sell:sold send:sent shake:shook,shaken shoot:shot show:shown shrink:shrank,shrunk
    sit:sat sleep:slept slide:slid speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
    stick:stuck strike:struck swell:swollen take:took,taken teach:taught tear:tore,torn tell:told
    think:thought throw:threw,thrown wake:woke,woken wear:wore,worn win:won write:wrote,written
""")
_PREFIX = re.compile("re|un|over|under|with|up|")
_SUFFIXED = re.compile("(.*[aeiouy].*)(ed|ing)")
# Such a stem would have doubled its consonant: `hoping` is no form of `hop`.
_SHORT_STEM = re.compile("[^aeiou]*[aeiou][^aeiouwxy]")


class English(Morphology):
    rules_suffice = True
    conjugations = pairs("s> es> ies>y ed>,e ied>y ing>,e ying>ie cked>c cking>c")

    def nominals(self, word: str) -> Iterator[str]:
        if word in _IRREGULAR:
            yield from _IRREGULAR[word]
        elif word not in _NOT_PLURAL and not word.endswith("ss"):
            yield from swap_ending(word, _ENDINGS, 1 if len(word) > 3 else 2)

    def infinitives(self, word: str) -> Iterator[str]:
        for cut in 0, _PREFIX.match(word).end():  # type: ignore[union-attr]
            yield from (word[:cut] + verb for verb in _STRONG_VERBS.get(word[cut:], ()))
        if suffixed := _SUFFIXED.fullmatch(word):
            stem = suffixed[1]
            for verb in swap_ending(word, self.conjugations, 1):
                if verb != stem or not _SHORT_STEM.fullmatch(stem):
                    yield verb
            if len(stem) > 3 and stem[-1] == stem[-2]:
                yield stem[:-1]

    def lemma(self, word: str) -> str:
        # The dictionary also leads from `screening` to `screen`.
        lemma = super().lemma(word)
        return lemma if self.fold(lemma) in self.nominals(self.fold(word)) else word

    def headword(self, word: str) -> None:
        """A term is in the plural for a reason: `glasses`, `settings`."""

    def plural(self, term: Sequence[str]) -> list[str] | None:
        head = next((at - 1 for at, word in enumerate(term) if at and word == "of"), len(term) - 1)
        word = term[head].lower()
        if not word.isalpha() or self.number(word, word) is None:
            return None
        if word in _PLURAL_OF:
            plural = _PLURAL_OF[word][0]
        elif word.endswith("sis"):
            plural = word[:-2] + "es"
        elif word.endswith(("s", "x", "z", "ch", "sh")):
            plural = word + "es"
        else:
            plural = re.sub("(?<=[^aeiou])y$", "ie", word) + "s"
        return [*term[:head], with_capitals_of(term[head], plural), *term[head + 1 :]]

    def number(self, word: str, listed: str) -> Number | None:
        if word != listed:
            return "plural" if listed in self.nominals(word) else None
        may_be_plural = word.endswith("s") and not word.endswith(("ss", "us", "is"))
        return None if may_be_plural or word in _UNCOUNTED else "singular"
