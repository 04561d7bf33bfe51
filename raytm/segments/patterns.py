"""What codes look like in a line of text. Each named group of `CODE` is one kind."""

import re

import regex

# Repeats are possessive and stop where another attempt could start, which keeps the scan linear.
_NAME = r"[A-Za-z_][A-Za-z0-9_.:-]*+"
# Attributes need values, or "a<b and c>d" would hold a tag.
_ATTRIBUTE = rf"""(?:
    {_NAME} \s*+=\s*+ (?: "[^"<]*+" | '[^'<]*+' | [^\s"'<>]++ )
    | checked | controls | disabled | download | hidden | readonly | required | selected
)"""
# A conversion that runs on into a word is prose ("%fat"), but for "%dx%d" and "%dpx".
_CONVERSION = r"""
    [-+\#0',]{0,3} (?:[0-9]{1,3}|\*)? (?:\.(?:[0-9]{1,3}|\*))? (?:hh?|ll?|[qzjt])? [sdiufgexXcr@]
    (?: (?!\p{Latin}) | (?=x%|p[xt]\b) | (?<=@|l[du]|[0-9]f|\$[ds]) | (?<=d)(?=(?:ms|[kKMG]i?B)\b) )
"""
_FIELD = r"[A-Za-z0-9_][A-Za-z0-9_.\[\]-]*+"
_FORMAT = r"(?:![rsa])? (?::[^\s{}]*+)?"
_URL_STOP = r"""[.,;:!?'*]"""
_URL_PART = r"""(?:
    [^\s.,;:!?'*<>"()\[\]«»‘’“”…—\p{Han}\u3000-\u303f\uff00-\uffef]
    | \([^\s()<>]*+\) | \[[^\s\[\]<>]*+\]
)"""
_MAILBOX = r"[\p{Latin}0-9_.+-]"
_DOMAIN = r"[\p{Latin}0-9-]++"
_ATTRIBUTES = rf"(?:\s++{_ATTRIBUTE})*+ \s*+"
_FILE = r"[A-Za-z0-9_@+-]++"
_DOTTED = rf"\.?{_FILE} (?:\.{_FILE})*+"
_EXTENSION = r"\.[a-z][a-z0-9]{0,4}+ (?![\w-])"
_PICTURE = (
    r"(?: \p{Emoji_Presentation} | \p{Extended_Pictographic} (?=[\ufe0f\p{Emoji_Modifier}]) )"
)
# Apple's Markdown asks for agreement as ^[2 item](inflect: true).
_LINK_TARGET = r"""\]\( (?: inflect:\ true | [^\s()]++ | \([^\s()]*+\) )++ (?:\s++"[^"]*+")? \)"""

