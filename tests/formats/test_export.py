import io
import zipfile

import pytest

from claude_mem.tasks.formats import NotAnExport, claude_ai, read_export
from tests.formats.support import SAMPLES

EXPORT = (SAMPLES / "claude_ai.json").read_bytes()


def zipped(content, name="data/conversations.json"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "export").write_bytes(content)
        return list(read_export(tmp_path / "export"))

    return load


@pytest.mark.parametrize("content", [EXPORT, b"\xef\xbb\xbf" + EXPORT, zipped(EXPORT)], ids=len)
@pytest.mark.parametrize("piece", [16, 1 << 20])
def test_an_export_is_read_piece_by_piece(load, monkeypatch, content, piece):
    monkeypatch.setattr(claude_ai, "_READ_CHARS", piece)
    assert [(s.client, s.cwd, m.role, m.text, m.time) for s, m in load(content)] == [
        ("claude-ai", None, "user", "The shop is called Larch.", 1772442060),
        ("claude-ai", None, "assistant", "Larch is a good name.", 1772442120),
    ]


def test_an_account_without_conversations_gives_nothing(load):
    assert load(b"[]") == []


@pytest.mark.parametrize(
    "content",
    [b"", b"\x89PNG", b'{"version": 1}\n', b"[1]", b'[{"mapping": {}}]', zipped(EXPORT, "a.json")],
    ids=len,
)
def test_another_kind_of_file_is_refused(load, content):
    with pytest.raises(NotAnExport):
        load(content)


def test_every_damaged_byte_of_an_archive_is_harmless_or_named(load):
    archive, refused = zipped(EXPORT), 0
    for at in range(len(archive)):
        try:
            load(archive[:at] + b"\xf5" + archive[at + 1 :])
        except ValueError as error:
            assert "export" in str(error)
            refused += 1
    assert refused > len(archive) / 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [(EXPORT[:-20], "damaged"), (zipped(EXPORT)[:-30], "damaged"), (b'[{"a":' * 50_000, "nested")],
    ids=["json", "zip", "deep"],
)
def test_damage_is_named(load, content, cause):
    with pytest.raises(ValueError, match=cause):
        load(content)


def test_the_size_limit_holds_for_the_unpacked_file(load, monkeypatch):
    monkeypatch.setattr(claude_ai, "MAX_EXPORT_BYTES", 10_000)
    with pytest.raises(ValueError, match="in parts"):
        load(zipped(EXPORT + b" " * 10_000))


def test_one_conversation_has_a_limit(load, monkeypatch):
    monkeypatch.setattr(claude_ai, "_READ_CHARS", 16)
    monkeypatch.setattr(claude_ai, "MAX_CONVERSATION_CHARS", 100)
    with pytest.raises(ValueError, match="over 100 characters"):
        load(EXPORT)
