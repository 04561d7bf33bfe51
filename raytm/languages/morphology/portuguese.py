"""Portuguese plurals, feminines and verbs. A pronoun follows a hyphen, as a word of its own."""

from raytm.languages.morphology.endings import merge, pairs, paradigms, words
from raytm.languages.morphology.romance import Plurals, Romance

_PLURALS = Plurals(
    regular=pairs("""
        as>a es>e is>i os>o us>u ãs>ã és>é ós>ó ás>á ês>ê s>s x>x ões>ão ns>m res>r zes>z ízes>iz
        ais>al éis>el áveis>ável íveis>ível óveis>óvel óis>ol uis>ul is>il úteis>útil ceis>cil
        eses>ês
    """),
    rare=pairs("ães>ão ãos>ão eis>el,il ses>s nes>n s>"),
    irregular=pairs("""
        mãos>mão irmãos>irmão órgãos>órgão grãos>grão cidadãos>cidadão órfãos>órfão pães>pão
        cães>cão alemães>alemão capitães>capitão países>país gases>gás males>mal pixels>pixel
        caracteres>caractere,caráter fósseis>fóssil mísseis>míssil répteis>réptil têxteis>têxtil
        níveis>nível túneis>túnel
    """),
)


class Portuguese(Romance):
    plurals = _PLURALS
    declensions = merge(_PLURALS.endings(), pairs("osa>oso osas>oso iva>ivo ivas>ivo"))
    doubtful = pairs("a>o as>o ora>or oras>or")
    conjugations = paradigms("""
        * | ar | a am e em ado ada ados adas ando o amos ou aram ava avam ará arão aria arem á ei
        * | er | e em a am ido ida idos idas endo o emos eu eram ia iam erá erão eria erem ê
        * | ir | e em a am ido ida idos idas indo o imos iu iram ia iam irá irão iria irem i
        * | car | que quem
        * | gar | gue guem
        * | çar | ce cem
        * | cer | ça çam
        * | gir | ja jam
        * | uir | ui uído uída uídos uídas uí
        * | erir | ira iram
    """)
    infinitive_endings = ("ar", "er", "ir", "or", "ôr")
    uninflected = words("mais mas depois pois antes dois três nos dos das seus suas para como")
    contractions = pairs("do>de da>de dos>de,do das>de,da no>em na>em nos>em,no nas>em,na ao>a à>a")
    feminine_nouns = words("casa porta conta linha pasta barra marca bolsa ponta banca")
    prepositions = words("de d do da dos das a à ao em no na por para com sem contra sobre entre")
    function_words = words("não e ou que se o os as um uma muito")
