"""What a server is told: by the command's options, or by a RayService's arguments."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from raytm.core.settings import Section, listed
from raytm.engines.spec import EngineChain
from raytm.formats.bilingual import FileOptions
from raytm.glossary.files import GlossaryFile
from raytm.glossary.glossary import Glossary
from raytm.memory import NEAR
from raytm.translation.modes import MAX_BEAM, Mode

_FOR_PAIR = re.compile(r"([a-zA-Z]{2,3}(?:-\w+)*):([a-zA-Z]{2,3}(?:-\w+)*)=(.+)")


def split_pair(text: str) -> tuple[tuple[str, str] | None, str]:
    """The language pair of en:fr=FILE, if the text names one, and the rest."""
    named = _FOR_PAIR.fullmatch(text)
    return ((named[1], named[2]), named[3]) if named else (None, text)


class PairFile(FileOptions):
    """A memory or a glossary, written as FILE, or as en:fr=FILE for one language pair."""

    pair: tuple[str, str] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_bare_path(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        pair, path = split_pair(value)
        return {"path": path, "pair": pair}


class PairGlossary(PairFile, GlossaryFile):
    pass


class ServerSettings(Section):
    model_config = ConfigDict(validate_by_name=True)

    engines: list[EngineChain] = Field(min_length=1)
    source: str | None = Field(None, alias="from")
    target: str | None = Field(None, alias="to")
    glossary: list[PairGlossary] = Field([])
    domain: Annotated[list[str], BeforeValidator(listed)] = Field([])
    memory: list[PairFile] = Field([])
    near: int = Field(NEAR, ge=NEAR, le=100)
    columns: tuple[int | str, int | str] | None = None
    encoding: str | None = None
    terms: Mode = "guarantee"
    beam: int | None = Field(None, ge=1, le=MAX_BEAM)
    state: Path
    is_temporary: bool = False
    """Whether the state goes when the server ends."""
    key_file: Path | None = None
    allowed_hosts: list[str] = Field([])
    """The names, besides localhost, by which a server without keys may be reached."""

    def read_glossary(self, files: list[PairGlossary], source: str, target: str) -> Glossary:
        return Glossary.load(files, source, target, columns=self.columns, encoding=self.encoding)
