"""The recipe's `training` section."""

from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from raytm.core.settings import Section


class Variation(Section):
    """The shares of the rows that each epoch changes, so that the model copes with such text."""

    upper_case: float = Field(0, ge=0, le=0.5)
    """Both sides in capitals."""
    title_case: float = Field(0, ge=0, le=0.5)
    """The source in Title Case."""
    typos: float = Field(0, ge=0, le=1)
    """A slip of the keyboard in the source."""


class TrainingSettings(Section):
    workers: PositiveInt | None = None
    """By default one for each GPU, or one for each four cores up to eight."""
    gpu: bool | None = None
    """By default, if there is one."""
    micro_batch_tokens: PositiveInt | None = None
    """The most target tokens in one pass of one worker; gradients accumulate over passes."""
    loaders: NonNegativeInt | None = None
    """Processes that make each worker's batches ahead. By default 4 with a GPU, and else none."""
    compile: bool = False
    """Use torch.compile for the feed-forward blocks. `make bench-gpu` shows whether that pays."""
    checkpoint_minutes: PositiveFloat = 2
    """The most work that a crash can lose."""
    batch_tokens: PositiveInt | None = None
    """Target tokens in each update, over all workers. By default 1,000 to 32,000, by width."""
    min_epochs: NonNegativeInt = 0
    """Early stopping waits this long."""
    max_epochs: PositiveInt | None = None
    """By default 30, or min_epochs if that is more."""
    max_steps: PositiveInt | None = None
    max_minutes: PositiveFloat | None = None
    """Bounds the training loop, over all restarts."""
    validate_every: PositiveInt = 2000
    """Steps between validations. Each epoch also ends with one."""
    patience: PositiveInt = 5
    """Stop after this many validations without a lower loss."""
    average_best: PositiveInt = 1
    """The model is the mean of this many checkpoints, those with the lowest validation loss."""
    optimizer: Literal["muon", "adam"] = "muon"
    schedule: Literal["linear", "inverse_sqrt", "noam"] = "linear"
    """linear holds the rate, then decays to zero over the last 60% of the steps or minutes."""
    learning_rate: PositiveFloat | None = None
    """The peak rate; for noam, its factor. By default 3e-3 for small, 5e-4 for adam, 2 for noam."""
    warmup_steps: NonNegativeInt | None = None
    """By default 100 for linear, or a tenth of a shorter run, and 4,000 for the others."""
    label_smoothing: float = Field(0.1, ge=0, lt=1)
    vary: Variation = Variation()
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """auto is bfloat16 where the hardware has it, else 16-bit integers on x86, else float32."""

    @model_validator(mode="after")
    def _epochs_are_ordered(self) -> Self:
        if self.epochs < self.min_epochs:
            raise ValueError("max_epochs is less than min_epochs")
        return self

    @property
    def epochs(self) -> int:
        return self.max_epochs or max(30, self.min_epochs)

    def without_resources(self) -> dict[str, Any]:
        """What decides the model. A run resumes whatever the other keys say."""
        resources = {
            "workers",
            "gpu",
            "micro_batch_tokens",
            "loaders",
            "compile",
            "checkpoint_minutes",
        }
        return self.model_dump(exclude=resources, exclude_defaults=True)

    def for_fine_tuning(self, network: str) -> Self:
        """With gentler defaults, for the keys that the recipe leaves out."""
        gentle: dict[str, object] = {"optimizer": "adam", "max_epochs": max(10, self.min_epochs)}
        if network != "raytm":
            gentle["batch_tokens"] = 1000
        if "t5" in network:
            # T5 was trained without smoothing, and its weights are large.
            gentle["label_smoothing"] = 0.0
        if self.schedule != "noam":
            gentle["learning_rate"] = 1e-4 if network in ("marian", "m2m_100", "mbart") else 5e-4
        given = self.model_dump(include=self.model_fields_set, exclude_none=True)
        return self.model_validate(gentle | given)

    def loader_count(self, gpu: bool) -> int:
        return 4 * gpu if self.loaders is None else self.loaders

    def tokens_per_update(self, width: int) -> int:
        if self.batch_tokens:
            return self.batch_tokens
        return 1000 if width < 256 else 2000 if width < 512 else 16_000 if width < 1024 else 32_000
