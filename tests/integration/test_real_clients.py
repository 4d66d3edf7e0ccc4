"""The assistants themselves, in a network that holds only a mock model."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.integration import mock_model
from tests.integration.support import ROOT, needs, write

PROGRAMS = ROOT / ".ci" / "node_modules" / ".bin"
ISOLATED = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
PORT = 8123
URL = f"http://127.0.0.1:{PORT}"

COMMANDS = {
    "claude-code": ["claude", "--allowedTools", "mcp__claude-mem,Bash", "-p"],
    "codex": [
        *["codex", "exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access"],
        *["-c", "mcp_servers.claude-mem.required=true"],  # or its first turn does not wait for it
        *["-c", "mcp_servers.claude-mem.startup_timeout_sec=120"],
    ],
    "gemini": [
        "gemini",
        "-m",
        "gemini-2.5-flash",
        "--allowed-tools",
        "mcp_claude-mem_get_memory,run_shell_command",
        "-p",
    ],
}
# Their programs under node_modules. A title of ours spares the model a request for one.
OTHER_COMMANDS = {
    "opencode 1": ["opencode-*/bin/opencode", "run", "--title", "Chat"],
    "opencode 2": ["@opencode/cli-*/bin/opencode", "run", "--title", "Chat", "--standalone"],
    "copilot": [".bin/copilot", "--allow-all-tools", "-p"],
}
ENVIRONMENT = {
    "ANTHROPIC_BASE_URL": URL,
    "ANTHROPIC_API_KEY": "dummy",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "MOCK_API_KEY": "dummy",
    "GOOGLE_GEMINI_BASE_URL": URL,
    "GEMINI_API_KEY": "dummy",
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
    "COPILOT_OFFLINE": "true",
    "COPILOT_PROVIDER_TYPE": "anthropic",
    "COPILOT_PROVIDER_BASE_URL": URL,
    "COPILOT_PROVIDER_API_KEY": "dummy",
    "COPILOT_MODEL": "claude-sonnet-4.5",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "npm_config_offline": "true",  # OpenCode 1 tries to install a package before it loads plugins
}
OPENCODE_CONFIG = {
    "model": "anthropic/claude-sonnet-4-5",
    "provider": {"anthropic": {"options": {"baseURL": f"{URL}/v1"}}},
}
CODEX_CONFIG = f"""\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.daemon_auto_start = false
features.daemon_updates = false

[model_providers.mock]
name = "mock"
base_url = "{URL}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
"""
GEMINI_SETTINGS = """\
{
  // The real client has to accept this comment.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false}
}
"""
DECISIONS = {
    "claude-code": "We decided to use RabbitMQ for the invoice queue.",
    "codex": "We decided to render the monthly reports with WeasyPrint.",
    "gemini": "We decided to store uploaded avatars in MinIO.",
}

pytestmark = [
    needs("unshare"),
    needs("ip"),
    pytest.mark.skipif(not PROGRAMS.is_dir(), reason="run .ci/clients to install the assistants"),
]


def require_clients():
    if not PROGRAMS.is_dir():
        pytest.skip("run .ci/clients to install the assistants")
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("this system gives a user no network namespace")


@pytest.fixture
def talk(home, app):
    """Connects the clients. Runs one turn of one, and gives the model's requests as text."""
    require_clients()
    subprocess.run(["git", "init", "-q", app], check=True, env=home.env)
    write(home.path / ".codex/config.toml", CODEX_CONFIG)
    write(home.path / ".gemini/settings.json", GEMINI_SETTINGS)
    write(home.path / ".config/opencode/opencode.json", json.dumps(OPENCODE_CONFIG))
    home.configure(headless_counts=True)
    home.run("connect", "--yes", *COMMANDS, "opencode", "copilot")
    home.sync()
    # None of our variables: the entries have to find the daemon by themselves.
    bare = {"HOME": str(home.path), "PATH": home.env["PATH"], **ENVIRONMENT}
    bare["PATH"] += f":{shutil.which('node').rpartition('/')[0]}"

    def turn(client, prompt, *replies):
        program, *flags = (COMMANDS | OTHER_COMMANDS)[client]
        if client in OTHER_COMMANDS and not (program := next(PROGRAMS.parent.glob(program), None)):
            pytest.skip(f"run .ci/clients to install {client}")
        model = [sys.executable, mock_model.__file__, str(PORT), json.dumps(replies)]
        done = subprocess.run(
            [*ISOLATED, *model, PROGRAMS / program, *flags, prompt],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd=app,
            env=bare,
        )
        assert done.returncode == 0, done.stderr
        home.sync()
        return [json.dumps(request) for request in json.loads(done.stdout)]

    return turn


def stored(home, kind):
    return [
        one
        for one in map(json.loads, home.run("export").stdout.splitlines())
        if one.get("record") == kind
    ]


