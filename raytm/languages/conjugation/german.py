"""German verbs: their forms, and the prefix that a main clause leaves at its end."""

import re
from collections.abc import Iterator
from functools import lru_cache

from raytm.languages.conjugation import VerbSwap
from raytm.languages.morphology import morphology_of
from raytm.languages.morphology.dictionary import dictionary_of

# The infinitive, and then the third person's present and past, and the participle without its ge.
_STRONG_VERBS = """
    beginnen:beginnt,begann,begonnen bieten:bietet,bot,boten binden:bindet,band,bunden
    bitten:bittet,bat,beten bleiben:bleibt,blieb,blieben brechen:bricht,brach,brochen
    brennen:brennt,brannte,brannt bringen:bringt,brachte,bracht denken:denkt,dachte,dacht
    empfehlen:empfiehlt,empfahl,empfohlen fahren:fährt,fuhr,fahren fallen:fällt,fiel,fallen
    fangen:fängt,fing,fangen finden:findet,fand,funden fließen:fließt,floss,flossen
    frieren:friert,fror,froren geben:gibt,gab,geben gehen:geht,ging,gangen gelten:gilt,galt,golten
    winnen:winnt,wann,wonnen gleichen:gleicht,glich,glichen greifen:greift,griff,griffen
    halten:hält,hielt,halten heben:hebt,hob,hoben helfen:hilft,half,holfen kennen:kennt,kannte,kannt
    kommen:kommt,kam,kommen laden:lädt,lud,laden lassen:lässt,ließ,lassen laufen:läuft,lief,laufen
    leiden:leidet,litt,litten lesen:liest,las,lesen liegen:liegt,lag,legen meiden:meidet,mied,mieden
    messen:misst,maß,messen nehmen:nimmt,nahm,nommen nennen:nennt,nannte,nannt raten:rät,riet,raten
    reißen:reißt,riss,rissen rufen:ruft,rief,rufen scheiden:scheidet,schied,schieden
    scheinen:scheint,schien,schienen schieben:schiebt,schob,schoben
    schlafen:schläft,schlief,schlafen schlagen:schlägt,schlug,schlagen
    schließen:schließt,schloss,schlossen schneiden:schneidet,schnitt,schnitten
    schreiben:schreibt,schrieb,schrieben schreiten:schreitet,schritt,schritten sehen:sieht,sah,sehen
    sinken:sinkt,sank,sunken sprechen:spricht,sprach,sprochen springen:springt,sprang,sprungen
    stehen:steht,stand,standen steigen:steigt,stieg,stiegen sterben:stirbt,starb,storben
    streichen:streicht,strich,strichen tragen:trägt,trug,tragen treffen:trifft,traf,troffen
    treiben:treibt,trieb,trieben treten:tritt,trat,treten trinken:trinkt,trank,trunken
    vergessen:vergisst,vergaß,vergessen verlieren:verliert,verlor,verloren
    wachsen:wächst,wuchs,wachsen waschen:wäscht,wusch,waschen weichen:weicht,wich,wichen
    weisen:weist,wies,wiesen werben:wirbt,warb,worben werfen:wirft,warf,worfen
    wiegen:wiegt,wog,wogen ziehen:zieht,zog,zogen zwingen:zwingt,zwang,zwungen
"""
_STRONG = {verb: forms for verb, *forms in map(re.compile("[:,]").split, _STRONG_VERBS.split())}
_INSEPARABLE = re.compile(
    "(?:be(?=.{5})|emp|ent|er(?=.{5})|ge(?=.{5})|miss|ver|zer|über|unter|wider|hinter)*"
)
_WORD = re.compile(r"[^\W\d_]+")
_AUXILIARY = "wird|werden|wurden?|worden|ist|sind|war|waren|sein|hat|haben|hatten?"
_MODAL = "kann|können|k[oö]nnten?|muss|müssen|soll(?:en|ten?)?|möchten?|darf|dürfen|wollen|will"
_CLAUSE_END = re.compile(r"\s*(?:[,;:!?)]|\.(?!\w)|$)|\s+(?=(?:und|oder|aber)\b|\(|[-–] )")
_BEFORE_ITS_AUXILIARY = re.compile(rf" (?:{_AUXILIARY}|{_MODAL}|lassen)\b")
_MOST_CLAUSE_ENDS = 5


def _split(verb: str) -> tuple[str, str]:
    """The separable prefix, and the verb that is left."""
    known, particles = dictionary_of("de"), morphology_of("de").particles
    for particle in sorted(particles, key=len, reverse=True):
        base = verb.removeprefix(particle)
        if base != verb and len(base) > 4 and base in known:
            # `umfassen` and `wiederholen` keep theirs, which their infinitive with zu shows.
            is_doubtful = particle in ("um", "durch", "wieder") and verb in known
            return (
                ("", verb)
                if is_doubtful and f"{particle}zu{base}" not in known
                else (particle, base)
            )
    return "", verb


