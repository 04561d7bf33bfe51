"""Finding a Hugging Face model, and reading what it is without loading it."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from raytm.core.errors import InputError
from raytm.core.records import read_note
from raytm.core.stages import fingerprint_of
from raytm.core.storage import read_json, write_json
from raytm.languages.language import Language
from raytm.languages.tags import includes, one_language, same_language
from raytm.model import language_tokens
from raytm.model.cache import user_cache
from raytm.model.description import Description
from raytm.model.spec import ModelSpec
from raytm.nn.shape import Shape

FAMILIES = {
    "t5": "T5 or MADLAD-400",
    "mt5": "mT5",
    "marian": "Marian (OPUS-MT)",
    "m2m_100": "M2M-100 or NLLB",
    "mbart": "mBART-50",
}
_TRUSTED_SECONDS = 3600
"""How long it takes, at most, to notice a new commit on a model's branch."""


@contextmanager
def loading(name: object, folder: str = "hf:./FOLDER") -> Iterator[None]:
    """Turn whatever Hugging Face's libraries raise into a message."""
    # Loading a .bin file would otherwise ask the hub to open a pull request that converts it.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "true"
    try:
        yield
    except InputError:
        raise
    except UnpicklingError:
        raise InputError(
            f"{name} is refused: its weights are damaged, or ask to run code.\n"
            "Use a copy whose weights are safetensors."
        ) from None
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            f"{name} cannot be loaded: {cause}.\nCheck the name, the network and, for a gated "
            f"model, HF_TOKEN. Or download it elsewhere, and give its folder as {folder}."
        ) from None


def local_folder(spec: ModelSpec) -> Path | None:
    return Path(spec.hf).absolute() if spec.hf and spec.hf[0] in "./" else None


def fetch(spec: ModelSpec, name: str) -> Path:
    if folder := local_folder(spec):
        return folder / name
    # The hub's client takes longer to import and to ask than a sentence takes to translate.
    note = user_cache() / "hub" / fingerprint_of(spec.hf, spec.revision, name)
    asked, path = read_note(tuple[float, Path], note) or (0, None)
    if path and path.exists() and 0 <= time.time() - asked < _TRUSTED_SECONDS:
        return path
    from huggingface_hub import hf_hub_download

    path = Path(hf_hub_download(str(spec.hf), name, revision=spec.revision))
    with suppress(OSError):
        write_json(note, (time.time(), str(path)))
    return path


def find(spec: ModelSpec, name: str) -> Path | None:
    """A file that a model may not have."""
    from huggingface_hub.errors import EntryNotFoundError

    with suppress(EntryNotFoundError):
        if (path := fetch(spec, name)).is_file():
            return path
    return None


def find_weights(spec: ModelSpec, name: str) -> list[Path]:
    """The file of this name, or else its shards."""
    if whole := find(spec, name):
        return [whole]
    index = find(spec, f"{name}.index.json")
    shards = sorted({*read_json(index)["weight_map"].values()}) if index else []
    return [fetch(spec, Path(shard).name) for shard in shards]


def _read(spec: ModelSpec, name: str) -> dict[str, Any]:
    with loading(spec):
        settings = read_json(fetch(spec, name))
        if "auto_map" in settings:
            raise InputError(
                f"{spec} is refused: its {name} asks to run code that comes with the model.\n"
                f"Use a plain model of one of these kinds: {', '.join(FAMILIES.values())}."
            )
    return settings


def find_commit(spec: ModelSpec) -> str | None:
    with loading(spec):
        return None if local_folder(spec) else fetch(spec, "config.json").parent.name


def read_config(spec: ModelSpec) -> dict[str, Any]:
    config = _read(spec, "config.json")
    if config.get("model_type") not in FAMILIES:
        raise InputError(
            f"{spec} is a {config.get('model_type')} model, which raytm cannot translate with.\n"
            f"Use one of these kinds: {', '.join(FAMILIES.values())}."
        )
    return config


def read_tokenizer_config(spec: ModelSpec) -> dict[str, Any]:
    with loading(spec):
        return _read(spec, "tokenizer_config.json") if find(spec, "tokenizer_config.json") else {}


