"""Telling a translation from what else a language model writes."""

import re
from functools import cache

import langcodes

from raytm.checks.untranslated import is_copy
from raytm.engines.chat.prompts import fence_of, restored
from raytm.engines.chat.replies import Reply
from raytm.languages.cues import cue_pattern, has_cues, searchable
from raytm.languages.language import Language
from raytm.languages.lengths import width
from raytm.languages.spacing import on_one_line
from raytm.languages.words import WORD

_THOUGHTS = {"<think>": "</think>", "<thinking>": "</thinking>", "[THINK]": "[/THINK]"}
_QUOTES = "\"“”„«»'‘’「」`"
# Each pattern is for several languages, so that a source which says the same is recognised too.
_TRANSLATION = re.compile(
    r"translat|tradu[ciçzt]|übersetz|vertal|översätt|oversæt|tłumacz|překlad|перев[оеі]д|переклад"
    r"|käännö|fordít|çevir|itzulpen|ترجم|翻译|翻譯|译文|翻訳|번역"
)
_INTRODUCTION = re.compile(
    r"\b(?:here(?:'s| is| are| you go)|sure|certainly|of course|okay|answer|output|note|voici|voilà"
    r"|bien sûr|réponse|remarque|aquí (?:está|tienes?)|claro|nota|hier (?:ist|is)|natürlich|gerne"
    r"|hinweis|anmerkung|ecco|certo|aqui está|вот|конечно|примечание)\b|以下是|当然"
)
_CHATTER = re.compile(
    r"\A(?:sure|certainly|of course|absolutely|okay)[!,.] |\Ahere(?:'s| is) |\bthe translat\w+ \w+"
    r"|\b(?:hope (?:this|that) helps|let me know|would you like|feel free to)\b"
)
_APOLOGY = re.compile(
    r"sorry|apolog|unfortunately|regret|afraid|excus|pardon|désolé|malheureusement|lo siento|lament"
    r"|disculp|tut (?:mir|uns) leid|leider|entschuldig|dispiace|spiacent|purtroppo|desculp|sinto"
    r"|spijt|helaas|извин|прости|сожален|抱歉|对不起|申し訳|すみません|죄송"
)
_INABILITY = re.compile(
    r"\bi(?: (?:can ?not|can't|won't|will not|must decline)|(?:'m| am) (?:unable|not able))"
    r"|\bje ne (?:peux|suis pas en mesure)|\bno puedo"
    r"|\b(?:ich kann|kann ich)\b.{0,60}\b(?:nicht|kein)"
    r"|\bnon posso|\bnão posso|\bik kan\b.{0,60}\bniet|\bне могу|我(?:无法|不能)|できません|수 없"
)
_HELP = re.compile(
    r"help|assist|compl[yi]|fulfil|request|aider|demande|requête|ayud|solicitud|petición|helfen"
    r"|hilf|anfrage|aiut|richiesta|ajud|pedido|помо[чгщ]|запрос|帮|协助|请求|手伝|お応え|도와"
)
_MACHINE = re.compile(r"\b(?:as an ai|language model|en tant qu'ia|modèle de langage|als ki)\b")
_ENGLISH = Language.of("en")
_CONVERSATION = {"i", "my", "me", "please", "what", "there", "would", "could", "cannot"}


def read_answer(
    reply: Reply, source: str, languages: tuple[Language, Language]
) -> tuple[str, str | None]:
    """The translation, and the reason why it is none."""
    if reply.problem:
        return "", reply.problem
    text = _unwrapped(_without_thoughts(restored(reply.text), source), source)
    ours, theirs = searchable(source), searchable(text)
    problem = None
    if not text:
        problem = "the answer was empty"
    elif _is_refusal(ours, theirs, languages):
        problem = "the model refused to translate"
    elif len(text.splitlines()) > 1 or _has_comment(ours, theirs, languages[1]):
        problem = "the answer had a preamble, a comment or more than one line"
    elif width(text) > 2.2 * width(source) + 50:
        problem = "the answer said much more than its source"
    elif _is_english(source, text, languages[1]):
        problem = "the answer was in English"
    # A table's empty cells are tabs, which the model's spaces and line breaks are not.
    edges = source[: -len(source.lstrip())], source[len(source.rstrip()) :]
    return edges[0] + on_one_line(text) + edges[1], problem


