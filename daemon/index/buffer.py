"""An array that rows are added to."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Buffer:
    def __init__(self, dtype: DTypeLike) -> None:
        self._room: NDArray[Any] = np.empty(0, dtype)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def values(self) -> NDArray[Any]:
        return self._room[: self._size]

    def extend(self, rows: NDArray[Any]) -> None:
        size = self._size + len(rows)
        if size > len(self._room):
            larger = np.empty((size + size // 4, *rows.shape[1:]), self._room.dtype)
            if self._size:
                larger[: self._size] = self.values
            self._room = larger
        if len(rows):
            self._room[self._size : size] = rows
        self._size = size
