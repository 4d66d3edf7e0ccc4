import json

import pytest

from claude_mem.tasks.clean import clean_prompt, split_prompt
from claude_mem.tasks.records import PASTED
from tests.formats.support import Capture, codex, event, header, item, jsonl, line

RULE = "Always write commit messages in English."
CHOICE = "We decided to keep invoices in S3."
PREAMBLE = "You work inside an app. Never rename the branch."


@pytest.mark.parametrize(
    ("fields", "author"),
    [
        ({}, "person"),
        ({"entrypoint": "cli"}, "person"),
        ({"entrypoint": "claude-desktop", "promptSource": "sdk"}, "person"),
        ({"entrypoint": "sdk-ts", "origin": {"kind": "human"}}, "person"),
        ({"entrypoint": "sdk-cli"}, "script"),
        ({"entrypoint": "sdk-py"}, "script"),
    ],
)
def test_claude_codes_headless_runs(transcript, fields, author):
    transcript.append(line("a", RULE, **fields) + line("b", "Fine.", "assistant", **fields))
    assert transcript.authors == [(author, RULE), ("assistant", "Fine.")]


def test_a_person_types_into_a_host_app(transcript):
    first = f"<system_instruction>{PREAMBLE}</system_instruction>\n\n{CHOICE}"
    transcript.append(line("a", first, entrypoint="sdk-ts"))
    transcript.append(line("b", RULE, entrypoint="sdk-ts"))
    assert transcript.authors == [("person", CHOICE), ("person", RULE)]


def test_codex_exec_and_a_person_take_turns_in_a_thread(transcript):
    turns = item("UserMessage", "A."), item("UserMessage", "B.", client_id="c")
    transcript.append(jsonl(header(source="exec"), *turns, item("UserMessage", "C.")))
    assert transcript.authors == [("script", "A."), ("person", "B."), ("script", "C.")]


@pytest.mark.parametrize(
    ("log", "author"),
    [
        (None, "person"),
        ("[{", "person"),
        ('[{"sessionId": "s", "message": "/review"}]', "person"),
        (json.dumps([{"sessionId": "before a /clear", "message": RULE}]), "person"),
        ('[{"sessionId": "another", "message": "Hello."}]', "script"),
    ],
)
def test_gemini_logs_only_what_was_typed(tmp_path, log, author):
    (tmp_path / "chats").mkdir()
    if log:
        (tmp_path / "logs.json").write_text(log)
    records = {"sessionId": "s", "projectHash": ""}, {"id": "m", "type": "user", "content": RULE}
    assert Capture(tmp_path / "chats/a.jsonl").append(jsonl(*records)).authors == [(author, RULE)]


@pytest.mark.parametrize(
    "prompt",
    [
        f"<system_instruction>{PREAMBLE}</system_instruction>{CHOICE}",
        f"<SYSTEM-PROMPT>\n{PREAMBLE}\n</SYSTEM-PROMPT>\n{CHOICE}",
        f'{CHOICE}\n<acme_context v="2">{PREAMBLE}</acme_context>',
        f"<heartbeat>{PREAMBLE}</heartbeat> <ide_selection>x</ide_selection>\n{CHOICE}",
        f"<in-app-browser-context>{PREAMBLE}</in-app-browser-context>\n## My request:\n{CHOICE}",
        f"# Files mentioned by the user:\n\n## a.py\n\n## My request:\n{CHOICE}",
        f"{CHOICE}\n--- Content from referenced files ---\n{PREAMBLE}\n--- End of content ---",
        f"{CHOICE} <environment_context> {PREAMBLE} </environment_context>",
        f"<user_query>\n{CHOICE}\n</user_query>",
    ],
)
def test_a_clients_wrapper_is_nowhere(prompt):
    assert split_prompt(prompt) == (CHOICE, "")


@pytest.mark.parametrize(
    "prompt",
    [
        "<task-notification><status>done</status></task-notification>\nRead the output file.",
        "<hook_context>a</hook_context>\nStop hook feedback: always lint.",
        "<heartbeat>\n<instructions>Check the build.</instructions>\n</heartbeat>",
        "<in-app-browser-context>One tab is open.",
    ],
)
def test_a_notification_is_no_prompt(transcript, prompt):
    assert clean_prompt(prompt) == ""
    assert transcript.append(jsonl(header(), event("user_message", message=prompt))).texts == []


