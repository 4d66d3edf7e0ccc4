"""The one error that users and programs see."""


class MemError(Exception):
    """Something that a person can act on. `code` is stable; `message` says what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message

    def as_reply(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": self.message}}


def read_only(folder: object) -> MemError:
    advice = "Make it and its files writable, or set CLAUDE_MEM_HOME to another folder."
    return MemError("storage", f"The folder {folder} is read-only. {advice}")
