"""Italian plurals, feminines, verbs and the pronouns that attach to them."""

import re
from collections.abc import Iterator, Sequence

from raytm.languages.morphology.endings import pairs, paradigms, words
from raytm.languages.morphology.romance import Plurals, Romance

_PLURALS = Plurals(
    regular=pairs("""
        i>o,e,io e>a chi>co ici>ico ghi>go che>ca ghe>ga cce>ccia gge>ggia nce>ncia mmi>mma emi>ema
        tomi>toma à>à ù>ù è>è ì>ì i>i
    """),
    rare=pairs("ci>co gi>go ce>cia ge>gia isti>ista"),
    irregular=pairs("""
        uomini>uomo dita>dito uova>uovo braccia>braccio ossa>osso labbra>labbro ginocchia>ginocchio
        ali>ala armi>arma serie>serie specie>specie foto>foto video>video auto>auto radio>radio
        file>file mouse>mouse database>database software>software macro>macro carichi>carico
        invii>invio gomme>gomma somme>somma
    """),
)
_CLITICS = re.compile("(.{3,}?)(?:[mtscv]i|(?:[mtscv]e|glie)?(?:l[aeio]|ne)|gli)")


class Italian(Romance):
    plurals = _PLURALS
    # Nearly every word ends in a vowel that could be another's ending: `case` and `caso`.
    declensions = pairs("i>o,e,io e>a chi>co ghi>go che>ca ghe>ga")
    doubtful = _PLURALS.endings() | pairs("a>o e>o i>a che>co ghe>go")
    conjugations = paradigms("""
        * | are | a ano i ino ato ata ati ate ando o iamo ava avano erà eranno erebbe
        * | ere | e ono a ano i uto uta uti ute endo o iamo ete eva erà eranno erebbe
        * | ire | e ono a i isce iscono isca isci ito ita iti ite endo iamo iva irà iranno irebbe
        * | rire | erto erta erti erte
        * | dere | so sa si se
        * | ggere | tto tta tti tte
        * | ettere | esso essa essi esse
        cg | are | hi hino herà heranno hiamo
        * | iare | i ino erà eranno
    """)
    lists_imperatives = True
    infinitive_endings = ("are", "ere", "ire", "rre")
    uninflected = words("che come anche dopo tutti delle alle nelle sulle dei nei")
    contractions = pairs(
        "dall>da dal>da dalla>da del>di dello>di della>di dei>di,del degli>di,dello delle>di,della"
    )
    prepositions = words("""
        di d del dell della dello dei degli delle a al all alla da dal dalla in nel nella per con
        senza su sul sulla tra fra contro
    """)
    function_words = words("non e o che si il lo la i gli le un una più")

    def infinitives(self, word: str) -> Iterator[str]:
        yield from super().infinitives(word)
        if attached := _CLITICS.fullmatch(word):
            verb = attached[1]
            yield from [verb + "e"] if verb.endswith("r") else super().infinitives(verb)

    def plural(self, term: Sequence[str]) -> list[str] | None:
        # A loan that ends in a consonant does not change: server remoti.
        if term[0].isalpha() and term[0][-1] in "bcdfgklmnprstwxy" and term[1:]:
            rest = super().plural(term[1:])
            return rest and [term[0], *rest]
        plural = super().plural(term)
        # The ending does not settle it: pianeta and pianeti, medico and medici, parco and parchi.
        return plural if plural and self.lemmas(self.fold(plural[0])) else None
