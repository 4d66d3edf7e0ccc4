"""Where the daemon listens. It is apart from `paths`, whose imports are slow."""

import os
import zlib

APP = "claude-mem"
LONGEST_SOCKET_PATH = 103  # macOS; Linux allows 107


def socket_path() -> str:
    if home := os.environ.get("CLAUDE_MEM_HOME"):
        folder = os.path.realpath(os.path.expanduser(home))
    else:  # from HOME alone: a service, ssh and an MCP server disagree on the XDG variables
        folder = os.path.join(os.path.realpath(os.path.expanduser("~")), ".local", "state", APP)
    socket = os.path.join(folder, "daemon.sock")
    if len(os.fsencode(socket)) <= LONGEST_SOCKET_PATH:
        return socket
    return f"/tmp/{APP}-{os.getuid()}/{zlib.crc32(os.fsencode(folder)):08x}.sock"
