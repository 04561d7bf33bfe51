"""What is not Markdown in a page: templates, MDX and formulas, which may run over many lines.

The parser reads each of them as one opaque word of the same length.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.token import Token

from raytm.core.errors import InputError
from raytm.documents.job import Job
from raytm.documents.templates import TEMPLATE, kind_of, nested

_FIRST, _FILLER = 0xF0000, "\ufdd0"
"""A mask is a private character that numbers it, and then fillers."""
_MOST_MASKS = 0x110000 - _FIRST
_MASK = re.compile(f"([\U000f0000-\U0010ffff]{_FILLER}+)")
_OWN_LINE = re.compile(rf"^[ \t>]*+(?:{_MASK.pattern}[ \t]*+)++\r?$", re.MULTILINE)
_CODE = r"""(?P<code>
    ^[ \t>]*+ (?:(?:[-*+]|\d++[.)])[ \t]++)? (?P<fence> `{3,}+(?=[^`\n]*$) | ~{3,}+ ) [^\n]*+
      (?: \n (?![ \t>]*+(?P=fence)[`~]*[ \t\r]*$) [^\n]*+ )*+ (?:\n[^\n]*+)?
    | (?P<ticks>`++) (?: [^`\n]++ | \n(?![ \t\r]*\n) | (?!(?P=ticks)(?!`))`++ )*+ (?P=ticks)
    | `++ | \\[`<{$\\] | \$(?![\s\d$])[^$\n]++(?<!\s)\$(?!\w)
)"""
_FORMULA = r"""(?P<formula> (?<![^\s])
    (?: \$\$ (?=[ \t\r]*$) [^$]++ \$\$ | \$\$ (?:[^$\n|]|\n(?![ \t\r]*\n))++ \$\$
    | \\\[ [ \t\r]*$ (?s:.{1,5000}?) \\\]
    | \\begin\{(?P<environment>[\w*]++)\} (?s:.{1,5000}?) \\end\{(?P=environment)\} )
)"""
_EXPRESSION = nested("{", "}", r""""[^"\n]*+"|'[^'\n]*+'|`[^`]*+`|/\*(?:(?!\*/)[\s\S])*+\*/""")
_PROPERTIES = rf"""(?: \s (?: "[^"]*+" | '[^']*+' | {_EXPRESSION} | /(?!>) | [^<>{{}}"'/] )*+ )?"""
_STATEMENT = r"""import\s[^\n]*['"];?[ \t\r]*$ | export\s+(?:const|default|function)\b"""
_IN_MARKDOWN = re.compile(
    rf"""{_FORMULA} | {_CODE} | (?P<template>{TEMPLATE})
    # With this attribute, an element may hold Markdown's blocks.
    | (?P<statement> (?<![^\s]) <\w++ (?=[^<>\n]*\smarkdown\b) [^<>\n]*+ >
        (?=[ \t\r]*\n (?: [^\s<] | [ \t]*+ (?:[-*+>]|\#++|\d++[.)]|!!!|===)[ ] )) )""",
    re.VERBOSE | re.MULTILINE,
)
_IN_MDX = re.compile(
    rf"""{_FORMULA} | {_CODE}
    | (?P<statement>
        (?: \A | (?<=\n\n) | (?<=\n\r\n) | ^(?={_STATEMENT}) | (?<=\A\n) | (?<=\A\r\n) )
          (?:import|export)[ ]
          (?: {_EXPRESSION} | [^\n] | \n(?![ \t\r]*\n) )*+
        | \{{\#[\w-]++\}}
    )
    | (?P<verbatim>
        <(?P<name> code|kbd|samp|var|tt|pre|style|script|math|Code|CodeBlock|InlineCode|Kbd|Mermaid
            | [\w.]++ (?=[^<>]*(?:translate="no|notranslate)) ) {_PROPERTIES} >
        (?:(?!</?(?P=name)[\s>])[\s\S])*+ </(?P=name)>
    )
    | (?P<tag> </? (?:[A-Za-z][\w.:-]*+ {_PROPERTIES})? /?> )
    | (?P<template> <!--(?:(?!-->|<!--)[\s\S])*+--> | {TEMPLATE} )
    | (?P<expression> {_EXPRESSION} )""",
    re.VERBOSE | re.MULTILINE,
)
_SIGN_OF_MDX = re.compile(
    rf"^(?: {_STATEMENT} | \{{/\* | </[A-Z][a-z] )", re.VERBOSE | re.MULTILINE
)
_SILENT = re.compile(r"""<!--|\{\s*/\*|\{(["']) \1\}""")


@dataclass
class _Hidden:
    kind: str
    """The type of its token: `tag`, or a method of `SegmentBuilder`."""
    written: str
    needs_its_line: bool
    """Whether it is a block, if it has a line to itself."""


class MaskedPage:
    def __init__(self, original: str, job: Job) -> None:
        self._hidden, self._job = list[_Hidden](), job
        # Docusaurus reads MDX in files of any suffix.
        self.is_mdx = job.path.suffix.lower() == ".mdx" or bool(
            _SIGN_OF_MDX.search(_IN_MARKDOWN.sub("code", original))
        )
        self.text = (_IN_MDX if self.is_mdx else _IN_MARKDOWN).sub(self._mask, original)
        for line in _OWN_LINE.finditer(self.text):
            for hidden in map(self._find, _MASK.findall(line[0])):
                hidden.kind = "boundary" if hidden.needs_its_line else hidden.kind

    def _mask(self, found: re.Match[str]) -> str:
        group, written = found.lastgroup, found[0]
        if group == "code":
            return written
        if len(self._hidden) == _MOST_MASKS:
            raise InputError(
                f"{self._job.path} has more than {_MOST_MASKS:,} tags of templates or components.\n"
                "Split it into smaller pages."
            )
        kind = {"statement": "boundary", "tag": "tag"}.get(group or "", "placeholder")
        if _SILENT.match(written):
            kind = "point"
        elif group == "template":
            kind = kind_of(written, found.string)
        is_variable = group == "template" and re.match(r"\{\{(?![<%])", written)
        self._hidden.append(_Hidden(kind, written, not is_variable))
        return chr(_FIRST + len(self._hidden) - 1) + _FILLER * (len(written) - 1)

    def _find(self, mask: str) -> _Hidden:
        number = ord(mask[0]) - _FIRST
        is_ours = number < len(self._hidden) and len(self._hidden[number].written) == len(mask)
        return self._hidden[number] if is_ours else _Hidden("point", mask, False)

    def unmasked(self, text: str) -> str:
        return _MASK.sub(lambda mask: self._find(mask[0]).written, text)

    def revealed(self, tokens: list[Token]) -> Iterator[Token]:
        """The inline tokens, with one for each mask in their text."""
        for token in tokens:
            if token.type != "text":
                yield token
                continue
            for at, part in enumerate(_MASK.split(token.content)):
                if at % 2:
                    hidden = self._find(part)
                    yield Token(hidden.kind, "", 0, meta={"written": hidden.written})
                elif part:
                    yield Token("text", "", 0, content=part)
