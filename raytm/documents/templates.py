"""The code that a server or a site's generator runs, in the middle of HTML or Markdown."""

import re
from functools import lru_cache
from typing import Literal

Kind = Literal["placeholder", "boundary", "point"]
"""The method of a `SegmentBuilder` that takes it."""


def nested(opening: str, closing: str, atom: str = "(?!)") -> str:
    """A pattern for balanced brackets, in which an `atom` may hold any."""
    pattern = "(?!)"
    for _ in range(7):
        pattern = rf"\{opening}(?:{atom}|[^\{opening}\{closing}]|{pattern})*+\{closing}"
    return pattern


_BRACES, _PARENTHESES = nested("{", "}"), nested("(", ")")
# What stands between the two tags of such a name is not prose.
_VERBATIM = """highlight|code|codeblock|comment|javascript|js|css|style|stylesheet|schema|mermaid
    |plantuml|graphviz|math|katex|latex|chart|echarts|liquid|terminal"""
TEMPLATE = rf"""(?sx:
    \{{%-?\s* (?P<block>{_VERBATIM}) (?![\w-])
      (?:(?!\{{%-?\s*(?:end)?(?P=block)\b).)*+ \{{%-?\s*end(?P=block)\s*-?%\}}
    | \{{\{{[<%]\s* (?P<shortcode>{_VERBATIM}) (?![\w-])
      (?:(?!\{{\{{[<%]\s*/?\s*(?P=shortcode)\b).)*+ \{{\{{[<%]\s*/\s*(?P=shortcode)\s*[>%]\}}\}}
    | \{{ {_BRACES} \}} | \{{% (?:(?!%\}}|\{{%).)*+ %\}} | \{{\# \s (?:(?!\#\}}|\{{\#).)*+ \#\}}
    | \{{!! (?:(?!!!\}}|\{{!!).)*+ !!\}}
    | <\?(?:php\b|=) (?:(?!\?>).)*+ (?:\?>)? | <\?\s (?:(?!\?>|<\?).)*+ \?>
    | <% (?:(?!%>|<%).)*+ %>
)"""
"""Jinja, Liquid, Hugo, Handlebars, Blade, PHP, ERB, EJS, ASP and JSP."""
_CONTROL = "if|else[ ]?if|unless|for|foreach|forelse|while|switch|case|defer|isset|can|section"
IN_HTML = re.compile(
    rf"""{TEMPLATE}
    | \$ {_BRACES} | \{{\$[^{{}}]++\}}
    # Razor, Blade and Angular
    | (?<![\w@]) (?:\}}\s*+)? @(?:{_CONTROL}) \s*+ {_PARENTHESES} (?:\s*+\{{)?
    | (?<![\w@]) (?:\}}\s*+)? @(?:else|empty|default|csrf|end[a-z]++)\b (?:\s*+\{{)?
    | (?<![\w@]) @(?:code|functions)? \s? {_BRACES} | (?m:^[ \t]*+\}}(?=[ \t\r]*$))
    | (?<![\w@]) @(?: [A-Z]\w*+(?:\.\w++)++ (?:{_PARENTHESES})? | \w*+ {_PARENTHESES} )
    """,
    re.VERBOSE,
)
_COMMENT = re.compile(r"\{#|\{\{(?:!|--|-?\s*/\*)|<%(?:#|--)|\{%-?\s*comment\b|\{\s*/\*")
_SHORTCODE = re.compile(r"\{\{[<%]\s*(/?)\s*([\w./-]+)")
_WORD = re.compile(
    rf"""
    \{{\{{ (?! [-~]?\s* (?: [\#/^] | (?:end|else)\s*[-~]?\}}
        | (?:if|else|range|with|block|define)\s+[^\s|}}] ) )
    | \{{%-?\s* (?:trans|translate|t|url|static|link|post_url|data|now|cycle|firstof|octicon)\b
    | <%[-=:] (?! \s*(?:if|els\w*|end|unless|for)\b | .*(?:\bdo(?:\s*\|[^|]*\|)?|\{{)\s*-?%> )
    | <\?= | <\?(?:php)?\s+ (?:echo|print|printf|_e|esc_html_e|the_\w+|bloginfo)\b [^;]*;?\s*\?>
    | \$ | \{{[$!] | @(?!(?:{_CONTROL})\b) (?:[A-Z]|\w*\()
    """,
    re.VERBOSE | re.DOTALL,
)


def kind_of(written: str, page: str) -> Kind:
    """Whether it writes a word of the sentence, may change what follows, or writes nothing."""
    if _COMMENT.match(written):
        return "point"
    if shortcode := _SHORTCODE.match(written):
        return "boundary" if shortcode[2] in _closed_shortcodes(page) else "placeholder"
    return "placeholder" if _WORD.match(written) else "boundary"


@lru_cache(1)
def _closed_shortcodes(page: str) -> set[str]:
    return {name for slash, name in _SHORTCODE.findall(page) if slash}


def masked(html: str) -> str:
    """The same offsets, with letters for the code, whose quotes and brackets are not HTML's."""
    return IN_HTML.sub(lambda code: "x" * len(code[0]), html)
