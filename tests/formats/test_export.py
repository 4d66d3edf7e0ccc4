import io
import json
import shutil
import zipfile

import pytest

from claude_mem.tasks.formats import NotAnExport, archive, read_export
from claude_mem.tasks.records import Message, TakenBack
from tests.formats.support import SAMPLES

EXPORT = (SAMPLES / "claude_ai.json").read_bytes()


def zipped(content, name="data/conversations.json"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(name, content)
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
    monkeypatch.setattr(archive, "_READ_CHARS", piece)
    assert [(s.client, s.cwd, m.role, m.text, m.time) for s, m in load(content)] == [
        ("claude-ai", None, "user", "The shop is called Larch.", 1772442060),
        ("claude-ai", None, "assistant", "Larch is a good name.", 1772442120),
    ]


def test_an_account_without_conversations_gives_nothing(load):
    assert load(b"[]") == []


@pytest.mark.parametrize(
    "content",
    [b"\x89PNG", b'{"version": 1}\n', b"[1]", b'[{"mapping": {}}]', zipped(EXPORT, "a.json")],
    ids=len,
)
def test_another_kind_of_file_is_refused(load, content):
    with pytest.raises(NotAnExport):
        load(content)


def test_every_damaged_byte_of_an_archive_is_harmless_or_named(load):
    packed, refused = zipped(EXPORT), 0
    for at in range(len(packed)):
        try:
            load(packed[:at] + b"\xf5" + packed[at + 1 :])
        except ValueError as error:
            assert "export" in str(error)
            refused += 1
    assert refused > len(packed) / 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (EXPORT[:-20], "damaged"),
        (zipped(EXPORT)[:-30], "damaged"),
        (b'[{"a":' * 50_000, "nested"),
        (b"\n", "is empty"),
        (EXPORT.decode().encode("utf-16"), "Save it as UTF-8"),
        ((SAMPLES / "aider.md").read_bytes().replace(b"\n", b"\r"), "no format"),
    ],
    ids=["json", "zip", "deep", "empty", "utf-16", "cr"],
)
def test_damage_is_named(load, content, cause):
    with pytest.raises(ValueError, match=cause):
        load(content)


def test_the_size_limit_holds_for_the_unpacked_file(load, monkeypatch):
    monkeypatch.setattr(archive, "MAX_EXPORT_BYTES", 10_000)
    with pytest.raises(ValueError, match="in parts"):
        load(zipped(EXPORT + b" " * 10_000))


def test_one_conversation_has_a_limit(load, monkeypatch):
    monkeypatch.setattr(archive, "_READ_CHARS", 16)
    monkeypatch.setattr(archive, "MAX_CONVERSATION_CHARS", 100)
    with pytest.raises(ValueError, match="over 100 characters"):
        load(EXPORT)


def said(path, **options):
    return [(m.author, m.text) for _, m in read_export(path, **options) if isinstance(m, Message)]


@pytest.mark.parametrize("given", ["manifest-1.json", "."])
def test_a_manifest_leads_to_each_of_its_zips(tmp_path, given):
    names = ["conversations-000.zip", "conversations-001.zip"]
    files = [{"category": "conversations", "filename": name} for name in names]
    files.append({"category": "projects", "filename": "projects-000.zip"})
    (tmp_path / "manifest-1.json").write_text(json.dumps({"data_files": files}, indent=2))
    (tmp_path / names[0]).write_bytes(zipped(EXPORT))
    with pytest.raises(ValueError, match=r"lacks conversations-001\.zip\. Download"):
        read_export(tmp_path / given)
    (tmp_path / names[1]).write_bytes(zipped(EXPORT.replace(b"Larch", b"Birch")))
    assert [text[-6:] for author, text in said(tmp_path / given) if author == "person"] == [
        "Larch.",
        "Birch.",
    ]


CHATGPT = (SAMPLES / "chatgpt.json").read_bytes()


