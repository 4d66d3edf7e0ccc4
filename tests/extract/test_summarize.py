from claude_mem.tasks.records import Message, Statement
from claude_mem.tasks.summarize import LONGEST_SUMMARY, summarize
from claude_mem.tasks.text.sentences import sentences


def conversation(*turns):
    roles = [("user", "prompt"), ("assistant", "reply")]
    return [
        Message(str(at), roles[at % 2][0], text, at, roles[at % 2][1])
        for at, text in enumerate(turns)
    ]


def test_goal_decision_outcome_and_what_is_open():
    messages = conversation(
        "Hi! Can you make the CSV export handle large accounts?",
        "Let me look at the exporter.\n```python\nrows = list(query)\n```",
        "we decided that exports are streamed",
        "Done! I changed the exporter to write rows in batches.\n\n"
        "The PDF export still needs the same change.",
    )
    summary = summarize(messages, [Statement("We decided that exports are streamed.", "decision")])
    assert summary.type == "summary"
    assert sentences(summary.text) == [
        "Goal: Make the CSV export handle large accounts.",
        "We decided that exports are streamed.",
        "Outcome: I changed the exporter to write rows in batches.",
        "Open: The PDF export still needs the same change.",
    ]


def test_it_is_in_the_language_of_the_conversation():
    messages = conversation(
        "幫我修好登入頁面的逾時問題", "已經把逾時改成三十秒，測試全部通過。還需要更新部署文件。"
    )
    assert summarize(messages, []).text == (
        "目標：幫我修好登入頁面的逾時問題。結果：已經把逾時改成三十秒，測試全部通過。待辦：還需要更新部署文件。"
    )


def test_a_long_stretch_stays_short():
    turns = [
        text
        for part in ("billing", "search", "export", "login", "upload")
        for text in (
            f"Refactor the {part} module so that {'every caller and ' * 30} the tests agree",
            f"I moved the {part} logic {'out of the handlers and ' * 30} into a service.",
        )
    ]
    memories = [
        Statement(f"Never import module{n} from the views.", "preference") for n in range(9)
    ]
    summary = summarize(conversation(*turns), memories)
    assert 3 <= len(sentences(summary.text.replace("…", "."))) <= 5
    assert len(summary.text) <= LONGEST_SUMMARY


def test_a_greeting_has_no_summary():
    assert summarize(conversation("hello", "Hi! How can I help you today?"), []) is None
    assert summarize(conversation("你好", "你好！有什么可以帮你的吗？"), []) is None
    assert summarize([], []) is None
