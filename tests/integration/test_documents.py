"""Editing settings in place."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claude_mem.client.config import load_config
from claude_mem.client.errors import MemError
from claude_mem.client.install.json_document import JsonDocument
from claude_mem.client.install.toml_document import TomlDocument

KEYS, SERVER = ("servers", "ours"), {"command": "/a b/é", "args": ["-x"], "env": {"A": "1"}}

gaps = st.lists(st.sampled_from([" ", "\t", "\n", "\r\n", '// a, "b" }\n', "/* ], */"]), max_size=2)
values = st.recursive(
    st.none() | st.integers() | st.text('a/*"\\,:{é', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("ab/"), inner, max_size=2),
    max_leaves=4,
)
others = st.dictionaries(st.text("xy", max_size=2), values, max_size=2)


@st.composite
def documents(draw):
    data = draw(others) | draw(st.fixed_dictionaries({}, optional={"servers": others}))
    pieces = json.dumps(data, indent=0, ensure_ascii=False).replace("{}", "{\n}").split("\n")
    return data, "".join("".join(draw(gaps)) + piece for piece in [*pieces, ""])


@settings(max_examples=150, deadline=None)
@given(documents())
def test_json_of_any_layout_gains_the_value_and_comes_back_the_same(sample):
    data, text = sample
    document = JsonDocument(text, comments=True, empties={})
    document.put(KEYS, SERVER)
    assert document.data() == data | {"servers": data.get("servers", {}) | {"ours": SERVER}}
    document.remove(KEYS)
    assert document.text == text


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('{"ours": 1, "b": 2}', '{ "b": 2}'),
        ('{"a": 0, // a\n "ours": 1}', '{"a": 0 // a\n}'),
        ('{"a": 0,\n "ours": 1, // mine\n "b": 2}', '{"a": 0, // mine\n "b": 2}'),
        ('{\n  "ours": 1\n}\n', "{}\n"),
    ],
)
def test_removal_keeps_what_was_written_around_it(text, left):
    document = JsonDocument(text, comments=True, empties={})
    document.remove(("ours",))
    assert document.text == left


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a = 1",
        "# mine\r\na = 1\r\n\r\n\r\n",
        "[servers]\n",
        '[servers.x]\ncommand = "x" # mine\n\n[other]\nb = 2\n',
        'servers.x.command = "x"\n',
        'servers = {x = {command = "x"}}\n',
        'servers = { x = { command = "x" } }\n',
    ],
)
def test_toml_gains_the_table_and_comes_back_the_same(text):
    document = TomlDocument(text)
    document.put(KEYS, SERVER | {"command": "old"})
    document.put(KEYS, SERVER)
    assert document.data()["servers"]["ours"] == SERVER
    document.remove(KEYS)
    assert document.text == text


def test_a_toml_table_that_was_edited_is_still_removed():
    document = TomlDocument("a = 1 # mine")
    document.put(KEYS, SERVER)
    document.text = document.text.replace("args", "timeout=9\nargs") + "[later]\nb = 2\n"
    document.remove(KEYS)
    assert document.data() == {"a": 1, "later": {"b": 2}}
    assert "# mine" in document.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\r\n  "a": [1],\r\n}', "a comma before a closing bracket"),
        ('{\n  // mine\n  "a": 1}', "line 2, column 3 has a comment"),
        ("```json\n{}\n```", "a Markdown fence"),
        ('{"a": ', "Expecting value"),
    ],
)
def test_what_keeps_json_from_parsing_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        JsonDocument(text, comments=False, empties={}).data()


@pytest.mark.parametrize(
    ("line", "cause"), [("a =\xa01", "no-break space"), ("a = “b”", "left double quotation mark")]
)
def test_what_an_editor_slipped_into_toml_is_named(tmp_path, line, cause):
    (path := tmp_path / "config.toml").write_bytes(f"# mine\r\n{line}\r\n".encode())
    with pytest.raises(MemError, match=f"line 2, column . has a {cause}"):
        load_config(path)
    with pytest.raises(ValueError, match=cause):
        TomlDocument(line).data()
