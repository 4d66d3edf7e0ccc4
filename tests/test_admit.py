import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claude_mem.tasks.admit import MAX_MESSAGE_CHARS, admit, sanitize

KEY = "ghp_" + "a1B2c3" * 6


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\r\nb\rc\td", "a\nb\nc\td"),
        ("a\0b\ud800c\x07\x9b\u202e", "abc"),
        ("\x1b[1;31mred\x1b[0m \x1b]0;title\x07\x1b(Bplain", "red plain"),
        ("中文 👩\u200d💻 café", "中文 👩\u200d💻 café"),
    ],
)
def test_sanitize(text, expected):
    assert sanitize(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a <private>x</private>b <private>y</private>c", "a b c"),
        ("a <private>x<private>y</private>z</private>b", "a b"),
        ("a <PRIVATE>x\ny</Private >b", "a b"),
        ("a <private>x", "a"),
        ("a <private>x<private>y</private>z", "a"),
        ('a <private why="pay">x</private>b', "a b"),
        ("a <pri\0vate>x", "a"),
        ("a <pri<private></private>vate>x", "a"),
        ("ssh -i <private key> host", "ssh -i <private key> host"),
        (" <private>x</private>\n", None),
        ("", None),
    ],
)
def test_private_spans_go(text, expected):
    assert admit(text) == expected


@pytest.mark.parametrize(
    "text", ["on PROJECT Heron", "Ｐｒｏｊｅｃｔ\nｈｅｒｏｎ", "这是机\u200b密文件"]
)
def test_a_forbidden_keyword_keeps_the_message_out(text):
    assert admit(text, ["project heron", "机密"]) is None


def test_other_messages_pass_the_keywords():
    assert admit("Use tabs. <private>heron</private>", ["heron", "", " "]) == "Use tabs."


def test_escapes_do_not_hide_a_secret():
    assert admit(f"use {KEY[:10]}\x1b[0m{KEY[10:]} here") == "use [redacted] here"


@pytest.mark.parametrize("inside", [5, 12, 19, 39])
def test_the_cap_leaves_no_part_of_a_secret(inside):
    admitted = admit("x" * (MAX_MESSAGE_CHARS - inside - 1) + f" {KEY} " + "y" * 100)
    assert len(admitted) <= MAX_MESSAGE_CHARS
    assert "ghp_" not in admitted
    assert admit(admitted) == admitted


PIECES = ["<private>", "</private>", "<pri", "vate>", "\x1b", "[0m", "\r", "\0", "\udc00", " ", KEY]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, "password: ", "x9!kq"]) | st.text(max_size=4)))
def test_admitting_twice_changes_nothing_and_the_result_can_be_stored(pieces):
    if (once := admit("".join(pieces))) is not None:
        assert admit(once) == once
        assert b"\0" not in once.encode()