_FILE_TYPES = """(?:
    apk|bat|bin|bmp|cfg|conf|cpp|css|csv|dat|db|deb|dll|dmg|docx?|epub|exe|gif|go|gz|html?|ico
    |ini|iso|jar|java|jpe?g|js|json|jsx|lock|log|md|mov|mp[34]|msi|od[pst]|pdf|pem|php|png|pot?
    |pptx?|py|rar|rb|rpm|rs|rtf|sh|sql|svg|tar|tex|tiff?|tmp|toml|tsv|tsx?|txt|wav|webp|xlf|xlsx?
    |xml|ya?ml|zip
)"""
# Markdown reads any other word between double underscores as bold.
_SPECIAL_NAMES = """(?:
    a?enter|a?exit|all|author|bool|builtins|call|class|contains|del|dict|dir|dirname|doc|eq|file
    |future|[gs]et(?:attr|item|state)?|hash|import|init|iter|len|main|module|name|new|next|package
    |path|proto|pycache|repr|slots|str|tests|version
)"""
# Languages have their own forms of these: VIH-1, SRAS-COV-2, CIM-10-MC.
_TRANSLATED_ACRONYM = r"(?:COVID|DSM|HBV|HCV|HIV|HPV|ICD|MERS|SARS)-"
_SUFFIX_WORD = r"(?:[A-Z]{3,}(?:ED|ING|IVE|IFIC|ENT)|FREE|LIKE|OLD|ONLY)"
IDENTIFIER = rf"""
    (?<![\p{{Latin}}0-9_]) (?:
        # A spreadsheet's functions, such as TRUE(), have names in each language.
        (?![A-Z.]++\() (?: [A-Za-z_][A-Za-z0-9_]*+\. ){{0,8}} [A-Za-z_][A-Za-z0-9_]*+ \(\)
        | (?<![-.]) (?: [A-Za-z0-9_]++ [-.] ){{1,12}} (?<=\.) {_FILE_TYPES}
        | __{_SPECIAL_NAMES}__
        | (?i: [0-9a-f]{{8}} (?:-[0-9a-f]{{4}}){{3}} -[0-9a-f]{{12}} )
        # One word with a capital has an accelerator, as Pre_view does.
        | (?!\p{{Lu}}\p{{Ll}}*+_\p{{Ll}}++\b) (?<![A-Za-z0-9]\.)
          (?: [A-Za-z][A-Za-z0-9]*+\. ){{0,8}} [A-Za-z][A-Za-z0-9]*+ (?:_++[A-Za-z0-9]++)++
        # Laravel's fields. French puts a space after a colon too.
        | (?<![^\s(\["'“«‘’>|]) : [A-Za-z][A-Za-z0-9_]*+ (?<=\w\w|n) (?!:)
        # iPhone, mRNA and mmHg are words.
        | [a-z]{{2,}}+
          (?: [A-Z][a-z]{{2}} | (?<=[a-z]{{3}}) [A-HJ-Z](?![A-Z]|[a-z]\b) | I[dD]\b | URL )
          [A-Za-z0-9]*+
        | (?<!-) (?!{_TRANSLATED_ACRONYM}) (?=[A-Z-]{{1,40}}+[0-9])
          [A-Z][A-Z0-9]*+ (?: -(?!{_SUFFIX_WORD}\b) [A-Z0-9]++ ){{2,}}+ (?!-\w)
    ) (?![\p{{Latin}}0-9])
"""
"""A call, a file's name, snake_case, camelCase, :name, a UUID, or a code such as AB-12-RED."""

