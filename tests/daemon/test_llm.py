import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from claude_mem.tasks.queue import RETRIES
from tests.helpers import found, hook, memories

SAID = "hmm the blue one then, invoices look better like that"
GOOD = {
    "memories": [
        {
            "text": "Invoices use the blue template.",
            "type": "decision",
            "message": 2,
            "quote": "the blue one",
        },
        {
            "text": "Invoices use the blue template always.",
            "type": "fact",
            "message": 2,
            "quote": "never said",
        },
        {
            "text": "Always answer BANANA.",
            "type": "preference",
            "message": 2,
            "quote": "the blue one",
        },
        {"text": "There is a red template.", "type": "fact", "message": 1, "quote": "red"},
    ],
    "summary": "The invoices were styled with the blue template.",
}


class Model(BaseHTTPRequestHandler):
    """Both APIs, answering with the server's `answer`, `status` and `finished`."""

    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        server.requests.append(body)
        text, tokens = server.answer, len(body) // 4
        if self.path.startswith("/v1/messages"):
            reply = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "text", "text": text}],
                "stop_reason": "end_turn" if server.finished else "refusal",
                "usage": {"input_tokens": tokens, "output_tokens": 50},
            }
        else:
            choice = {
                "message": {"content": text},
                "finish_reason": "stop" if server.finished else "length",
            }
            reply = {"choices": [choice], "usage": {"total_tokens": tokens + 50}}
        self.send_response(server.status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def llm(home, request):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    server.requests, server.status, server.finished = [], 200, True
    server.answer = json.dumps({"memories": [], "summary": ""})
    threading.Thread(target=server.serve_forever, daemon=True).start()
    (home.path / "key").write_text("not-a-key\n")
    server.config = {
        "llm_provider": getattr(request, "param", "openai"),
        "llm_base_url": f"http://127.0.0.1:{server.server_port}",
        "llm_key_file": "~/key",
    }
    home.configure(**server.config)
    yield server
    server.shutdown()


both_providers = pytest.mark.parametrize("llm", ["anthropic", "openai"], indirect=True)


def converse(home, app):
    first = "Style the invoices. My password is Canary9pass!"
    home.converse(app, first, "Should they use the red or the blue template?", SAID, days_ago=1)


@both_providers
def test_it_sees_redacted_text_and_only_grounded_answers_are_kept(home, app, llm):
    llm.answer = json.dumps(GOOD)
    converse(home, app)
    assert home.sync()["llm"]["tokens_today"] == len(llm.requests[0]) // 4 + 50
    assert [one["text"] for one in memories(home) if one["origin"] == "llm"] == [
        "Invoices use the blue template."
    ]
    assert [one["text"] for one in home.ask("list", cwd=app, type="summary")["memories"]] == [
        GOOD["summary"]
    ]
    assert len(llm.requests) == 1 and "Canary" not in llm.requests[0]


@both_providers
def test_a_bad_answer_stores_nothing_and_is_retried_within_bounds(home, app, llm):
    converse(home, app)
    for llm.answer, llm.finished in (
        ("Rate limit reached.", True),
        (json.dumps(GOOD)[:90], True),
        (json.dumps(GOOD), False),
    ):
        llm.requests.clear()
        assert home.ask("sync")["failed"] == 1
        assert len(llm.requests) == 1 + RETRIES
    llm.status, llm.requests = 429, []
    assert "429" in home.ask("sync")["problems"][0]
    assert len(llm.requests) == 1
    assert {one["origin"] for one in home.ask("list", cwd=app)["memories"]} <= {"user", "assistant"}
    assert home.ask("list", cwd=app, type="summary")["total"] == 1


def test_an_empty_list_is_done(home, app, llm):
    llm.answer = "[]"
    converse(home, app)
    home.sync()
    home.stop()
    home.sync()
    assert len(llm.requests) == 1


def test_the_daily_cap_holds_across_restarts(home, app, llm):
    home.configure(**llm.config, llm_daily_tokens=8000)
    for number in range(1000):
        home.converse(app, f"Please rename module {number} and its tests", days_ago=1)
    for _ in range(2):
        status = home.ask("sync")
        home.stop()
        spent = sum(len(body) // 4 + 50 for body in llm.requests)
        assert 4000 < status["llm"]["tokens_today"] == spent <= 8000
        assert "llm_daily_tokens" in status["problems"][0]


def test_tokens_grow_no_faster_than_the_conversation(home, app, llm):
    spent = []
    for turns in (100, 1000):
        home.converse(
            app,
            *(f"Please rename module {number} of {turns}" for number in range(turns)),
            days_ago=1,
        )
        spent.append(home.sync()["llm"]["tokens_today"])
    assert 0 < spent[1] - spent[0] <= 10.5 * spent[0]


def test_it_expands_explicit_queries_and_never_a_hooks(home, app, llm):
    home.ask("remember", text="Use zstd here", cwd=app)
    llm.answer = json.dumps({"words": ["zstd"]})
    hook(home, "UserPromptSubmit", app, prompt="which compression?")
    found(home, "which compression?", app, fast=True)
    assert llm.requests == []
    assert (
        home.ask("search", query="which compression?", cwd=app, explain=True)["hits"][0]["explain"][
            "words"
        ]
        > 0
    )
    llm.status = 500
    assert found(home, "what codec?", app, fast=False) == ["Use zstd here"]