@pytest.mark.parametrize(
    "prompt",
    [
        "<div>We ship on every Friday</div>\nCentre this.",
        "<AuthContext>Sign in to your account</AuthContext>\nWhy is this blank?",
        '<app-notification class="x">Your cart was saved</app-notification>\nIt never shows.',
        "<order_item>\n<id>7</id>\n</order_item>\nWhy is this invalid?",
        "This fails:\n```xml\n<app_context>\nWe run on Java\n</app_context>\n```\nWhy?",
        "Put it in a <theme-context> element, please.",
        "<context-menu> never opens.",
        "<theme-context> never updates, and <app_context> is missing.",
        "<system_config>\n<timeout>5</timeout>\n</system_config>\nWhy is this invalid?",
        "<task>Use pnpm for all installs.</task>\n<why>It is much faster here.</why>",
        "It is slow.\n## My request:\nMake it fast.",
    ],
)
def test_markup_that_a_person_talks_about_stays(prompt):
    assert split_prompt(prompt) == (prompt, "")


@pytest.mark.parametrize("tag", ["workbench", "acme-briefing", "HOST_RULES"])
@pytest.mark.parametrize("layout", ["{wrapper}\n{typed}", "{typed}\n{wrapper}"])
def test_an_unknown_wrapper_has_no_authority_and_is_kept_once(transcript, tag, layout):
    for typed in (CHOICE, RULE):
        prompt = layout.format(wrapper=f"<{tag}>{PREAMBLE}</{tag}>", typed=typed)
        transcript.append(line(typed[:2], prompt))
    assert transcript.authors == [("person", CHOICE), ("other", PREAMBLE), ("person", RULE)]


@pytest.mark.parametrize("closing", ["</pasted_content>", '</pasted_content id="1">', ""])
def test_pasted_text_is_a_message_of_its_own(transcript, closing):
    transcript.append(line("a", f'Is this right? <pasted_content id="1">{CHOICE}{closing}'))
    assert transcript.authors == [("person", "Is this right?"), ("other", CHOICE)]
    assert list(transcript.rows) == [("s", "a"), ("s", "a" + PASTED)]


@pytest.mark.parametrize(
    "piece", ["<a_context>", "<note>one two three</note>", "```\n", "ab ", "#"]
)
def test_many_tags_do_not_hide_what_was_typed(piece):
    assert "Use tabs." in clean_prompt("Use tabs.\n" + piece * 5000)


@pytest.mark.parametrize(
    ("name", "args", "stored"),
    [
        ("/commit", "", ["/commit"]),
        ("/team:review", "the\ntax rules", ["/team:review the\ntax rules"]),
        ("/model", "opus", []),
        ("clear", "", []),
    ],
)
def test_a_slash_command_is_stored_as_typed(transcript, name, args, stored):
    text = f"<command-name>{name}</command-name>\n  <command-args>{args}</command-args>"
    assert transcript.append(line("a", text)).texts == stored


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ('[{"questionItemId": "x", "question": "Where?", "answer": "Redis"}]', "Where? → Redis"),
        ('{"answer": "Redis"}', "Redis"),
        ("Redis", "Redis"),
    ],
)
def test_an_answer_to_codex_is_words(transcript, reply, words):
    text = f"<send_user_message_question_reply>\n{reply}\n</send_user_message_question_reply>"
    transcript.append(jsonl(header(), event("user_message", message=text)))
    assert transcript.said == [("answer", words)]


def test_what_codex_imported_from_another_client_is_left_to_that_one(transcript):
    imported = jsonl(
        header(),
        event("task_started", turn_id="external-import-turn-1"),
        event("user_message", message="We use MySQL."),
        event("agent_message", message="MySQL it is."),
        event("task_complete"),
    )
    assert (transcript.append(imported).texts, transcript.problem) == ([], "")
    transcript.append(jsonl(event("task_started", turn_id="t"), item("UserMessage", CHOICE)))
    assert list(transcript.rows) == [("thread", "thread:#3")]


def test_a_title_waits_for_the_folder_and_the_users_own_wins(transcript):
    transcript.append(jsonl({"type": "summary", "summary": "Of another", "leafUuid": "z"}))
    transcript.append(jsonl({"type": "ai-title", "aiTitle": "Taxes"})).append(line("a", "Go."))
    assert transcript.said == [("prompt", "Go."), ("title", "Taxes")]
    assert transcript.places["Taxes"].cwd == "/home/dev/shop"
    later = {"type": "custom-title", "customTitle": "VAT"}, {"type": "ai-title", "aiTitle": "Tax"}
    assert transcript.append(jsonl(*later)).authors == [("person", "Go."), ("assistant", "VAT")]


def test_codexs_recap_and_title(transcript):
    recap = "Another language model started to solve this problem. Its summary:\nCarts expire."
    named = event("thread_name_updated", thread_name="Carts")
    transcript.append(jsonl(header(), codex("compacted", message=recap), named))
    assert transcript.said == [("recap", "Carts expire."), ("title", "Carts")]
