"""Telling what a program reads from what a person does, among strings and among files."""

import re
from pathlib import Path

from raytm.documents.catalogues.names import is_locale
from raytm.formats.compression import open_bytes

_REPEATED = "|".join(f"{letter}{{2,}}+" for letter in "yYMLdDEcHhmsSXzZt")
_DATE_PATTERN = re.compile(
    rf"""(?=.*(?:yy|YY|MM|HH|:mm|EEE)) (?:
        (?: (?:{_REPEATED}|T(?=H))++ (?![^\W\d_]) | (?:Do|[yYMdDEHhmsaAzZXx])\b
          | '[^']*' | \[[^\[\]]*\] ) [ ,./:()-]*+
    )++""",
    re.VERBOSE,
)
_STRFTIME = re.compile(r"%[-_^0]?[YBbHMmAayI](?![A-Za-z])")
_PERCENT_FIELD = re.compile(r"%[-_^0]?[A-Za-z](?![A-Za-z])")
_SETTING_KEYS = re.compile(
    r"""(?:.*[a-z](?=[A-Z])|.*[_-])?
    (?i: type|kind|id|uuid|icon|colou?r|variant|align|class(?:name)?|url|uri|href|src|slug|locale )
    | size|role|format|method|(?:round_)?mode|path|lang|version|target|position|layout|component
    | style|theme|order|dir|direction|encoding|charset|route|[$@]\w+""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"[#./_@]*[a-z0-9][A-Za-z0-9_./#:+-]*+(?<![.:])|GET|POST|PUT|PATCH|DELETE")
_FIRST_KEY = re.compile(r"""^["']?(\w[\w-]*)["']?:""", re.MULTILINE)
_TOOL_FILES = re.compile(
    r"""(?: package(?:-lock)? | npm-shrinkwrap | composer | bower | [tj]sconfig(?:\..+)? | deno
          | angular | nx | lerna | turbo | project | vercel | renovate | firebase | biome | Contents
          | manifest | appsettings(?:\..+)? | launchSettings | google-services | _category_
          | .+\.(?:schema|config) ) \.json
    | (?: robots | (?:.+[-_])?requirements(?:[-_].+)? | constraints | CMakeLists | (?:app-)?ads
        | security | runtime ) \.txt
    | (?: gradle(?:-wrapper)? | maven-wrapper | local | build | project | sonar-project | pom
        | application(?:-.+)? | bootstrap | config | log4j2? | logging | hibernate | jdbc | db
        | database | keystore | version ) \.properties
    """,
    re.VERBOSE,
)


def is_date_pattern(text: str) -> bool:
    """As `MMMM d, yyyy` and `%b %d` are. A model would translate their letters."""
    if "%" in text:
        return bool(_STRFTIME.search(text)) and (
            len(_PERCENT_FIELD.findall(text)) > 1 or len(text) < 4
        )
    return len(text) < 60 and _DATE_PATTERN.fullmatch(text) is not None


def is_setting(key: str, value: str) -> bool:
    """As `"type": "button"` is. `"color": "colour"` is a label, which spells its own key."""
    if " " in value or not (_TOKEN.fullmatch(value) and _SETTING_KEYS.fullmatch(key)):
        return False
    return value[:3].lower() not in key.lower()


def is_for_a_tool(path: Path) -> bool:
    """Whether a file has the name of one that a build or a server reads."""
    is_list = path.parent.name == "requirements" and path.suffix == ".txt"
    return is_list or _TOOL_FILES.fullmatch(path.name) is not None


def names_a_locale(path: Path) -> bool:
    """Whether a YAML file does, by its name, its folder or its first key. Few others hold text."""
    with open_bytes(path) as file:
        key = _FIRST_KEY.search(file.read(65_536).replace(b"\0", b"").decode("ascii", "ignore"))
    names = path.stem.rpartition(".")[2], path.parent.name, key[1] if key else ""
    return any(map(is_locale, names))
