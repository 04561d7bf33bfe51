"""Ukrainian, Polish and Czech. The dictionary has their irregular words and most of their verbs."""

import re
from collections.abc import Iterator
from typing import ClassVar

from raytm.languages.morphology.base import Morphology
from raytm.languages.morphology.endings import Endings, pairs, paradigms, swap_ending


class _Slavic(Morphology):
    stem_changes: ClassVar[Endings]
    """How a stem that has an ending is spelt without one: a vowel comes back, or changes."""
    vowels: ClassVar[str]

    def nominals(self, word: str) -> Iterator[str]:
        for form in super().nominals(word):
            yield form
            if form != word and form[-1] not in self.vowels:
                yield from swap_ending(form, self.stem_changes, 1)

    def variants(self, term: str) -> Iterator[str]:
        # The reflexive pronoun moves about the clause.
        if (verb := re.sub(" (się|se|si)$", "", term)) != term:
            yield verb


class Ukrainian(_Slavic):
    vowels = "аеєиіїоуюя"
    stem_changes = pairs("""
        к>ок ц>ець ць>ець н>ень нь>ень ол>іл ор>ір оз>із од>ід ок>ік ост>іст ов>ів іс>ос ел>іл
    """)
    declensions = paradigms("""
        бвгдзклмнпрстфх | 0 и | а у ові ом і ів ам ами ах
        жчшщ | 0 і | а у еві ем ів ам ами ах
        бвгдзклмнпрстфх | а и | 0 і у ою ам ами ах
        жчшщ | а і | 0 у ею ам ами ах
        * | ка ки | ці ок
        * | га | зі
        бвгдзклмнпрстфх | о а | 0 у ом і ам ами ах
        бвдзлмнпрстфц | ь і | я ю ем еві ів ей ям ями ях
        бвдзлмнпрстфцч | я і | ь ю ею ям ями ях
        лрц | е я | ю ем і ів ям ями ях
        * | ння | нні нню нням ннями ннях нь
        * | ість | ості істю остей остям остями остях
        аеіоу | я ї | й ю єю ям ями ях
        аеіоу | й ї | я ю єм їв ям ями ях
        * | ий а е і | ого ому им ім ої ій у ою их ими
        н | ій я є і | ього ьому ім ьої ю ьою іх іми
    """)
    conjugations = paradigms("""
        ая | ти | ю єш є ємо єте ють й йте ється ються
        аяиіу | ти | в ла ло ли но ться тися
        * | увати | ую ує уємо уєте ують уй уйте ується уються
        * | ювати | юю ює юємо юєте юють юй юйте юється юються
        * | ити | иш ить имо ите ять іть ено
    """)
    infinitive_endings = ("ти", "тися")


class Polish(_Slavic):
    vowels = "aąeęioóuy"
    stem_changes = pairs("""
        k>ek c>ec,iec ńc>niec or>ór od>ód ol>ól oł>ół ow>ów og>óg ob>ób oz>óz ęd>ąd ęb>ąb ęc>ąc
        pn>pień pni>pień dn>dzień ł>eł l>el
    """)
    declensions = paradigms("""
        bdfłmnprstwz | 0 y | a u owi em ie ów om ami ach
        gk | 0 i | a u owi iem ów om ami ach
        chjlzż | 0 e | a u owi em y i ów om ami ach
        bdfłmnprstwzh | a y | 0 ie ę ą o om ami ach
        gk | a i | 0 ę ą o om ami ach
        cjlzżi | a e | 0 i y ę ą om ami ach
        * | ka ki | ce ek
        * | ga | dze
        * | t ta to | cie
        * | st sta sto | ście
        * | d da | dzie
        * | r ra ro | rze
        * | ł ła ło | le
        * | o a | 0 u em iem ie om ami ach
        cilz | e a | 0 u em om ami ach
        * | nie nia | ń
        * | ść ści | ścią ściom ściami ściach
        * | ń | nia niu niem nie ni niom niami niach
        * | ć | ci cią ciom ciami ciach
        * | um | a ów om ami ach
        * | y a e | ego emu ym ej ą ych ymi
        * | i a ie | iego iemu im iej ą ich imi
    """)
    # A label is an imperative, so a glossary may list that: Zapisz, Edytuj.
    conjugations = paradigms("""
        * | ać aj | a am asz amy ają ajcie ał ała ało ali ały any ana ane ano ając
            anie ania aniu aniem anych anego anym anej aną
        * | ować uj | uje uję ujesz ujemy ują ujcie ował owała owało owali owany owana owane owano
            owanie owania owaniu owaniem owanych owanego owanym owanej owaną
        * | ić | i ię isz imy ią ił iła iło ili iony iona ione iono ienie ienia ieniu
        * | yć | 0 y ę ysz ymy ą ył yła yło yli ony ona one ono enie enia eniu
        * | ąć | ie ą ij ął ęła ęło ęty ęta ęte ęto
    """)
    lists_imperatives = True
    infinitive_endings = ("ć", "óc", "ec")


class Czech(_Slavic):
    vowels = "aáeéěiíoóuúůyý"
    stem_changes = pairs("k>ek c>ec v>ev n>en t>et m>em l>el ol>ůl om>ům oz>ůz ň>eň")
    declensions = paradigms("""
        bdfghklmnprstvxz | 0 y | a u e ě ovi em ů ům ech
        cčjlřsšžz | 0 e | i í em ů ům ích emi
        bdfghklmnprstvz | a y | 0 e ě u o ou ám ami ách
        * | ka ky | ce ek
        * | k ky | cích ci
        * | ha ga | ze
        * | ra | ře
        * | ba | eb
        * | o a | 0 u e ě em ům ech ách y
        * | e | 0 i í em ím ích emi ů ům
        * | ě | i í ím ích ěmi ěm
        * | st sti | stí stem stech stmi
        * | ň | ně ni ní ních
        * | um | a u em í ím ích i y ech
        * | í | ím ích ími ího ímu
        * | áno | aný aná ané aného aném aným anou aných anými
        * | eno | ený ená ené eného eném eným enou ených enými
        * | ý á é | ého ému ým ém ou í ých ými
    """)
    conjugations = paradigms("""
        * | at | á ám áš áme áte ají ej ejte al ala alo ali aly án ána áno ány
        * | ovat | uje uji uju ujeme ujete ují uj ujte
        * | it | í ím íme íte te ete ěte il ila ilo ili ily en ena eno eny ěn ěna ěno ěny
        * | et ět | í ím íme íte ejí el ela ěl ěla
        * | nout | ne nete nou něte nul nula nut nuta nuto
    """) | paradigms("""
        * | at | ání áním aný aná ané aného aném aným anou aných anými
        * | it | ení ením ený ená ené eného eném eným enou ených enými ění ěný ěná ěné ěných
    """)
    infinitive_endings = ("at", "it", "et", "ět", "ít", "ýt", "out", "át", "st", "ct")