def read_tokens(spec: ModelSpec) -> set[str]:
    """A Marian or T5 model's language tokens, found without the seconds that a tokenizer takes."""
    network = read_config(spec)["model_type"]
    if network == "marian":
        with loading(spec):
            return _tokens_in(fetch(spec, "vocab.json"), network)
    for name in ("spiece.model", "tokenizer.json") if network == "t5" else ():
        # A model may have either file.
        with suppress(InputError), loading(spec):
            return _tokens_in(fetch(spec, name), network)
    return set()


def _tokens_in(path: Path, network: str) -> set[str]:
    found = re.findall(language_tokens.PATTERNS[network].encode(), path.read_bytes())
    return {each.decode() for each in found}


def _declared_languages(spec: ModelSpec) -> list[str]:
    network = read_config(spec)["model_type"]
    if network == "marian":
        settings = _read(spec, "tokenizer_config.json")
        return [str(settings.get(key) or "") for key in ("source_lang", "target_lang")]
    # Two of mBART-50's models have English on one side, which only their names say.
    name = str(spec.hf) if network == "mbart" else ""
    return ["en" * (part in name) for part in ("50-one-to-many", "50-many-to-one")]


def read_languages(
    spec: ModelSpec, source: str | None, target: str | None
) -> tuple[str | None, str | None]:
    """A model's own languages, unless they are a group such as ROMANCE.

    A wanted tag takes the place of the language that includes it. But tags enter fingerprints,
    so a declared `fr` stays `fr` where fr-CA would change nothing.
    """
    codes = _declared_languages(spec)
    reads, writes = (one_language(code) if code else None for code in codes)
    is_member = reads and source and includes(reads, source)
    if is_member and not (reads == codes[0] and same_language(codes[0], source or "")):
        reads = source
    if writes and target and target != writes and includes(writes, target):
        # Only a token makes a model write one variety, or one member of a macrolanguage.
        is_same = same_language(writes, target)
        is_variety = not is_same or Language.of(target).code != Language.of(target).tag
        if (is_same and writes != codes[1]) or (is_variety and read_tokens(spec)):
            writes = target
    return reads, writes


def pinned_prefix(spec: ModelSpec) -> str | None:
    """The prefix, or the token that the target alone does not name: >>cmn_Hans<< for `zh`."""
    if spec.prefix is None and spec.target and read_config(spec)["model_type"] == "marian":
        tokens = read_tokens(spec)
        token = tokens and language_tokens.find_token(spec.target, tokens, spec)
        if token and language_tokens.is_one_of_several(token, tokens):
            return token
    return spec.prefix


def find_prompt(spec: ModelSpec) -> str:
    """The text before each sentence."""
    config = read_config(spec)
    if spec.prefix is not None or "t5" not in config["model_type"]:
        return spec.prefix or ""
    task = "translation_{}_to_{}".format(*(Language.of(tag).code for tag in _languages(spec)))
    if prompt := (config.get("task_specific_params") or {}).get(task, {}).get("prefix"):
        return prompt
    if tokens := read_tokens(spec):
        return language_tokens.find_token(_languages(spec)[1], tokens, spec)
    raise InputError(
        f"{spec} names no prompt for {spec.source} to {spec.target}.\n"
        'Give one with --prefix or `prefix`, such as "translate English to French: ".'
    )


def _languages(spec: ModelSpec) -> tuple[str, str]:
    if not (spec.source and spec.target):
        raise InputError(
            f"{spec} does not say which languages to translate.\n"
            "Give --from and --to or, beside `hf` in a recipe, `from` and `to`."
        )
    return spec.source, spec.target


def describe(spec: ModelSpec) -> Description:
    config, (source, target) = read_config(spec), _languages(spec)
    find_prompt(spec)

    def number(*keys: str) -> int:
        return next(config[key] for key in keys if config.get(key))

    with loading(spec):
        shape = Shape(
            encoder_layers=number("encoder_layers", "num_layers"),
            decoder_layers=number("decoder_layers", "num_decoder_layers", "num_layers"),
            width=number("d_model"),
            feed_forward=number("encoder_ffn_dim", "d_ff"),
            heads=number("encoder_attention_heads", "num_heads"),
            tie_embeddings=True,
        )
    return Description(
        source=source,
        target=target,
        network=config["model_type"],
        shape=shape,
        tokeniser="borrowed",
        tag_style="none",
        choose="first",
    )
