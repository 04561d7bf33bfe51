"""A Hugging Face model as raytm sees it: its vocabulary with our tags, and its language codes."""

from functools import cached_property
from typing import TYPE_CHECKING

from raytm.core.extras import require_extra
from raytm.core.stages import digest
from raytm.model import hub
from raytm.model.cache import cached_folder
from raytm.model.language_tokens import find_token, tokens_among
from raytm.model.model import Model
from raytm.model.pretrained_vocabulary import PieceTable
from raytm.model.spec import ModelSpec
from raytm.model.subwords import SPACE, TAG_PIECES
from raytm.model.vocabulary import Vocabulary
from raytm.nn.controls import Controls

if TYPE_CHECKING:
    from ctranslate2.specs import TransformerSpec

    from raytm.nn.network import Network


class Pretrained(Model):
    def __init__(self, spec: ModelSpec) -> None:
        self._spec, self.description = spec, hub.describe(spec)
        self._name = str(hub.local_folder(spec) or spec.hf)

    @cached_property
    def network(self) -> "Network":
        from raytm.model.seq2seq import Seq2Seq

        network = Seq2Seq.load(self._name, self._spec.revision)
        network.add_tags(self.vocabulary.controls.tags)
        return network

    def ctranslate_spec(self) -> "TransformerSpec":
        from raytm.model.specs import pretrained_spec
        from raytm.model.weights import read_pickles, read_safetensors

        spec, size = self._spec, len(self.vocabulary.target.pieces)
        with hub.loading(spec):
            if files := hub.find_weights(spec, "model.safetensors"):
                return pretrained_spec(read_safetensors(files), hub.read_config(spec), size)
            require_extra("hf", f"{spec} has no model.safetensors, so its first use", "torch")
            if files := hub.find_weights(spec, "pytorch_model.bin"):
                return pretrained_spec(read_pickles(files), hub.read_config(spec), size)
            raise FileNotFoundError("neither model.safetensors nor pytorch_model.bin was found")

    @cached_property
    def identity(self) -> object:
        if folder := hub.local_folder(self._spec):
            return {path.name: digest(path) for path in folder.iterdir() if path.is_file()}
        return self._spec.hf, self._spec.revision

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Making it takes longer than a start, so it is kept on disk."""
        languages = self.description.source, self.description.target
        key = self.identity, languages, self._spec.prefix
        with cached_folder("vocabulary", key, lambda to: self._make_vocabulary().save(to)) as kept:
            return Vocabulary.load(kept, *languages, moses=False)

    def _make_vocabulary(self) -> Vocabulary:
        from raytm.model.hub_tokenizers import END, UNKNOWN, read_pieces

        spec, source, target = self._spec, self.description.source, self.description.target
        config, network = hub.read_config(spec), self.description.network
        ids, special_pieces, models = read_pieces(spec)
        codes = {piece: ids[piece] for piece in tokens_among(ids, network)}
        names, size = {index: piece for piece, index in ids.items()}, config["vocab_size"]
        pieces = [names.get(index, f"<unused{index}>") for index in range(size)]
        pieces += [f"{piece}{size}" if piece in ids else piece for piece in TAG_PIECES]
        special = {*(ids[piece] for piece in special_pieces & ids.keys()), *codes.values()}
        silent = (i for i in range(len(pieces)) if i in special or i >= size or i not in names)
        controls = Controls(
            end=ids[END],
            unknown=ids[UNKNOWN],
            never_written=tuple(index for index in silent if index != ids[END]),
            tags=tuple(range(size, len(pieces))),
        )
        table = PieceTable(
            splitter="sentencepiece", source=pieces, target=pieces, controls=controls
        )

        first = config.get("decoder_start_token_id") or (controls.end if network == "mbart" else 0)
        prompt, start = hub.find_prompt(spec), [first]
        prefix = Vocabulary.pretrained(table, models, source, target).source.encode(prompt)
        if network in ("m2m_100", "mbart"):
            prefix.insert(0, codes[find_token(source, codes, spec)])
            start.append(codes[find_token(target, codes, spec)])
        elif (token := prompt.strip()) in codes:
            # MADLAD-400 was trained with its token as the text's first word, which a space starts.
            prefix = [ids[SPACE], codes[token]] if network == "t5" else [codes[token]]
        elif network == "marian" and codes and spec.prefix is None:
            prefix = [codes[find_token(target, codes, spec)]]
        table.controls = controls._replace(prefix=tuple(prefix), start=tuple(start))
        return Vocabulary.pretrained(table, models, source, target)
