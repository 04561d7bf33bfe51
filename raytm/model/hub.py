"""Finding a Hugging Face model, and reading what it is without loading it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from raytm.model.folder import Description
from raytm.model.origin import Origin
from raytm.model.settings import Shape
from raytm.runtime.errors import InputError
from raytm.runtime.storage import read_json
from raytm.text.language import Language

FAMILIES = {"t5": "T5", "mt5": "mT5", "marian": "Marian (OPUS-MT)", "m2m_100": "M2M-100 or NLLB"}


def require_transformers(extra: str = "hf") -> None:
    if not find_spec("transformers"):
        raise InputError(
            "a Hugging Face model needs transformers, which is not installed.\n"
            f"Run: pip install 'raytm[{extra}]'"
        )


@contextmanager
def loading(name: object, extra: str = "hf", folder: str = "hf:./FOLDER") -> Iterator[None]:
    """Turn whatever Hugging Face's libraries raise into a message."""
    require_transformers(extra)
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


def local_folder(origin: Origin) -> Path | None:
    return Path(origin.hf).absolute() if origin.hf and origin.hf[0] in "./" else None


def fetch(origin: Origin, name: str) -> Path:
    if folder := local_folder(origin):
        return folder / name
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(str(origin.hf), name, revision=origin.revision))


def _read(origin: Origin, name: str) -> dict[str, Any]:
    with loading(origin):
        settings = read_json(fetch(origin, name))
        if "auto_map" in settings:
            raise InputError(
                f"{origin} is refused: its {name} asks to run code that comes with the model.\n"
                f"Use a plain model of one of these kinds: {', '.join(FAMILIES.values())}."
            )
    return settings


def find_commit(origin: Origin) -> str | None:
    with loading(origin):
        return None if local_folder(origin) else fetch(origin, "config.json").parent.name


def read_config(origin: Origin) -> dict[str, Any]:
    config = _read(origin, "config.json")
    if config.get("model_type") not in FAMILIES:
        raise InputError(
            f"{origin} is a {config.get('model_type')} model, which raytm cannot translate with.\n"
            f"Use one of these kinds: {', '.join(FAMILIES.values())}."
        )
    return config


def read_languages(origin: Origin) -> tuple[str | None, str | None]:
    """A Marian model's own languages, unless they are a group such as ROMANCE."""
    if read_config(origin)["model_type"] != "marian":
        return None, None
    settings = _read(origin, "tokenizer_config.json")
    codes = [settings.get(key) or "" for key in ("source_lang", "target_lang")]
    source, target = (code if re.fullmatch("[a-z]{2}", code) else None for code in codes)
    return source, target


def find_prompt(origin: Origin) -> str:
    """The text before each sentence."""
    config = read_config(origin)
    if origin.prefix is not None or "t5" not in config["model_type"]:
        return origin.prefix or ""
    task = "translation_{}_to_{}".format(*(Language.of(tag).code for tag in _languages(origin)))
    if prompt := (config.get("task_specific_params") or {}).get(task, {}).get("prefix"):
        return prompt
    raise InputError(
        f"{origin} names no prompt for {origin.source} to {origin.target}.\n"
        'Give one with --prefix or `prefix`, such as "translate English to French: ".'
    )


def _languages(origin: Origin) -> tuple[str, str]:
    if not (origin.source and origin.target):
        raise InputError(
            f"{origin} does not say which languages to translate.\n"
            "Give --from and --to or, beside `hf` in a recipe, `from` and `to`."
        )
    return origin.source, origin.target


def describe(origin: Origin) -> Description:
    config, (source, target) = read_config(origin), _languages(origin)
    find_prompt(origin)

    def number(*keys: str) -> int:
        return next(config[key] for key in keys if config.get(key))

    with loading(origin):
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
