"""Spanish plurals, feminines, verbs and the pronouns that attach to them."""

import re
from collections.abc import Iterator

from raytm.languages.morphology.endings import merge, pairs, paradigms, words
from raytm.languages.morphology.romance import Plurals, Romance

# A plural moves the written accent: infección, infecciones; examen, exámenes.
_PLURALS = Plurals(
    regular=pairs("""
        as>a es>e is>i os>o us>u és>é ás>á ós>ó ús>ú ís>í s>s les>l res>r des>d jes>j ces>z íces>íz
        ones>ón anes>án enes>én ines>ín unes>ún eses>és uses>ús ámenes>amen ágenes>agen
        árgenes>argen ígenes>igen úmenes>umen érmenes>ermen óvenes>oven órdenes>orden acteres>ácter
    """),
    rare=pairs("""
        úes>ú íes>í nes>n yes>y ses>s ímenes>imen,ímen bs>b cs>c ds>d fs>f gs>g ks>k ms>m ps>p ts>t
    """),
    irregular=pairs("gases>gas meses>mes países>país toses>tos"),
)
_FEMININES = pairs("""
    ada>ado adas>ado ida>ido idas>ido osa>oso osas>oso iva>ivo ivas>ivo aria>ario arias>ario
    oria>orio orias>orio
""")
_CONJUGATIONS = paradigms("""
    * | ar | a an e en ado ada ados adas ando as es o amos ó aron aba aban ará arán aría arían é
    * | er | e en a an ido ida idos idas iendo es as o emos ió ieron ía ían erá erán ería erían
    * | ir | e en a an ido ida idos idas iendo es as o imos ió ieron ía ían irá irán iría irían
    * | car | que quen ques qué
    * | gar | gue guen gues gué
    * | zar | ce cen ces cé
    * | cer | zca zcan zco
    * | cir | zca zcan zco jo jeron
    * | uir | uye uyen uya uyan uyendo uyó
""")
_CLITICS = re.compile("(.{3,}?)(?:(?:[mts]e|n?os)(?:l[aeo]s?)?|l[aeo]s?)")
_UNACCENTED = str.maketrans("áéíóú", "aeiou")


class Spanish(Romance):
    plurals = _PLURALS
    declensions = merge(_PLURALS.endings(), _FEMININES)
    doubtful = pairs("a>o as>o ora>or oras>or")
    conjugations = _CONJUGATIONS
    infinitive_endings = ("ar", "er", "ir", "ír")
    uninflected = words("""
        antes entonces después además más mes tres dos los las les nos tos pues país lunes martes
        mis tus sus para como entre sobre
    """)
    feminine_nouns = words("""
        entrada salida llamada llegada partida herida medida comida bebida subida caída parada
        retirada esposa directiva secretaria
    """)
    contractions = pairs("del>de al>a")
    prepositions = words("de del a al en por para con sin contra sobre entre")
    function_words = words("no y o que se el la los las un una muy")

    def infinitives(self, word: str) -> Iterator[str]:
        if word in self.uninflected:
            return
        yield from super().infinitives(word)
        if attached := _CLITICS.fullmatch(word):
            # The verb keeps its stress, so any form but an infinitive gains an accent: guárdelo.
            verb = attached[1].translate(_UNACCENTED)
            if verb.endswith(self.infinitive_endings):
                yield verb
            elif verb != attached[1] or len(verb) == 3:
                yield from (*super().infinitives(verb), *self.lemmas(verb))

    def variants(self, term: str) -> Iterator[str]:
        if term.endswith(("arse", "erse", "irse")):
            yield term[:-2]