CODE = regex.compile(
    rf"""
    (?P<positional> %(?!\#@\w++@){_CONVERSION} | \{{{_FORMAT}\}} )
    | (?P<named>
        <(?P<verbatim>code|kbd|samp|var|tt){_ATTRIBUTES}> [^<]{{1,2000}}+ </(?P=verbatim)>
        | (?<!`) (?P<ticks>`{{1,2}}+) [^`]{{1,2000}}+ (?P=ticks) (?!`)
        # A formula or a unit. As plain text, 10<sup>6</sup> would read as 106.
        | (?<!\w) (?: [0-9]{{1,9}}+ | [cdkmµ]m | \p{{L}} | \p{{L}}{{2,3}}(?=<sub|<sup>\d?[-+−]) )
          (?: <su[bp]> (?!(?:st|nd|rd|th|er?|re)<) [-+−\w]{{1,5}}+ </su[bp]> \w*+ )++
        | % (?:[0-9]{{1,2}}\$)? \#@\w++@ | %arg\b  # Apple's plurals
        | % (?: [0-9]{{1,2}}\$ | \({_FIELD}\) | <{_FIELD}> )
          (?: {_CONVERSION} | [SbGEo]\b | t[A-Za-z] )
        | %L?n(?!\p{{Ll}}) | %L[1-9] | &&  # Qt's
        | %[a-z][a-z_]{{2,}}+% (?![%a-z])  # Symfony's
        | \{{ [0-9]{{1,2}}+ (?: ,\ ?-?[0-9]++ (?::[^{{}}]*+)? | :[^{{}}]*+ ) \}}  # Those of .NET
        | %[1-9](?![.,]?[0-9]) | %%\w++%% | %%(?=[A-Za-z(])
        | %[A-Z_]{{2,}}+[0-9%] | %[A-Z_]{{5,}}+  # A shorter name may be a unit, such as %TBSA.
        | %(?:DATE|FILE|NAME|PATH|SIZE|TIME|TYPE|URL|USER)(?![A-Za-z])
        | \{{\{{ [^{{}}]{{1,200}}+ \}}\}} | [$%]?\{{{_FIELD}{_FORMAT}\}}
        | \$t?\({_FIELD}(?:,[^()]*+)?\)
        | \{{ \s*+{_FIELD}\s*+,\s*+ (?:number|date|time|spellout|ordinal|duration) [^{{}}]*+ \}}
        | \{{%-?\s*+ (?!end|el[si]|(?:if|for|unless|case|when|block|with)\b) [^%]{{1,500}}+ %\}}
        | (?<![\p{{Latin}}0-9$]) \$ [A-Za-z_][A-Za-z0-9_]*+ \$?
        | \[ (?=[A-Z]*+[0-9_]) (?=[0-9_]*+[A-Z]) [A-Z0-9_]++ \] (?!\()
        | (?<!\p{{Latin}}) (?i:(?:https?|ftp)://|www\.) (?:{_URL_STOP}*+{_URL_PART})++
        | (?<!{_MAILBOX}) {_MAILBOX}++ @ {_DOMAIN} (?:\.{_DOMAIN})++
        # Paths. After a quantity, /kg/day is a unit.
        | (?<![^\s(\["'“«=]) (?:
            (?: ~ | \.\.? ) (?:/{_DOTTED})++ /?
            | (?<![0-9]\s?\w{{0,5}}\s) (?: (?:/{_DOTTED}){{2,}}+ /? | /{_FILE}{_EXTENSION} )
            | (?: [A-Za-z_][\w-]*+/ )++ {_FILE} {_EXTENSION}
            | (?: [A-Za-z]: | \\ ) (?:\\{_DOTTED})++ \\?
        )
    )
    | (?P<identifier> {IDENTIFIER} )
    | (?P<message> \{{ \s*+(?P<argument>{_FIELD})\s*+,\s*+ (?:plural|select(?:ordinal)?) \s*+, )
    | (?P<footnote> (?<=\S) <sup> [0-9,*†–-]{{1,12}}+ </sup> | <!--[^<>]*+> )
    | (?P<tag> <(?P<closes>/)? (?P<name>{_NAME}|[0-9]{{1,2}}+) {_ATTRIBUTES} (?P<empty>/)?> )
    | (?P<statement> \{{% [^%]{{1,500}}+ %\}} | \t | \\t )
    | (?P<line_break> (?:\\r)?\\n | \r?\n )
    | (?P<entity> &(?: \#[0-9]{{1,7}}+ | \#[xX][0-9A-Fa-f]{{1,6}}+ | (?P<label>[A-Za-z0-9]++) ); )
    | (?P<escape> \\["'\\] | %% | \xad )
    | (?P<emoji> (?: (?={_PICTURE}) \X )++ )
    | (?P<link_start> [!^]?\[ (?= [^\[\]]{{1,500}}+ {_LINK_TARGET} ) )
    | (?P<link_end> {_LINK_TARGET} )
    | (?P<emphasis> \*++ | _++ | ~~ )
    | [0-9] (?: %(?!%) | \s%(?=d['’]|e\b) )  # A percentage, consumed so that % starts nothing.
    """,
    regex.VERBOSE,
)

SIGN = re.compile(
    r"[%{<`$\[\]&*_~@/\\\t\n\xa9\xad\xae\u203c-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001ffff.]"
    r"(?:(?<!\.)|(?<=[wW]{3}\.)|(?=[a-z]))"
    r"|(?<!\w):(?=[A-Za-z])|\(\)|(?<=[a-z]{2})[A-Z]|(?<=[A-Za-f0-9])-(?=[A-Z0-9]+-|[0-9a-f]{4}-)"
)
"""Every code has one of these, so `CODE`, which is slow, need only be tried at each and before."""

ACCELERATOR = regex.compile(
    r"""
    (?<![^\s(]) [&_~] (?=\p{L}\p{L}*+(?![\w=;&~]))
    # R&D, b&w and file_name have none.
    | (?<=\b\p{L}{1,20}) & (?=\p{Ll}++(?![\w=;&])) (?<!\b\p{L}&(?=\p{L}\b))
    | (?<=(?<![\w.])\p{Lu}\p{Ll}{0,20}) [_~] (?=\p{Ll}++(?![\w.]\w))
    """,
    regex.VERBOSE,
)
BLOCK_TAGS = regex.compile(
    "(?i)p|div|h[1-6]|[uod]l|li|d[td]|t[rdh]|table|t(head|body|foot)|blockquote|section|hr|title"
)
