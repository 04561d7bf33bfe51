"""Translation memories: TMX 1.1 to 1.4."""

from collections.abc import Iterator

from raytm.formats.elements import language_of, read_elements, text_of
from raytm.formats.rows import BilingualFile, Row
from raytm.languages.tags import closest_pair


def tmx_rows(file: BilingualFile) -> Iterator[Row]:
    languages: set[str] = set()
    found = False
    for number, unit in enumerate(read_elements(file, "tu"), 1):
        texts: dict[str, str] = {}
        for variant in unit.iterchildren("{*}tuv"):
            if (text := text_of(next(variant.iterchildren("{*}seg"), None))).strip():
                texts.setdefault(language_of(variant), text)
        languages.update(texts)
        source, target, far = closest_pair(tuple(texts), file.source, file.target)
        found = found or bool(source and target)
        yield Row(
            number, texts[source] if source else "", texts[target] if target else "", distance=far
        )
    if not found:
        raise file.lacks_pair(languages)
