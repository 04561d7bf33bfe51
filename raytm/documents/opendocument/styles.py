"""OpenDocument's styles: what each looks like, and the language and direction that they set."""

import re
from collections.abc import Iterable

from raytm.documents.job import Job, is_language
from raytm.documents.scripts import script_of
from raytm.documents.tags import with_attribute
from raytm.formats.elements import Element, name_of

# What an editor notes about a text, and no reader sees.
_UNSEEN = re.compile("(?:paragraph-)?rsid|(?:language|country|script|rfc-language-tag)(?:-.*)?")
_SLOTS = {"western": "fo:{}", "asian": "style:{}-asian", "complex": "style:{}-complex"}
_OPPOSITES = {"start": "end", "end": "start", "left": "right", "right": "left"}
_ALIGNMENT = re.compile(
    r'(<style:paragraph-properties\b[^<>]*fo:text-align=")(start|end|left|right)'
)
_UNALIGNED_DEFAULT = re.compile(
    r'<style:default-style style:family="(?:paragraph|graphic)">'
    r"(?:(?!</style:default-style>).)*?<style:paragraph-properties\b(?![^<>]*fo:text-align=)",
    re.DOTALL,
)
_MOST_PARENTS = 20


def attribute(element: Element, name: str) -> str:
    """By its local name. Of two, that of an extension comes second."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


class Styles:
    def __init__(self, roots: Iterable[Element]) -> None:
        """The styles of a later root hide those of an earlier one."""
        self._styles = {
            (attribute(style, "family"), attribute(style, "name")): style
            for root in roots
            for style in root.iterfind("{*}*/{*}style")
        }

    def look(self, family: str, name: str) -> str:
        """The same for two automatic styles that differ only in their names or in unseen notes."""
        style = self._styles.get((family, name))
        if style is None or name_of(next(style.iterancestors())) != "automatic-styles":
            return name
        own = sorted(each for each in _properties(style).items() if not _UNSEEN.fullmatch(each[0]))
        return attribute(style, "parent-style-name") + "".join(f" {k}={v}" for k, v in own)

    def properties(self, family: str, name: str) -> dict[str, str]:
        """With those that it inherits."""
        found = dict[str, str]()
        for _ in range(_MOST_PARENTS):
            if (style := self._styles.get((family, name))) is None:
                break
            found, name = _properties(style) | found, attribute(style, "parent-style-name")
        return found


def _properties(style: Element) -> dict[str, str]:
    return {k.rpartition("}")[2]: v for child in style.iterfind("{*}*") for k, v in child.items()}


def in_target_language(part: str, job: Job) -> str:
    source, target = script_of(job.source), script_of(job.target)
    part = re.sub(r"<style:text-properties\b[^<>]*>", lambda tag: _in_new_slot(tag[0], job), part)
    if source.is_right_to_left == target.is_right_to_left:
        return part
    old, new = ("lr", "rl") if target.is_right_to_left else ("rl", "lr")
    part = re.sub(rf'(?<=style:writing-mode="){old}(?:-tb)?(?=")', f"{new}-tb", part)
    # LibreOffice takes the start for the left, whatever the direction.
    part = _ALIGNMENT.sub(lambda found: found[1] + _OPPOSITES[found[2]], part)
    if target.is_right_to_left:
        part = _UNALIGNED_DEFAULT.sub(r'\g<0> fo:text-align="end"', part)
    return re.sub(
        r"<style:(?:page-layout|paragraph|table)-properties\b(?![^<>]*style:writing-mode=)[^<>]*>",
        lambda tag: with_attribute(tag[0], "style:writing-mode", f"{new}-tb"),
        part,
    )


def _in_new_slot(tag: str, job: Job) -> str:
    slots, script = dict(re.findall(r'([\w:-]+)="([^"]*)"', tag)), script_of(job.target)
    ours, theirs = _SLOTS[script_of(job.source).slot], _SLOTS[script.slot]
    # Each script has its own weight, style and size.
    for name in "font-weight", "font-style", "font-size":
        if ours.format(name) in slots and theirs.format(name) not in slots:
            tag = with_attribute(tag, theirs.format(name), slots[ours.format(name)])
    language = slots.get(ours.format("language"))
    if not (is_language(language, job.source) if language else theirs.format("language") in slots):
        return tag
    tag = with_attribute(tag, theirs.format("language"), script.language)
    return with_attribute(tag, theirs.format("country"), script.region or "none")
