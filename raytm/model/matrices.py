"""An export's weight matrices, each of which is joined and quantised only while it is written."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from ctranslate2.specs.model_spec import NumpyVariable, Variable, visit_spec

from raytm.model.weights import as_float32

_ROWS = 1024


class Matrix(Variable):
    """The rows of one or more of a network's tensors, which it neither copies nor changes."""

    def __init__(self, *parts: np.ndarray) -> None:
        self._parts = [part for part in parts if len(part)]
        self._scale: np.ndarray | None = None

    def quantise(self) -> np.ndarray:
        """From now on it is written as int8. Returns each row's scale."""
        largest = np.concatenate([np.abs(rows).max(1) for rows in self._blocks()])
        largest[largest == 0] = 127
        self._scale = 127 / np.maximum(largest, np.float32(127) / np.finfo(np.float32).max)
        return self._scale

    def _blocks(self) -> Iterator[np.ndarray]:
        for part in self._parts:
            yield from (as_float32(part[at : at + _ROWS]) for at in range(0, len(part), _ROWS))

    @property
    def shape(self) -> list[int]:
        return [sum(map(len, self._parts)), self._parts[0].shape[1]]

    @property
    def dtype(self) -> str:
        return "float32" if self._scale is None else "int8"

    def numpy(self) -> np.ndarray:
        whole, start = np.empty(self.shape, self.dtype), 0
        for rows in self._blocks():
            at = slice(start, start := start + len(rows))
            whole[at] = rows if self._scale is None else np.rint(rows * self._scale[at, None])
        return whole

    def num_bytes(self) -> int:
        return self.shape[0] * self.shape[1] * np.dtype(self.dtype).itemsize

    def to_bytes(self) -> memoryview:
        return self.numpy().data

    def _to(self, dtype: str) -> Variable:
        return NumpyVariable(self.numpy()).to(dtype)

    def _equal(self, other: "Matrix") -> bool:
        ours, theirs = self._parts, other._parts
        return len(ours) == len(theirs) and all(
            np.array_equal(a[0], b[0]) and np.array_equal(a, b)
            for a, b in zip(ours, theirs, strict=True)
        )


def optimise(spec: Any, quantise: bool) -> None:
    """In place of CTranslate2's own step, which would hold every matrix in memory."""

    def scale(layer: Any, name: str, value: object) -> None:
        if isinstance(value, Matrix):
            layer.weight_scale = NumpyVariable(value.quantise())

    spec.validate()
    # This only makes equal matrices into one.
    spec.optimize()
    if quantise:
        visit_spec(spec, scale)