def test_what_one_client_is_told_reaches_them_all_and_is_not_captured_again(home, app, talk):
    for client, decision in DECISIONS.items():
        talk(client, decision, "Understood.")
    said = {one["text"] for one in stored(home, "message")}
    assert said == {*DECISIONS.values(), "Understood."}
    # The brief holds no passages, so only the prompt's hook and MCP can bring these.
    home.converse(app, "Why was the nightly backup slow?", "The backup was slow due to gzip -9.")
    home.converse(app, "Which font do badges have?", "The badges are printed in Garamond.")
    home.sync()
    said = {one["text"] for one in stored(home, "message")}

    home.configure(
        headless_counts=True, max_items=12, max_tokens=1200, receipt=True, reranker_model=""
    )
    question = "Why was the nightly backup slow?"
    for client in DECISIONS:
        recall = ["get_memory", {"query": "font of the badges"}]
        first, second = talk(client, question, recall, "The badges are printed in Garamond.")
        for word in ("RabbitMQ", "WeasyPrint", "MinIO", "gzip -9"):
            assert word in first, client
        assert second.count("Garamond") > first.count("Garamond"), client

    messages = [one["text"] for one in stored(home, "message")]
    assert set(messages) == said
    assert messages.count(question) == 4
    assert messages.count("The badges are printed in Garamond.") == 1
    decisions = [one for one in stored(home, "memory") if one["type"] == "decision"]
    assert [one["times_said"] for one in decisions] == [1, 1, 1]


def test_a_cure_found_in_one_client_reaches_each_model_with_the_first_failure(home, talk):
    wrong, right = "git status --terse", "git status --short"
    mended = [["shell", wrong], ["shell", right], "The tree is clean."]
    talk("claude-code", "Is anything uncommitted?", *mended)
    for client in COMMANDS:
        home.configure(headless_counts=True, brief=False, recall_on_prompt=False)
        first, second = talk(client, "Tidy up", ["shell", f"{wrong} ."], "I see.")
        assert right not in first and f"What worked: `{right}`" in second, client


def test_a_task_begun_in_claude_code_is_continued_in_codex(home, talk):
    report = "Invoices are exported in batches now.\n\nThe credit notes still need the same change."
    work = ["shell", "git switch -c batches"]
    talk("claude-code", "Make the invoice export handle large accounts", work, report)
    (request,) = talk("codex", "continue", "On to the credit notes.")
    assert "Make the invoice export handle large accounts" in request
    assert all(sentence in request for sentence in report.split("\n\n"))


def test_opencode_and_copilot_are_given_everything_and_only_what_was_said_is_captured(
    home, app, talk
):
    cures = {  # one each, as the brief takes up a failure that recurs
        "opencode 1": ("git status --terse", "git status --short"),
        "opencode 2": ("git branch --every", "git branch --all"),
        "copilot": ("git remote --long", "git remote --verbose"),
    }
    mended = [["shell", command] for pair in cures.values() for command in pair]
    talk("claude-code", "Is anything uncommitted?", *mended, "The tree is clean.")
    home.ask("remember", text="Never run migrations on Fridays", cwd=app)
    topics = {
        "opencode 1": ("Why was the nightly backup slow?", "The backup was slow due to gzip -9."),
        "opencode 2": ("Why did the invoice export hang?", "The invoice export hung on a lock."),
        "copilot": ("Why was the login page blank?", "The login page was blank due to a proxy."),
    }
    # Work stopped later than these, so the brief cannot bring them.
    for topic in topics.values():
        home.converse(app, *topic, days_ago=1)
    home.converse(app, "Which font do badges have?", "The badges are in Garamond.", days_ago=1)
    home.configure(headless_counts=True, reranker_model="")
    home.sync()
    before = {one["text"] for one in stored(home, "message")}

    font = {"query": "font of the badges"}
    in_code = {"code": f"return await tools['claude-mem'].get_memory({json.dumps(font)})"}
    tools = {
        "opencode 1": ("bash", "claude-mem_get_memory", font),
        "opencode 2": ("shell", "execute", in_code),
        "copilot": ("bash", "claude-mem-get_memory", font),
    }
    for client, (shell, *recall) in tools.items():
        (wrong, right), (question, answer) = cures[client], topics[client]
        failing = ["tool", shell, {"command": wrong, "description": "Look"}]
        # OpenCode 2 begins before its MCP servers are up.
        waiting = ["until", "get_memory", ["tool", shell, {"command": "sleep 1"}]]
        replies = [failing, waiting, ["tool", *recall], "I see."]
        if client != "opencode 2":
            replies.remove(waiting)
        first, second, *_, last = talk(client, question, *replies)
        assert "Fridays" in first, client
        assert answer in first, client
        assert right not in first and f"What worked: `{right}`" in second, client
        assert last.count("Garamond") > second.count("Garamond"), client

    messages = stored(home, "message")
    assert {one["text"] for one in messages} - before == {"I see.", "Chat"}
    for question, _ in topics.values():
        askers = sorted(one["author"] for one in messages if one["text"] == question)
        assert askers == ["person", "script"]
    errors = [one["excerpt"] for one in stored(home, "action") if one["failed"]]
    assert len(errors) == 6 and "What worked" not in "".join(errors)
