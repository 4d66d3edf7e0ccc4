"""The one error that users and programs see."""


class MemError(Exception):
    """Something that a person can act on. `code` is stable; `message` says what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message

    def as_reply(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": self.message}}
