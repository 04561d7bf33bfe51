"""The tokens that tell a multilingual model its languages, and which one serves a language tag."""

import re
from collections.abc import Collection

from raytm.core.errors import InputError
from raytm.languages.language import Language
from raytm.languages.tags import OTHER_SCRIPT, distance, parse_code

PATTERNS = {
    "marian": r">>\w+<<",
    "m2m_100": r"__[a-z]{2,3}__|[a-z]{3}_[A-Z][a-z]{3}",
    "mbart": r"[a-z]{2}_[A-Z]{2}",
    # MADLAD-400's. Those that start with a capital name a region or a script.
    "t5": r"<2[a-z]{2,3}(?:_\w+)?>",
}
# These models' files do not list their tokens, whose ids follow those of the pieces in this order.
M2M_LANGUAGES = {
    "m2m100": """
        af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu
        ha he hi hr ht hu hy id ig ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr
        ms my ne nl no ns oc or pa pl ps pt ro ru sd si sk sl so sq sr ss su sv sw ta th tl tn tr
        uk ur uz vi wo xh yi yo zh zu
    """,
    "wmt21": "en ha is ja cs ru zh de",
}
MBART_TOKENS = """
    ar_AR cs_CZ de_DE en_XX es_XX et_EE fi_FI fr_XX gu_IN hi_IN it_IT ja_XX kk_KZ ko_KR lt_LT lv_LV
    my_MM ne_NP nl_XX ro_RO ru_RU si_LK tr_TR vi_VN zh_CN af_ZA az_AZ bn_IN fa_IR he_IL hr_HR id_ID
    ka_GE km_KH mk_MK ml_IN mn_MN mr_IN pl_PL ps_AF pt_XX sv_SE sw_KE ta_IN te_IN th_TH tl_XX uk_UA
    ur_PK xh_ZA gl_ES sl_SI
"""
_WITH_SCRIPT = re.compile(r"[a-z]{2,3}_[A-Z][a-z]{3}")


def tokens_among(pieces: Collection[str], network: str) -> list[str]:
    pattern = PATTERNS.get(network)
    return [*filter(re.compile(pattern).fullmatch, pieces)] if pattern else []


def _name(token: str) -> str:
    return token.removeprefix("<2").strip("_<>")


def find_token(tag: str, tokens: Collection[str], model: object) -> str:
    """The model's token for a language: __fr__, fra_Latn, fr_XX, >>fra<< or <2fr>."""
    spelling = Language.of(tag).tag.replace("-", "_")
    names = {token: _name(token) for token in tokens}
    ranks = {
        token: (name != spelling, far, len(name), name)
        for token, name in names.items()
        if (far := distance(parse_code(name), tag)) is not None and far < OTHER_SCRIPT
    }
    if not ranks:
        raise InputError(
            f"{model} has no code for the language {tag}.\n"
            f"Use another model. This one knows {', '.join(sorted(names.values()))}."
        )
    best, *others = sorted(ranks, key=ranks.__getitem__)
    # Beside cmn_Hans, OPUS-MT's cmn has only the few pairs whose script was not recognised.
    exact = (each for each in others if _without_script(each) == best)
    return next(exact, best)


def is_one_of_several(token: str, tokens: Collection[str]) -> bool:
    """Whether it names a script, although the model also has a token that names none."""
    return _without_script(token) in tokens


def _without_script(token: str) -> str | None:
    name = _name(token)
    return token.replace(name, name[:-5]) if _WITH_SCRIPT.fullmatch(name) else None
