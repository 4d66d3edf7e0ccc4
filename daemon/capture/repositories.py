"""Finding a folder's git repository. It reads .git itself: a hook has no time to run git."""

import os
import re
from typing import NamedTuple

from .signatures import signature_of

_ORIGIN = re.compile(r'^\s*\[remote\s+"origin"\][^\[]*?^\s*url\s*=\s*"?([^"\n]+)', re.M | re.I)
_ADDRESS = re.compile(r"(?:[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d*)?/|(?:[^/]*@)?([^/:]+):(?!//))(.+)")


class Repository(NamedTuple):
    root: str  # of this worktree
    main: str  # the main worktree
    origin: str | None  # normalized
    identity: str | None = None  # of the checkout, which no other clone or copy has

    @property
    def name(self) -> str:
        return self.origin or self.main


def normalize_remote(url: str) -> str | None:
    """host/owner/repo without credentials; None for a local path."""
    if not (address := _ADDRESS.fullmatch(url.strip())):
        return None
    path = address[3].partition("?")[0].strip("/").removesuffix(".git")
    return f"{address[1] or address[2]}/{path}".lower()


def find_repository(path: str, follow_clone: bool = True) -> Repository | None:
    """A submodule counts as its superproject. A repository of dotfiles holds only the home."""
    folder = path
    while (git := _git_folder(folder)) is None:
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return None
    if folder != path and folder == os.path.realpath(os.path.expanduser("~")):
        return None
    if re.search(r"/\.git/(worktrees/[^/]+/)?modules/", git):
        return find_repository(os.path.dirname(folder)) or Repository(folder, folder, None)
    common = os.path.normpath(os.path.join(git, _read(f"{git}/commondir").strip()))
    main = os.path.dirname(common) if os.path.basename(common) == ".git" else common
    url = found[1].strip() if (found := _ORIGIN.search(_read(f"{common}/config"))) else ""
    origin = normalize_remote(url)
    if follow_clone and not origin and (local := url.removeprefix("file://")).startswith("/"):
        local = os.path.realpath(local).removesuffix("/.git")
        source = find_repository(local, follow_clone=False)
        origin = source.name if source and source.root == local else local
    # git writes this file once, when it makes the repository.
    made = signature_of(f"{common}/description")
    return Repository(folder, main, origin, made and f"{made.inode} {made.modified_ns}")


def _git_folder(folder: str) -> str | None:
    item = os.path.join(folder, ".git")
    if os.path.isdir(item):
        return item
    if (pointer := _read(item)).startswith("gitdir:"):
        return os.path.realpath(os.path.join(folder, pointer.removeprefix("gitdir:").strip()))
    return None


def _read(file: str) -> str:
    try:
        with open(file, encoding="utf-8", errors="replace") as text:
            return text.read(2**20)
    except OSError:
        return ""


def current_branch(repository: Repository) -> str | None:
    head = _read(f"{_git_folder(repository.root)}/HEAD").strip()
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: refs/heads/") else None