def _without_thoughts(answer: str, source: str) -> str:
    """What follows the reasoning, whose opening tag may have been in the server's own prompt."""
    for opening, closing in _THOUGHTS.items():
        # The last of the closing tags are those that the source has too.
        answer = closing.join(answer.split(closing)[-1 - source.count(closing) :])
        if answer.lstrip().startswith(opening) and opening not in source:
            return ""
    return answer


def _unwrapped(answer: str, source: str) -> str:
    """Without the fence, the code block or the quotes that a model may put round its answer."""
    fence = fence_of(source)
    text = answer.strip().removeprefix(f"<{fence}>").removesuffix(f"</{fence}>").strip()
    if "```" not in source and (block := re.fullmatch(r"```\w*\n(.*)\n```", text, re.DOTALL)):
        text = block[1].strip()
    is_quoted = len(text) > 2 and text[0] in _QUOTES and text[-1] in _QUOTES
    bare = source.strip().rstrip(".!?")
    if is_quoted and bare[:1] not in _QUOTES and bare[-1:] not in _QUOTES:
        return text[1:-1].strip()
    return text


def _is_refusal(source: str, text: str, languages: tuple[Language, Language]) -> bool:
    """Whether the answer says that it cannot, in words that its source does not explain."""
    if not _INABILITY.search(text):
        return False
    if has_cues(languages[0]):
        negations = (cue_pattern(name, languages[0]) for name in ("negation", "negatives", "hints"))
        if not any(each.search(source) for each in negations):
            return True
    signs = _APOLOGY, _HELP, _TRANSLATION, _MACHINE
    return any(sign.search(text) and not sign.search(source) for sign in signs)


def _has_comment(source: str, text: str, language: Language) -> bool:
    """Whether it has a label or a bracket that its source lacks, and that speaks of the answer."""
    if language.code != "en" and (chatter := _CHATTER.search(text)) and chatter[0] not in source:
        return True
    name = re.compile(rf"\W*(?:in |en |auf )?(?:{_names(language)})\b")
    remarks = re.findall(r"[^:.]*:", text) if text.count(":") > source.count(":") else []
    if text.count("(") > source.count("("):
        remarks += re.findall(r"\([^()]*\)\W*\Z", text)
    if len(_sentences(text)) > len(_sentences(source)):
        remarks += filter(_TRANSLATION.search, _sentences(text))
        remarks += filter(_INTRODUCTION.match, _sentences(text)[:1])
    signs = _TRANSLATION, _INTRODUCTION, name
    return any(any(map(sign.search, remarks)) and not sign.search(source) for sign in signs)


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|(?<=。)(?=.)", text)


@cache
def _names(language: Language) -> str:
    known = langcodes.get(language.code)
    return "|".join(re.escape(searchable(name)) for name in (known.display_name(), known.autonym()))


def _is_english(source: str, text: str, language: Language) -> bool:
    """A model that does not translate writes in the language of its instructions.

    A copy of an English source is left to the check, which knows when a copy is right.
    """
    if language.code == "en" or is_copy(source, text):
        return False
    english, own = (cue_pattern("function_words", each) for each in (_ENGLISH, language))
    words = WORD.findall(searchable(text))
    linking = {word for word in words if english.fullmatch(word) or word in _CONVERSATION}
    linking = {word for word in linking if not own.fullmatch(word)}
    native = [word for word in words if own.fullmatch(word) and not english.fullmatch(word)]
    is_new = bool(linking - set(WORD.findall(searchable(source))))
    return is_new and len(linking) >= max(3, len(set(words)) / 4) and not native
