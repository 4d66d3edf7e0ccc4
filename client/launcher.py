"""The installed hook: pass stdin to the daemon and print its reply.

    python -I -S launcher.py CLIENT SOCKET [NAME=VALUE ...]

It runs before every prompt, so it imports built-in modules alone and packs its one request by
hand. The variables are for a daemon that it has to start.
"""

import _socket
import posix
import select
import sys
import time

DEADLINE_SECONDS = 2.5
LARGEST_INPUT = 15 * 2**20
REPLY_START = b"\x81\xa6stdout"


def run(client: str, socket_path: str, variables: list[str]) -> None:
    deadline = time.monotonic() + DEADLINE_SECONDS
    stdin = read_stdin(deadline)
    connection = connect(socket_path)
    if connection is None:
        start_daemon(variables)
        # A prompt is never held up, but the start of a conversation can wait for its brief.
        while connection is None:
            if b'"sessionstart"' not in stdin.lower() or time.monotonic() > deadline:
                return
            time.sleep(0.05)
            connection = connect(socket_path)
    body = b"\x83\xa2op\xa4hook\xa6client\xdb%b\xa5stdin\xc6%b" % (
        sized(client.encode()),
        sized(stdin),
    )
    connection.settimeout(deadline - time.monotonic())
    connection.sendall(sized(body))
    reply = b""
    while len(reply) < 4 + int.from_bytes(reply[:4], "big"):
        connection.settimeout(deadline - time.monotonic())
        if not (piece := connection.recv(65536)):
            return
        reply += piece
    if reply[4:12] == REPLY_START:
        header = {0xD9: 2, 0xDA: 3, 0xDB: 5}.get(reply[12], 1)  # msgpack's four kinds of string
        posix.write(1, reply[12 + header :])


def sized(data: bytes) -> bytes:
    return len(data).to_bytes(4, "big") + data


def read_stdin(deadline: float) -> bytes:
    """All of stdin, or what came before the deadline if the client keeps the pipe open."""
    data = bytearray()
    while select.select([0], [], [], max(0, deadline - 1 - time.monotonic()))[0]:
        if not (piece := posix.read(0, 2**16)):
            break
        data += piece
        if len(data) > LARGEST_INPUT:
            raise ValueError("too much input")
    return bytes(data)


def connect(path: str) -> _socket.socket | None:
    connection = _socket.socket(_socket.AF_UNIX)
    connection.settimeout(DEADLINE_SECONDS)
    try:
        if posix.stat(path).st_uid != posix.getuid():
            raise PermissionError("another user's socket")
        connection.connect(path)
    except (FileNotFoundError, ConnectionRefusedError):
        return None
    return connection


def start_daemon(variables: list[str]) -> None:
    import os
    import subprocess

    subprocess.Popen(
        [sys.executable, "-P", "-X", "utf8", "-m", "claude_mem.daemon"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | dict(variable.split("=", 1) for variable in variables),
        cwd="/",
        start_new_session=True,
    )


if __name__ == "__main__":
    try:
        run(sys.argv[1], sys.argv[2], sys.argv[3:])
    finally:
        posix._exit(0)  # whatever happened: any other status disturbs the session