@lru_cache(10_000)
def conjugate(verb: str) -> dict[str, str]:
    """A verb's forms by their names, each in one word, as the end of a clause has them."""
    if not verb.endswith(("en", "ern", "eln")):
        return {}
    particle, base = _split(verb)
    stem = base[:-2] if base.endswith("en") else base[:-1]
    weak = stem + ("et" if re.search("[dt]$|[^aeiouäöülrhmn][mn]$|ch[mn]$", stem) else "t")
    third, past, participle = weak, weak + "e", weak
    fixed = _INSEPARABLE.match(base)
    assert fixed
    for cut in 0, fixed.end(), *(len(each) for each in ("um", "durch") if base.startswith(each)):
        if strong := _STRONG.get(base[cut:]):
            third, past, participle = (base[:cut] + form for form in strong)
            break
    takes_ge = not (
        fixed[0] or base.startswith(("um", "durch", "wieder")) or re.search("..ieren$", base)
    )
    participle = "ge" * (takes_ge or base == "frieren") + participle
    # A strong verb that the table lacks would get a weak participle that no dictionary has.
    if base in dictionary_of("de") and participle not in dictionary_of("de"):
        return {}
    participle = particle + participle
    finite = {
        "plural": base,
        "3s": third,
        "past": past,
        "past plural": past.removesuffix("e") + "en",
        "1s": re.sub("el$", "l", stem) + "e",
    }
    forms = {name: particle + form for name, form in finite.items()}
    forms |= {"zu": f"{particle}zu{base}" if particle else f"zu {base}", "participle": participle}
    for ending in "e", "en", "er", "es", "em":
        forms |= {f"participle -{ending}": participle + ending, f"-d{ending}": f"{verb}d{ending}"}
    return forms


def _readings(word: str, particle: str = "") -> list[str]:
    """The names of the forms that a word is, of any verb that the dictionary has."""
    morphology, word = morphology_of("de"), particle + word.lower()
    known = dictionary_of("de")
    stems = word, re.sub("e[mnrs]?$", "", word)
    verbs = [word, *(known.get(each, "") for each in stems), *morphology.infinitives(word)]
    verbs += (particle + known.get(word[len(particle) :], ""),)
    listed = (verb for verb in dict.fromkeys(verbs) if verb in known and morphology.is_verb(verb))
    return [name for verb in listed for name, form in conjugate(verb).items() if form == word]


def swap_verb(swap: VerbSwap) -> Iterator[str]:
    text, (*rest, verb) = swap.text, swap.infinitive.split()
    forms, words = conjugate(verb.lower()), _WORD.finditer(text, swap.start, swap.end)
    old = next((word for word in words if _readings(word[0])), None)
    if not (old and forms) or "sich" in rest:
        return
    before, after, names = text[: old.start()], text[old.end() :], _readings(old[0])
    phrase, opens = "".join(f"{word} " for word in rest), not re.search(r"[\w,] $", before)

    def cased(words: str) -> str:
        return words[0].upper() + words[1:] if old[0][0].isupper() else words

    if old[0][0].isupper() and not opens:
        # The infinitive as a noun: beim Speichern.
        if "plural" in names and not rest:
            yield before + cased(verb) + after
        return
    if "plural" in names and before.endswith(" zu "):
        before, names = before.removesuffix("zu "), ["zu"]
    is_last = _CLAUSE_END.match(after) or _BEFORE_ITS_AUXILIARY.match(after)
    clause = re.split("[,;:.]", before)[-1] + re.split("[,;:.]", after)[0]
    is_participle = is_last and re.search(rf"(?i)\b(?:{_AUXILIARY})\b", clause)
    if len(names) > 1:
        is_declined = re.search(
            r"(?i)\b(?:d|ein|kein|dies|all|ihr|jed|i|zu|vo|a)[eiamr]\w{0,2} $", before
        )
        wanted = bool(is_participle or (is_declined and swap.is_participle and not is_last))
        names = [name for name in names if ("participle" in name) == wanted] or names
    for name in dict.fromkeys(names):
        if is_last or name == "zu" or name.startswith(("participle", "-")):
            yield before + cased(phrase + forms[name]) + after
            continue
        particle, _ = _split(verb.lower())
        finite, detached = forms[name].removeprefix(particle), (phrase + particle).strip()
        yield from (before + cased(finite) + each for each in _ended(after, old[0], detached))


def _ended(after: str, old: str, particle: str) -> list[str]:
    """The rest of a main clause, with the new verb's prefix wherever the clause may end."""
    sentence = re.split(r"[;:!?]|\.(?: [A-ZÄÖÜ]|$)", after)[0]
    ends = [*dict.fromkeys(end.start() for end in _CLAUSE_END.finditer(sentence))]
    ends = [end for end in ends if sentence.count("(", 0, end) == sentence.count(")", 0, end)]
    ends = [end for end in ends if not sentence[:end].endswith((" ", ","))][:_MOST_CLAUSE_ENDS]
    ending = f" {particle}" if particle else ""
    for end in ends:
        head, _, last = after[:end].rpartition(" ")
        if last in morphology_of("de").particles and _readings(old, last):
            return [head + ending + after[end:]]
    return [after[:end] + ending + after[end:] for end in ends] if particle else [after]
