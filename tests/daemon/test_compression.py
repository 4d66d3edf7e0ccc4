import json
from datetime import UTC, datetime

from tests.helpers import hook

RULE = "Never deploy on Fridays."


def test_geminis_brief_comes_again_once_after_a_compression(home, app):
    def briefed():
        return RULE in str(hook(home, "BeforeAgent", app, "talk", "gemini", prompt="Go on"))

    home.ask("remember", text=RULE, cwd=app, type="preference")
    hook(home, "SessionStart", app, "talk", "gemini")
    assert [briefed(), briefed()] == [True, False]
    now = datetime.now(UTC).isoformat()
    texts = ["Tidy the imports", "<state_snapshot>The imports are tidy.</state_snapshot>"]
    records = [
        {"sessionId": "talk", "startTime": now},
        *({"id": text[1:5], "type": "user", "timestamp": now, "content": text} for text in texts),
    ]
    (chats := home.path / ".gemini/tmp/app/chats").mkdir(parents=True)
    (chats.parent / ".project_root").write_text(str(app))
    (chats / "session-1.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records))
    home.sync()
    assert [briefed(), briefed()] == [True, False]
