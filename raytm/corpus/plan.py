"""What preparation depends on: its settings, and the fingerprinted stages that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import xxhash

from raytm.core.digests import Digests, HashedFile
from raytm.core.stages import Stage
from raytm.core.storage import relative
from raytm.corpus.documents import file_names
from raytm.corpus.files.readers import expand
from raytm.corpus.files.shards import shard_path
from raytm.corpus.filters import scoring
from raytm.corpus.filters.settings import Cleaning, Filters
from raytm.corpus.groups import Filtering, Group, LikeSelection, Synthesis
from raytm.corpus.settings import Corpus, DomainText, Holdout, NamedFiles, TermSelection
from raytm.corpus.weights import Precedence, validation_weights
from raytm.engines.spec import fingerprint
from raytm.languages.language import Language
from raytm.languages.lengths import word_estimates
from raytm.model.folder import GLOSSARY_FILE
from raytm.model.loading import vocabulary_fingerprint
from raytm.model.settings import SubwordSettings, TaggingSettings
from raytm.model.spec import ModelSpec


@dataclass(frozen=True)
class DataSettings:
    """Its engines and `init` are pinned."""

    source: Language
    target: Language
    seed: int
    corpora: Sequence[Corpus]
    valid: Sequence[NamedFiles]
    test: Sequence[NamedFiles]
    cleaning: Cleaning
    filters: Filters
    subwords: SubwordSettings
    tagging: TaggingSettings
    init: ModelSpec | None
    shard_pairs: int = 20_000

    @property
    def sets(self) -> dict[str, Sequence[NamedFiles]]:
        return {"valid": self.valid, "test": self.test}


class DataStages:
    """Only `match`, `data` and corpora that are distilled or select by terms follow the glossary.

    The last are a second group, so that a new term leaves the first and the vocabulary alone.
    """

    def __init__(
        self,
        settings: DataSettings,
        glossary: bytes,
        output: Path,
        digests: Digests,
        morphology: tuple[int, ...],
    ) -> None:
        self.morphology = morphology
        """Its version. It is empty for stages that were named before it had one."""
        self._settings, self._digests, self._root = settings, digests, output / "stages"
        self._terms, corpora = xxhash.xxh3_128_hexdigest(glossary), settings.corpora
        self._hashed: dict[str, list[HashedFile]] = {}
        self._counting = word_estimates(settings.source, settings.target)
        self.synthetic: dict[str, Synthesis] = {}
        """By a corpus's name, or by valid/NAME and test/NAME."""
        self.like: dict[str, LikeSelection] = {}
        self.read = {c.name: self._read(c) for c in corpora}
        self.pairs = {
            c.name: self._synthesis(c.name, c, c.select.by_terms) if c.engine else self.read[c.name]
            for c in corpora
        }
        self.filtering = {c.name: self._filtering(c) for c in corpora}
        self.usable = {name: each.stage for name, each in self.filtering.items()}
        """What `split` reads of each corpus."""
        for corpus in (corpus for corpus in corpora if not corpus.engine):
            filtering = self.filtering[corpus.name]
            if like := self._like(corpus, filtering.stage, filtering):
                self.usable[corpus.name] = like.stage
        self.sets = [
            [
                self._synthesis(f"{kind}/{each.name}", each, TermSelection()).fingerprint
                if each.engine
                else self._content(each)
                for each in given
            ]
            for kind, given in settings.sets.items()
        ]

        late = [c for c in corpora if c.engine and c.selects_by_terms and c.holdout == Holdout()]
        late = late if len(late) < len(corpora) else []
        first = [c for c in corpora if c not in late]
        has_valid = settings.valid or any(c.holdout.valid for c in corpora)
        self.mirrored = {} if has_valid else validation_weights(first)
        """The weight of each corpus in the default validation set."""
        self.mirrors_selection = any(
            c.is_selected_after_split for c in first if c.name in self.mirrored
        )
        """Whether that set must wait until pairs are selected by their terms."""
        self.split = split = self._split(first)
        if settings.init:
            self.vocabulary = self._stage(
                "vocabulary", vocabulary_fingerprint(settings.init, digests)
            )
        else:
            self.vocabulary = self._stage("vocabulary", split, settings.subwords)
        lemmas = ["lemmas"] if settings.tagging.style == "lemma" else []
        self.mine = self._stage("mine", split, settings.tagging.mining, *lemmas)
        self.groups = [self._group(first, Precedence.of(first), split)]
        if late:
            usable, precedence = self._judged(late), Precedence.of(first, late)
            later = self._stage("split", split, *usable, *precedence.inputs())
            self.groups.append(self._group(late, precedence, later))

        self.glossary = self.groups[0].match.folder / GLOSSARY_FILE
        """The run works on this copy, so the user may edit the glossary meanwhile."""
        results = [stage for group in self.groups for stage in (group.measure, group.match)]
        choices = [(c.select.by_terms.model_dump(exclude_none=True), c.copies) for c in corpora]
        tagging = settings.tagging.style, settings.tagging.ceiling
        self.data = Stage.of(output / "data", *results, choices, *tagging)
        self.rows: list[object] = [*(group.split for group in self.groups), choices]
        """What decides the training rows' text and order."""
        if any(corpus.selects_by_terms for corpus in corpora):
            self.rows += [group.match for group in self.groups]
        self.choices = self._stage("choose", self.data)
        """Scratch for the limits that decide the data's rows and tags."""

    def _stage(self, kind: str, *inputs: object) -> Stage:
        return Stage.of(self._root / kind, *inputs)

    def _filtering(self, corpus: Corpus) -> Filtering:
        settings, pairs = self._settings, self.pairs[corpus.name]
        filters, cleaning = corpus.filters_under(settings.filters), settings.cleaning
        scorer = scoring.Scorer((settings.source, settings.target), filters)
        stage = self._stage("clean", pairs, cleaning, *self._counting)
        if scorer.is_on:
            custom = [(each.function, self._digest(each.path)) for each in filters.custom or ()]
            work = scoring.VERSION, filters.is_on("mend"), scorer.learns, custom
            stage = self._stage("filter", pairs, work, *self._counting)
        if corpus.is_copied:
            cleaning = cleaning.model_copy(update={"drop_identical": False})
        return Filtering(scorer, scoring.thresholds_of(cleaning, filters), pairs, stage)

    def _digest(self, path: Path) -> str:
        digest = self._digests.of(expand(path)[0])
        self._hashed[str(path)] = [self._digests.hashed[path]]
        return digest

    def _judged(self, corpora: Sequence[Corpus]) -> list[object]:
        """What decides which pairs of these corpora are usable."""
        names = [corpus.name for corpus in corpora]
        return [each for n in names for each in (self.usable[n], *self.filtering[n].inputs())]

    def _split(self, corpora: Sequence[Corpus]) -> Stage:
        usable = self._judged(corpora)
        held = [c.holdout.model_dump(exclude_none=True) for c in corpora]
        inputs = [*usable, self._settings.seed, held, self.sets, *self._counting]
        # The stage keeps its name where the default set is an even draw from all the corpora.
        is_even = self.mirrored == {c.name: 1 for c in corpora} and not self.mirrors_selection
        is_even &= len(corpora) == 1 or not any(c.holdout.test for c in corpora)
        mirror = [self.mirrored, self.mirrors_selection] if self.mirrored and not is_even else []
        return self._stage("split", *inputs, *mirror, *Precedence.of(corpora).inputs())

    def _like(
        self, corpus: Corpus, before: Stage, filtering: Filtering | None = None
    ) -> LikeSelection | None:
        settings, pairs = self._settings, corpus.select.pairs or 0
        if not (domain := corpus.domain_among([*settings.corpora, *settings.valid])):
            return None
        sides = {side: getattr(settings, side) for side in domain.sides if side in corpus.sides}
        thresholds, judging = (filtering.thresholds, filtering.inputs()) if filtering else ({}, [])
        inputs = before, self._content(domain), [*sides], pairs, settings.seed, *judging
        stage = self._stage("like", *inputs)
        like = LikeSelection(domain, self.hashed(domain), sides, pairs, before, thresholds, stage)
        return self.like.setdefault(corpus.name, like)

    def _content(self, files: NamedFiles | DomainText) -> object:
        # The suffixes say how a file is read; the rest of its path changes nothing.
        paths = [file.path for file in self._hashed.get(_patterns(files), ())] or files.files()
        contents = [(path.suffixes[-2:], self._digests.of(path)) for path in paths]
        self._hashed[_patterns(files)] = [self._digests.hashed[path] for path in paths]
        side = "source" if files.source and not files.target else files.path is None
        if documents := files.documents():
            # In a folder, a file's path says which other file it is paired with.
            folders = [each for each in documents[0] if each.is_dir()]
            names = [[relative(p, f) for p in paths if p.is_relative_to(f)] for f in folders]
            return files.name, "documents", files.encoding, contents, names
        return files.name, side, files.columns, files.encoding, contents

    def _read(self, files: NamedFiles) -> Stage:
        languages = files.written_in(self._settings.source, self._settings.target)
        content, documents = self._content(files), list[object]()
        if isinstance(files, Corpus) and files.holdout.by:
            documents = [files.holdout.by, file_names(files)]
        return self._stage("read", languages, content, *documents)

    def _synthesis(self, key: str, files: NamedFiles, select: TermSelection) -> Stage:
        settings, read = self._settings, self._read(files)
        forward = ["forward", *self.morphology] if files.is_distilled else []
        engine = self._stage(
            "translations", fingerprint(files.engine or (), self._digests), files.beam, *forward
        )
        terms = self._terms if forward or select != TermSelection() else None
        backwards = forward or files.back_translates(settings.target)
        sift = self._stage(
            "sift",
            read,
            backwards,
            settings.cleaning.max_words,
            terms,
            *self._counting,
            *(self.morphology if terms else ()),
        )
        like = self._like(files, sift) if isinstance(files, Corpus) else None
        inputs = like.stage if like else sift, select, settings.seed, engine, settings.source.tag
        pairs = self._stage("synthesize", *inputs)
        self.synthetic[key] = Synthesis(files, select, read, sift, like, pairs, engine.folder)
        return pairs

    def _group(self, corpora: Sequence[Corpus], precedence: Precedence, split: Stage) -> Group:
        later = [] if split == self.split else [split]
        measure = self._stage("measure", self.vocabulary, self.mine, *later, *self.morphology)
        match = self._stage("match", split, self._terms, *self.morphology)
        return Group(corpora, precedence, split, measure, match)

    def set_path(self, kind: str, name: str) -> Path:
        """A set's pairs, before they are tagged."""
        is_late = kind == "valid" and self.mirrors_selection
        return shard_path(self.choices if is_late else self.split, f"{kind}/{name}")

    def hashed(self, files: NamedFiles | DomainText) -> list[HashedFile]:
        """The files of a corpus or a set, as they were when the stages were named after them."""
        return self._hashed[_patterns(files)]

    @property
    def input_files(self) -> list[HashedFile]:
        return list(dict.fromkeys(file for files in self._hashed.values() for file in files))

    @property
    def model_files(self) -> list[HashedFile]:
        """The other files that were hashed, which are those of models in local folders."""
        inputs = set(self.input_files)
        return [file for file in self._digests.hashed.values() if file not in inputs]

    def group_of(self, corpus: str) -> Group:
        return next(g for g in self.groups if any(each.name == corpus for each in g.corpora))

    def named(self) -> dict[str, Stage]:
        named = {f"read {corpus}": stage for corpus, stage in self.read.items()}
        named |= {f"synthesize {key}": each.pairs for key, each in self.synthetic.items()}
        named |= {f"clean {corpus}": each.stage for corpus, each in self.filtering.items()}
        named |= {f"like {corpus}": each.stage for corpus, each in self.like.items()}
        first, *late = self.groups
        named["split"] = first.split
        if first.corpora:
            named |= {"vocabulary": self.vocabulary, "mine": self.mine}
            named |= {"measure": first.measure, "match": first.match}
        for group in late:
            named |= {
                f"{kind} synthetic": getattr(group, kind) for kind in ("split", "measure", "match")
            }
        return named | {"data": self.data}

    def all(self) -> list[Stage]:
        """The named stages, and those that only feed them."""
        feeding = [stage for each in self.synthetic.values() for stage in (each.read, each.sift)]
        return [*self.named().values(), *feeding, self.choices]


def _patterns(files: NamedFiles | DomainText) -> str:
    return f"{files.path} {files.source} {files.target}"
