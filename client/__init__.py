"""What people and tools call. The Python API is imported only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Commit", "Exchange", "Item", "MemError", "Memory", "Session"]

if TYPE_CHECKING:
    from .api import Commit, Exchange, Item, Memory, Session
    from .errors import MemError
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.api"), name)