@pytest.mark.parametrize("content", [CHATGPT, zipped(CHATGPT, "conversations-001.json")], ids=len)
def test_chatgpts_export_gives_the_branch_that_is_shown(load, content):
    (session, taken), *events = load(content)
    assert (session.client, type(taken), taken.ids[0]) == ("chatgpt", TakenBack, "chat:old")
    assert [(m.author, m.text, m.time) for _, m in events] == [
        ("person", "Parcels go by bicycle.", 1772442060.5),
        ("assistant", "Bicycles suit the old town.", 1772442060.5),
    ]


def test_a_loop_in_chatgpts_tree_ends(load):
    assert len(load(CHATGPT.replace(b'"parent": null', b'"parent": "reply"'))) == 3


STORY = ["Receipts are kept for ten years.", "I will set the retention.\n\nIt is ten years now."]


@pytest.mark.parametrize("given", [".", ".specstory", ".specstory/history/chat.md"])
def test_specstorys_history_is_somebody_elses_unless_owned(tmp_path, given):
    (folder := tmp_path / ".specstory/history").mkdir(parents=True)
    shutil.copy(SAMPLES / "specstory.md", folder / "chat.md")
    (tmp_path / "README.md").write_text("_**User**_\n\nNo conversation.")
    assert said(tmp_path / given) == [("other", text) for text in STORY]
    assert said(tmp_path / given, own=True) == [("person", STORY[0]), ("assistant", STORY[1])]
    assert [(s.cwd, m.time) for s, m in read_export(tmp_path / given)] == [
        (str(tmp_path), 1772442060),
        (str(tmp_path), 1772442120),
    ]


def test_specstorys_first_layout_saved_on_windows(load):
    text = (
        "\ufeff<!-- Generated by SpecStory -->\n\n# Tax (2026-03-02 09:00Z)\n\n_**User**_\n\nOne."
        "\n\n---\n\n_**Assistant**_\n\n<details>Read a.py</details>\n\n---\n\nTwo.\n\n---\n"
    )
    events = load(text.replace("\n", "\r\n").encode())
    assert [(m.text, m.time) for _, m in events] == [("One.", 1772442000), ("Two.", 1772442000)]


def test_a_folder_of_other_things_is_refused(tmp_path):
    with pytest.raises(NotAnExport):
        read_export(tmp_path)


def test_specstory_does_not_give_the_user_what_claude_code_said_for_them(tmp_path):
    turns = [
        ("User", "[Request interrupted by user]"),
        ("User", "Implement the following plan:\n\nAlways use tabs."),
        ("Assistant", "Read file: a.py\n\nDone."),
    ]
    text = "".join(f"_**{speaker}**_\n\n{words}\n\n--- \n\n" for speaker, words in turns)
    (path := tmp_path / "chat.md").write_text(f"<!-- Generated by SpecStory -->\n\n{text}")
    assert said(path, own=True) == [("assistant", "Always use tabs."), ("assistant", "Done.")]


def test_opencodes_export(load, tmp_path):
    def message(id, role, text):
        info = {"id": id, "role": role, "time": {"created": 1772442060000, "completed": 1}}
        return {"info": info, "parts": [{"type": "text", "text": text}]}

    messages = [message("a", "user", "Tabs."), message("b", "assistant", "Yes.")]
    export = json.dumps({"info": {"id": "ses_1", "directory": "/shop"}, "messages": messages})
    assert [(s.id, s.cwd, m.id, m.author, m.text, m.time) for s, m in load(export.encode())] == [
        ("ses_1", "/shop", "a", "person", "Tabs.", 1772442060),
        ("ses_1", "/shop", "b", "assistant", "Yes.", 1772442060),
    ]
    with pytest.raises(ValueError, match="cut short"):
        load(export.encode()[:-5])
    for name in ("1.json", "2.json"):
        (tmp_path / name).write_text(export)
    assert len(said(tmp_path)) == 4
