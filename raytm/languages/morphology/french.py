"""French plurals, feminines and verbs."""

import re
from collections.abc import Iterator

from raytm.languages.morphology.endings import merge, pairs, paradigms, verbs, words
from raytm.languages.morphology.romance import Plurals, Romance

_PLURALS = Plurals(
    regular=pairs("s>,s x>x z>z aux>au,al eux>eu"),
    rare=pairs("aux>ail oux>ou"),
    irregular=pairs("""
        yeux>œil,oeil bijoux>bijou cailloux>caillou choux>chou genoux>genou hiboux>hibou
        joujoux>joujou poux>pou baux>bail coraux>corail émaux>émail soupiraux>soupirail
        travaux>travail vantaux>vantail vitraux>vitrail bleus>bleu émeus>émeu pneus>pneu
        landaus>landau sarraus>sarrau avals>aval bals>bal cals>cal carnavals>carnaval
        chacals>chacal festivals>festival récitals>récital régals>régal banals>banal
        bancals>bancal fatals>fatal natals>natal navals>naval
    """),
)
_FEMININES = pairs("""
    ée>é ées>é euse>eux euses>eux ive>if ives>if ale>al ales>al
    elle>el elles>el enne>en ennes>en ente>ent entes>ent ante>ant antes>ant
""")
_IRREGULAR_FEMININES = pairs("""
    nouvelle>nouveau nouvel>nouveau belle>beau vieille>vieux aiguë>aigu ambiguë>ambigu sèche>sec
    publique>public blanche>blanc longue>long fausse>faux douce>doux fraîche>frais brève>bref
    grecque>grec bénigne>bénin maligne>malin favorite>favori
""")
_TENSES = "ais ait aient ions iez ons ez ent ant"
_FUTURE = "ai as a ons ez ont ais ait ions iez aient"
_CONJUGATIONS = paradigms(f"""
    * | er | e ez é ée ent és ées es a {_TENSES}
    * | ger | geons geant geais geait geaient
    * | cer | çons çant çais çait çaient
    * | yer | ie ies ient iera ieront
    * | ir | it issent i ie is ies issez issons issant issait issaient isse isses
    t | ir | 0 s e {_TENSES}
    mv | ir | e {_TENSES}
    * | rir | re rent ert erte erts ertes res rez rons rant rait
    * | courir | court cours couru courue
    * | enir | ient iennent enu enue enus enues iens ienne enez enons enant enait iendra iendrait
    * | cevoir | çoit çoivent çu çue çus çues çois çoive cevez cevons cevant cevra cevront
    dp | re | 0 u ue us ues s e {_TENSES}
    * | rendre | rennent ris rise rises renez renons renant renait renne
    * | ettre | et ettent is ise ises ets ette ettez ettons ettant ettait
    * | indre | int ignent inte ints intes ins igne ignez ignons ignant
    * | ire | it isent ite its ites is ise isez isons isant isait
    * | crire | crivent crive crivez crivons crivant crivait
    * | aître | aît aissent u ue us ues ais aisse aissez aissons aissant aissait
    * | clure | clut cluent clus cluse cluses clu clue clues cluez cluant
    * | suivre | suit suivent suivi suivie suivis suivez suivant
    * | r | {" ".join("r" + ending for ending in _FUTURE.split())}
    * | re | {" ".join("r" + ending for ending in _FUTURE.split())}
""")
_IRREGULAR_VERBS = verbs("""
    être:suis,est,sommes,êtes,sont,été,était,étaient,sera,seront,soit,étant
    avoir:ai,avons,avez,ont,eu,avait,avaient,aura,auront,ait,ayant lire:lu,lue,lus,lues
    aller:vais,va,vont,ira,iront,aille faire:font,fera,feront,fasse envoyer:enverra,enverront
    voir:vois,voit,voyons,voyez,voient,vu,vue,vus,vues,verra,voyant boire:boit,buvez,boivent,bu
    résoudre:résout,résolvez,résolvent,résolu,résolue,résolus,résolues mourir:meurt,meurent,mort
    pouvoir:peux,peut,pouvez,peuvent,pu,pourra savoir:sais,sait,savez,savent,su
    devoir:dois,doit,devez,doivent,dû,devra vouloir:veux,veut,voulez,veulent,voulu
""")
# The stem changes before a silent e: insère, achète, appelle.
_OPEN_STEM = re.compile("(.*)(?:è([^aeiouéè]+)|e([lt])\\3)er")


class French(Romance):
    rules_suffice = True
    plurals = _PLURALS
    declensions = merge(_PLURALS.endings(), _FEMININES)
    doubtful = pairs("""
        e> es> ère>er ères>er ète>et ètes>et ette>et ettes>et onne>on onnes>on sse>s sses>s
        lle>l lles>l
    """)
    conjugations = _CONJUGATIONS
    infinitive_endings = ("er", "ir", "dre", "pre", "ettre", "ire", "ître", "clure", "vre")
    shortest_stem = 1
    uninflected = words("""
        fois mois pois mais dans sans sous vers très près puis plus pas cas des les mes ses tes ces
        nos vos fils cours fonds temps corps sens frais pays alors peux veux
    """)
    feminine_nouns = words("""
        armée donnée entrée durée portée tournée assemblée fumée capitale centrale finale morale
        vente tente descente patente présente appelle rappelle selle directive initiative
    """)
    contractions = pairs("du>de des>de,du au>à aux>à,au")
    prepositions = words("de d du des à au aux en par pour sur sous sans avec contre chez dans")
    function_words = words("non et ou qui que se le la les un une très")

    def nominals(self, word: str) -> Iterator[str]:
        yield from super().nominals(word)
        yield from _IRREGULAR_FEMININES.get(word.removesuffix("s"), ())

    def infinitives(self, word: str) -> Iterator[str]:
        yield from _IRREGULAR_VERBS.get(word, ())
        for verb in () if word in self.uninflected else super().infinitives(word):
            yield verb
            if stem := _OPEN_STEM.fullmatch(verb):
                yield from (f"{stem[1]}{vowel}{stem[2] or stem[3]}er" for vowel in "eé")

    def headword(self, word: str) -> str | None:
        # Without the dictionary. `bras` gives `bra`, which no French text has.
        if len(word) < 4 or word in self.uninflected or not word.endswith(("s", "aux")):
            return None
        return re.sub("(?<!e)au$", "al", word[:-1])

    def variants(self, term: str) -> Iterator[str]:
        # The pronoun changes with the person: connectez-vous.
        if term.startswith(("se ", "s'", "s’")):
            yield term[2:].strip()
