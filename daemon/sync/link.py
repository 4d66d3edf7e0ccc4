"""Which folder is linked. It is a file beside the database, so that it outlasts a damaged one."""

import secrets
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from ..store import disk
from .encryption import SALT


class Link(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="hex", val_json_bytes="hex")

    folder: Path
    is_mount: bool = False  # if it is empty and no longer one, it has not been emptied
    secret: bytes | None = None
    salt: bytes = Field(default_factory=lambda: secrets.token_bytes(SALT))  # new at each `link`


def load(file: Path) -> Link | None:
    """Raises ValueError if it is damaged."""
    return Link.model_validate_json(file.read_bytes()) if file.exists() else None


def save(file: Path, link: Link) -> None:
    unfinished = file.with_suffix(".new")
    unfinished.touch(0o600)
    unfinished.write_text(link.model_dump_json(), encoding="utf-8")
    disk.move(unfinished, file)
