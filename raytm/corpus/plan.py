"""What preparation depends on: its settings, and the fingerprinted stages that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import xxhash

from raytm.corpus.settings import Cleaning, Corpus, NamedFiles
from raytm.model.settings import SubwordSettings, TaggingSettings
from raytm.runtime.stages import Digests, Stage
from raytm.text.language import Language


@dataclass(frozen=True)
class DataSettings:
    source: Language
    target: Language
    seed: int
    corpora: Sequence[Corpus]
    valid: Sequence[NamedFiles]
    test: Sequence[NamedFiles]
    cleaning: Cleaning
    subwords: SubwordSettings
    tagging: TaggingSettings


@dataclass(frozen=True)
class DataStages:
    """The stages in order. Only `match` and `data` depend on the glossary."""

    read: dict[str, Stage]
    clean: dict[str, Stage]
    split: Stage
    vocabulary: Stage
    mine: Stage
    measure: Stage
    match: Stage
    data: Stage

    @classmethod
    def of(cls, settings: DataSettings, glossary: bytes, output: Path, digests: Digests) -> Self:
        def content(files: NamedFiles) -> object:
            # The suffixes say how a file is read; the rest of its path changes nothing.
            contents = [(path.suffixes[-2:], digests.of(path)) for path in files.files()]
            return files.name, files.path is None, files.columns, files.encoding, contents

        stages, corpora, tagging = output / "stages", settings.corpora, settings.tagging
        languages = settings.source.tag, settings.target.tag
        read = {c.name: Stage.of(stages / "read", languages, content(c)) for c in corpora}
        clean = {name: Stage.of(stages / "clean", read[name], settings.cleaning) for name in read}
        split = Stage.of(
            stages / "split",
            *clean.values(),
            settings.seed,
            [corpus.holdout for corpus in corpora],
            [[content(files) for files in sets] for sets in (settings.valid, settings.test)],
        )
        vocabulary = Stage.of(stages / "vocabulary", split, settings.subwords)
        mine = Stage.of(stages / "mine", split, tagging.mining)
        measure = Stage.of(stages / "measure", vocabulary, mine)
        match = Stage.of(stages / "match", split, xxhash.xxh3_128_hexdigest(glossary))
        choices = [(corpus.select, corpus.repeat) for corpus in corpora]
        data = Stage.of(output / "data", measure, match, choices, tagging.style, tagging.ceiling)
        return cls(read, clean, split, vocabulary, mine, measure, match, data)

    def named(self) -> dict[str, Stage]:
        named: dict[str, Stage] = {}
        for kind, stage in vars(self).items():
            if isinstance(stage, dict):
                named |= {f"{kind} {corpus}": part for corpus, part in stage.items()}
            else:
                named[kind] = stage
        return named
