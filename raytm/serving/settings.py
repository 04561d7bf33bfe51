"""What a server is told: by the command's options, or by a RayService's arguments."""

from pathlib import Path

from pydantic import ConfigDict, Field

from raytm.core.settings import Section
from raytm.engines.spec import EngineChain
from raytm.translation.modes import MAX_BEAM, Mode


class ServerSettings(Section):
    model_config = ConfigDict(validate_by_name=True)

    engines: list[EngineChain] = Field(min_length=1)
    source: str | None = Field(None, alias="from")
    target: str | None = Field(None, alias="to")
    glossary: list[str] = Field([])
    """Each is FILE, or en:fr=FILE for one language pair."""
    columns: tuple[int | str, int | str] | None = None
    encoding: str | None = None
    terms: Mode = "guarantee"
    beam: int = Field(5, ge=1, le=MAX_BEAM)
    state: Path
    key_file: Path | None = None
    allowed_hosts: list[str] = Field([])
    """The names, besides localhost, by which a server without keys may be reached."""
