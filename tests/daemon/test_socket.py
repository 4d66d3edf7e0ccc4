import io
import json
import os
import random
import socket
import subprocess
import sys

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.harness import Home
from claude_mem.client import protocol
from claude_mem.client.errors import MemError
from claude_mem.daemon.server.listener import MOST_CONNECTIONS
from claude_mem.daemon.server.operations import OPERATIONS

values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text() | st.binary(),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def running(models):
    with Home() as home:
        pid = home.sync()["pid"]
        yield home
        assert home.ask("status")["pid"] == pid


def connect(home):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(home.paths.socket))
    connection.settimeout(30)
    return connection


def reply_to(connection, body):
    connection.sendall(len(body).to_bytes(4, "big") + body)
    return msgpack.unpackb(protocol.read_frame(connection.recv, 2**30))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.dictionaries(st.text(), values, max_size=4), max_size=4), st.integers(1, 9))
def test_frames_survive_any_way_of_arriving(messages, piece):
    stream = io.BytesIO(b"".join(map(protocol.encode, messages)))
    frames = iter(
        lambda: protocol.read_frame(lambda size: stream.read(min(size, piece)), 2**20), None
    )
    assert [protocol.decode_request(frame) for frame in frames] == messages


def test_a_frame_cut_short_is_an_error():
    with pytest.raises(MemError, match="middle of a frame"):
        protocol.read_frame(io.BytesIO(protocol.encode({"op": "status"})[:-1]).read, 100)


def test_malformed_requests_get_an_error_and_the_connection_lives(running):
    bodies = {
        b"": "bad_request",
        b"\xc1": "bad_request",
        b"\x91" * 100_000: "bad_request",
        b"\xdd\xff\xff\xff\xff": "bad_request",
        msgpack.packb({1: 2}): "bad_request",
        msgpack.packb({"op": ["status"]}): "unknown_op",
        msgpack.packb({"op": "status", "v": 2}): "bad_version",
        msgpack.packb({"op": "search"}): "bad_request",
        msgpack.packb({"op": "search", "query": "x", "k": -1}): "bad_request",
        msgpack.packb({"op": "search", "query": "x", "colour": "red"}): "bad_request",
    }
    with connect(running) as connection:
        assert {body: reply_to(connection, body)["error"]["code"] for body in bodies} == bodies
        assert reply_to(connection, msgpack.packb({"op": "status", "v": 1}))["pid"]


def test_an_oversized_frame_is_refused_before_it_is_sent(running):
    with connect(running) as connection:
        connection.sendall(b"\xff\xff\xff\xff")
        assert (
            msgpack.unpackb(protocol.read_frame(connection.recv, 1000))["error"]["code"]
            == "too_large"
        )


def test_odd_fields_and_damaged_frames_never_cause_an_internal_error(running):
    chance = random.Random(0)
    odd = [
        0,
        -1,
        2**63,
        1.5,
        float("nan"),
        True,
        "",
        "1",
        "\0",
        "/",
        "/\0",
        "session:",
        "project:x",
        "9999-12-31",
        "0001-01-01",
        "999999y",
        b"\xff",
        [],
        ["1"],
        [[]],
        {},
    ]
    running.ask("remember", text="Something to act on")
    with connect(running) as connection:
        for _ in range(3000):
            op = chance.choice(sorted(OPERATIONS.keys() - {"sync", "wipe", "forget"}))
            names = list(OPERATIONS[op].fields)
            request = {"op": op} | dict.fromkeys(names[:1], "1")
            request |= {
                name: chance.choice(odd) for name in chance.sample(names, min(2, len(names)))
            }
            body = bytearray(msgpack.packb(request))
            if chance.random() < 0.2:
                body[chance.randrange(len(body))] = chance.randrange(256)
            assert reply_to(connection, body).get("error", {}).get("code") != "internal", request


def test_silent_and_slow_clients_hold_up_nobody(running):
    idle = [connect(running) for _ in range(MOST_CONNECTIONS + 20)]
    idle[-1].sendall(b"\0\0\1\0half")
    assert running.ask("status")["pid"]
    assert idle[0].recv(1) == b""
    for connection in idle:
        connection.close()


@pytest.mark.skipif(os.getuid() != 0, reason="only root can act as another user")
def test_another_user_is_refused_even_if_the_modes_are_loosened(home):
    home.sync()
    for path in (home.path, home.ours, home.paths.socket):
        path.chmod(0o777)
    client = (
        "import os, socket, sys; os.setuid(65534); s = socket.socket(socket.AF_UNIX); "
        "s.connect(sys.argv[1]); print(s.recv(200))"
    )
    assert "forbidden" in subprocess.check_output(
        [sys.executable, "-c", client, home.paths.socket], text=True
    )


def test_rpc_answers_each_line_with_one(running):
    lines = [
        '{"op": "status"}',
        "nonsense",
        "",
        "[1]",
        '"' + "x" * 17_000_000 + '"',
        '{"op": "search", "query": "\\ud800"}',
    ]
    replies = [
        json.loads(line) for line in running.run("rpc", stdin="\n".join(lines)).stdout.splitlines()
    ]
    assert [reply.get("error", {}).get("code") for reply in replies] == [
        None,
        "bad_request",
        "bad_request",
        "too_large",
        None,
    ]
