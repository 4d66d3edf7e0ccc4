import pytest

from tests.formats.support import call, codex, copilot, event, header, jsonl, line

SHOP, BLOG = "/home/dev/shop", "/home/dev/blog"
REMOTE = "https://github.com/team/shop"


def places(capture):
    return [(each.cwd, each.prompt_cwd, each.remote) for each in capture.places.values()]


def test_claude_code_moves_when_it_says_so(transcript):
    transcript.append(line("a", "One.") + jsonl({"type": "relocated", "relocatedCwd": BLOG}))
    transcript.append(line("b", "Two.", cwd=BLOG))
    assert places(transcript) == [(SHOP, None, None), (BLOG, None, None)]


def test_a_typed_prompt_has_its_folder_and_the_shell_moves_nothing(transcript):
    transcript.append(line("a", "One.") + call("1", "Bash", {"command": "ls"}, cwd="/tmp"))
    transcript.append(line("b", "<task-notification>x</task-notification>", cwd="/tmp"))
    transcript.append(line("c", "Two.", "assistant", cwd="/tmp") + line("d", "Three.", cwd=BLOG))
    transcript.append(line("e", "Four.", "assistant") + line("f", "Five."))
    assert [typed for _, typed, _ in places(transcript)] == [None, None, BLOG, BLOG, None]
    assert {session.cwd for session in transcript.sessions} == {SHOP}


ENVIRONMENT = f"<environment_context>\n  <cwd>{BLOG}</cwd>\n</environment_context>"


@pytest.mark.parametrize(
    "move",
    [
        codex("turn_context", cwd=BLOG),
        codex("response_item", type="message", role="user", content=ENVIRONMENT),
    ],
)
def test_codex_leaves_its_remote_behind(transcript, move):
    start = header(git={"repository_url": REMOTE, "branch": "tax"}), codex("turn_context", cwd=SHOP)
    one, two = (event("user_message", message=text) for text in ("One.", "Two."))
    transcript.append(jsonl(*start, one, move, two))
    assert places(transcript) == [(SHOP, None, REMOTE), (BLOG, None, None)]
    assert [each.branch for each in transcript.places.values()] == ["tax", None]


def test_copilot_leaves_its_remote_behind(transcript):
    context = {"cwd": SHOP, "hostType": "github", "repository": "team/shop"}
    one, two = (copilot("user.message", content=text) for text in ("One.", "Two."))
    move = copilot("session.context_changed", cwd=BLOG, branch="draft")
    transcript.append(jsonl(copilot("session.start", context=context), one, move, two))
    assert places(transcript) == [(SHOP, None, REMOTE), (BLOG, None, None)]
    assert transcript.places["Two."].branch == "draft"
