"""Qt Linguist's .ts files: their messages, the units of each one, and those units as rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from raytm.core.errors import InputError
from raytm.formats.compression import open_bytes
from raytm.formats.elements import Element, parse_xml
from raytm.formats.encodings import decode
from raytm.formats.limits import limit_in
from raytm.formats.po import PluralForms, plural_forms
from raytm.formats.rows import BilingualFile, Row
from raytm.languages.tags import same_language, subtags_of
from raytm.segments.segment import Segment
from raytm.segments.units import State, Unit

_TENS = "(n%100<10 || n%100>=20)"
# Qt has rules of its own, which are older than CLDR's. Any other language has those of English.
_RULES = {
    "bi bo dz fa fj gn hu id ja jv ko ms my na om su th tr tt vi yo za zh": "1; plural=0",
    "br fil fr hy pt_BR ti wa": "2; plural=n>1",
    "is": "2; plural=n%10!=1 || n%100==11",
    "be bs hr ru sr uk": (
        f"3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && {_TENS} ? 1 : 2"
    ),
    "cs sk": "3; plural=n==1 ? 0 : n>=2 && n<=4 ? 1 : 2",
    "dv ga gv ik iu mi sa se sm": "3; plural=n==1 ? 0 : n==2 ? 1 : 2",
    "lt": f"3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && {_TENS} ? 1 : 2",
    "lv": "3; plural=n%10==1 && n%100!=11 ? 0 : n!=0 ? 1 : 2",
    "mk": "3; plural=n%10==1 ? 0 : n%10==2 ? 1 : 2",
    "pl": f"3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && {_TENS} ? 1 : 2",
    "ro": "3; plural=n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2",
    "gd": "4; plural=n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3",
    "mt": "4; plural=n==1 ? 0 : n==0 || (n%100>=1 && n%100<=10) ? 1 : n%100>10 && n%100<20 ? 2 : 3",
    "sl": "4; plural=n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3",
    "cy": "5; plural=n==0 ? 0 : n==1 ? 1 : n>=2 && n<=5 ? 2 : n==6 ? 3 : 4",
    "ar": "6; plural=n<3 ? n : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5",
}
_EITHER_NUMBER = re.compile(r"(?<=[a-z])\((e?s)\)")
_COUNT = re.compile(r"%L?n")


def numerus_forms(language: str) -> PluralForms:
    code, *rest = subtags_of(language)
    # Portuguese of no region is Brazil's.
    code = "pt_BR" if code == "pt" and rest in ([], ["br"]) else code
    rule = next((r for codes, r in _RULES.items() if code in codes.split()), "2; plural=n!=1")
    return plural_forms(f"nplurals={rule}") or []


class QtMessage(NamedTuple):
    element: Element
    name: str
    """Its id, or else its context, its source and what tells it from another with that source."""
    context: str
    source: str
    translations: list[str]

    @property
    def is_plural(self) -> bool:
        return self.element.get("numerus") == "yes"

    @property
    def state(self) -> State:
        translation = self.element.find("translation")
        kind = None if translation is None else translation.get("type")
        if kind in ("obsolete", "vanished") or not self.source:
            return "locked"
        if not any(self.translations):
            return "untranslated"
        return "draft" if kind == "unfinished" else "reviewed"

    def units(self, forms: PluralForms) -> list[tuple[Unit, tuple[int, ...]]]:
        """One unit, or else one for each plural form, with the numbers for which it is shown."""
        written = (self.element.findtext(tag) for tag in ("comment", "extracomment"))
        notes, units = tuple(" ".join(each.split()) for each in written if each), []
        for at, numbers in enumerate(forms if self.is_plural else [()]):
            id, source = f"{self.name}[{at}]" if self.is_plural else self.name, self.source
            if self.is_plural:
                source = _EITHER_NUMBER.sub("" if 1 in numbers and forms[1:] else r"\1", source)
            text = self.translations[at] if at < len(self.translations) else ""
            target, limit = Segment(text) if text else None, limit_in(" ".join(notes))
            unit = Unit(id, Segment(source), target, self.context, self.state, notes, limit)
            units.append((unit, numbers))
        return units


def messages_of(root: Element, name: object) -> Iterator[QtMessage]:
    if root.tag != "TS":
        raise InputError(f"{name} has no <TS>.\nName its format with --format.")
    for element in root.iter("message"):
        holder = element.getparent()
        parts = holder.findtext("name") if holder is not None else "", element.findtext("comment")
        context, source = "|".join(filter(None, parts)), _text(element.find("source"))
        translation = element.find("translation")
        forms = [] if translation is None else translation.findall("numerusform") or [translation]
        key = element.get("id") or f"{context}|{source}".removeprefix("|")
        yield QtMessage(element, key, context, source, [*map(_text, forms)])


def _text(element: Element | None) -> str:
    """Of several variants in length, the first is the whole text."""
    if element is None:
        return ""
    if (variant := element.find("lengthvariant")) is not None:
        return _text(variant)
    text = (element.text or "") + "".join(_byte(each) + (each.tail or "") for each in element)
    return text if text.strip() or element.tag == "source" else ""


def _byte(element: Element) -> str:
    """Qt writes a control character as an element."""
    found = re.fullmatch(r"x([0-9a-fA-F]{1,2})|(\d{1,2})", element.get("value") or "")
    return chr(int(found[1], 16) if found[1] else int(found[2])) if found else ""


def qt_rows(file: BilingualFile) -> Iterator[Row]:
    """A row for each message, or for each of its forms if the file is wanted `whole`."""
    with open_bytes(file.path) as stream:
        root = parse_xml(decode(stream.read(), file.path, file.encoding)[0], file.path)
    messages, unreviewed = [*messages_of(root, file.path)], 0
    locales = root.get("sourcelanguage", ""), root.get("language", "")
    is_translated = any(message.state in ("draft", "reviewed") for message in messages)
    if is_translated and locales[1] and not same_language(locales[1], file.target):
        raise file.lacks_pair(filter(None, locales))
    forms = numerus_forms(locales[1] if is_translated and locales[1] else file.target)
    for number, message in enumerate(messages, 1):
        is_left_out = message.state == "draft" and not file.drafts
        unreviewed += is_left_out
        units = [] if message.state == "locked" else message.units(forms)
        for unit, numbers in units if file.whole else units[-1:]:
            source, target = unit.source.text, unit.target.text if unit.target else ""
            # The form of one number may spell it.
            spelt = [_COUNT.sub(str(numbers[-1]), source)] if 0 < len(numbers) <= 2 else []
            yield Row(number, source, "" if is_left_out else target)._replace(
                other_sources=tuple(spelt),
                context=unit.context,
                id=unit.id,
                numbers=numbers,
                limit=unit.limit,
                locales=locales,
            )
    file.warn_of_unreviewed(unreviewed, "Mark each one that is right as finished")
