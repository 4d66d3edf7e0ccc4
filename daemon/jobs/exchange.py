"""Exchange with the linked folder: when asked to, and otherwise every so often."""

import time

from ...client.errors import MemError
from ...tasks.queue import Blocked, describe
from ..sync.exchange import Exchange

PAUSE_SECONDS = 10  # so that a conversation under way does not make a file of each message


class Exchanging:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._is_asked, self._last = False, -float(PAUSE_SECONDS)

    def ask(self) -> None:
        self._is_asked = True

    def due(self, limit: int) -> list[int]:
        is_time = self._is_asked or time.monotonic() - self._last >= PAUSE_SECONDS
        return [0] if is_time and self._exchange.link else []

    def run(self, _: int) -> None:
        """Whatever goes wrong is tried again: a folder that is away is no rare thing."""
        was_asked, self._is_asked = self._is_asked, False
        self._exchange.settings.reload()
        if self._exchange.settings.error:  # it may be meant to keep a project out
            raise Blocked("the config has an error", PAUSE_SECONDS)
        try:
            self._exchange.run(at_once=was_asked)
        except MemError as error:
            raise Blocked(error.message, PAUSE_SECONDS) from error
        except OSError as error:
            where = f" ({error.filename})" if error.filename else ""
            advice = "Check the linked folder's permissions and free space; it is tried again"
            raise Blocked(f"{error.strerror}{where}. {advice}", PAUSE_SECONDS) from error
        except Exception as error:
            raise Blocked(describe(error), PAUSE_SECONDS) from error
        self._last = time.monotonic()
