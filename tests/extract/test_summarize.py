from claude_mem.tasks.records import Message, Statement
from claude_mem.tasks.summarize import LONGEST_SUMMARY, summarize, without_choice


def conversation(*turns):
    roles = [("user", "prompt"), ("assistant", "reply")]
    return [
        Message(str(at), roles[at % 2][0], text, at, roles[at % 2][1])
        for at, text in enumerate(turns)
    ]


def aside(kind, text):
    return Message(kind, "assistant", text, 0, kind, "assistant")


EXPORT = conversation(
    "Hi! Can you make the CSV export handle large accounts?",
    "Done! The exporter now writes rows in batches. Here is what changed:\n\n"
    "```python\nrows = list(query)\n```\n"
    "- **Streaming:** `export_rows` yields a thousand rows at a time. It used to load them all.\n\n"
    "The PDF export still needs the same change.",
)


def test_the_request_what_was_done_and_what_is_open():
    summary = summarize(EXPORT, [])
    assert summary.type == "summary"
    assert summary.text == (
        "“Can you make the CSV export handle large accounts?” → "
        "The exporter now writes rows in batches. "
        "Streaming: `export_rows` yields a thousand rows at a time. "
        "The PDF export still needs the same change."
    )


def test_a_remark_in_brackets_is_not_the_outcome():
    reply = "(The lint warning about imports is older.)\n\nThe exporter writes batches of rows."
    summary = summarize(conversation("Make the CSV export handle large accounts", reply), [])
    assert summary.text.endswith("→ The exporter writes batches of rows.")


def test_a_title_or_else_a_plan_names_the_subject():
    plan = aside("plan", "# Plan: Stream the exports\n\n1. Batch the rows")
    assert summarize([EXPORT[0], plan, EXPORT[1]], []).text.startswith("Stream the exports. “Can")
    titled = [aside("title", "Large CSV exports"), EXPORT[0], plan, EXPORT[1]]
    assert summarize(titled, []).text.startswith("Large CSV exports. “Can")


def test_a_recap_tells_the_work_before_it():
    recap = aside(
        "recap",
        "Summary:\n1. Primary Request and Intent:\n   Move the invoice mailer to the job queue.\n\n"
        "2. Key Technical Concepts:\n   - Retries with backoff and a dead letter table\n\n"
        "8. Current Work:\n   The mailer runs as a job, with three retries.\n\n"
        "9. Optional Next Step:\n   Delete the old cron entry from the deploy script.\n\n"
        "Please go on from where the conversation stopped.",
    )
    assert summarize([recap], []).text == (
        "“Move the invoice mailer to the job queue.” → The mailer runs as a job, with three "
        "retries. Delete the old cron entry from the deploy script."
    )


def test_the_reply_after_files_were_changed_is_the_report():
    messages = conversation(
        "Speed up the nightly invoice report",
        "We could cache the totals, add an index on the customer column, or shard the table.",
        "ok",
        "The report reads its totals from a cache, and takes a minute.",
    )
    assert "could cache" in summarize(messages, []).text
    assert "could cache" not in summarize(messages, [], changes=[2.5]).text


def test_a_commit_tells_what_the_replies_do_not():
    made = aside("commit", "Drop the nightly cleanup job\n\nNobody ran it.\n\ncommit 1a2b3c4")
    titled = [aside("title", "Large CSV exports"), EXPORT[0], made, EXPORT[1]]
    assert "a time. Drop the nightly cleanup job. The PDF" in summarize(titled, []).text


def test_a_request_with_no_answer_is_left_open():
    messages = [*EXPORT, Message("2", "user", "Now paginate the audit log screen", 2)]
    assert summarize(messages, []).text.endswith("“Now paginate the audit log screen” → ?")


def test_it_has_no_word_of_another_language():
    messages = conversation(
        "幫我修好登入頁面的逾時問題",
        "已經把逾時改成三十秒，測試全部通過。\n\n還需要更新部署文件和監控面板的設定。",
    )
    assert summarize(messages, []).text == (
        "“幫我修好登入頁面的逾時問題” → 已經把逾時改成三十秒，測試全部通過。"
        "還需要更新部署文件和監控面板的設定。"
    )


def test_a_long_stretch_stays_short():
    turns = [
        text
        for part in ("billing", "search", "export", "login", "upload")
        for text in (
            f"Refactor the {part} module so that {'every caller and ' * 30} the tests agree",
            f"I moved the {part} logic {'out of the handlers and ' * 30} into a service.\n" * 9,
        )
    ]
    summary = summarize(conversation(*turns), [])
    assert "upload logic" in summary.text
    assert len(summary.text) <= LONGEST_SUMMARY


def test_none_is_made_that_only_repeats_a_memory():
    messages = conversation(
        "We decided to keep sessions in Redis",
        "Understood: sessions are kept in Redis, as decided.",
    )
    assert summarize(messages, [])
    memory = Statement("We decided to keep sessions in Redis.", "decision")
    assert summarize(messages, [memory]) is None


def test_none_is_made_without_an_outcome():
    assert summarize(conversation("hello", "Hi! How can I help you today?"), []) is None
    assert summarize(conversation("你好", "你好！有什么可以帮你的吗？"), []) is None
    cut_off = conversation("Fix the flaky upload test", "Let me read the upload test file first:")
    assert summarize(cut_off, []) is None
    assert summarize([], []) is None


def test_a_list_that_ends_a_report_is_what_is_open():
    messages = conversation(
        "Move the invoice mailer to the job queue",
        "The mailer now runs as a job with retries.\n\n## Next steps\n1. Drop cron\n2. Add alerts",
    )
    assert summarize(messages, []).text.endswith("retries. Next steps: Drop cron; Add alerts.")


def test_a_choice_that_was_changed_is_left_out():
    said = Message(
        "1", "user", "Use Go for the worker, keep jobs in Redis, deploy on Fly. Thanks.", 0
    )
    left = without_choice(said, "Keep jobs in Redis.")
    assert left.text == "Use Go for the worker, deploy on Fly. Thanks."


def test_a_list_keeps_the_line_that_it_needs_and_code_stays_as_it_is():
    messages = conversation(
        "Tidy up the build scripts",
        "I removed three unused targets from the Makefile:\n\n"
        "- **`bundle`**, which packed `src/**` for the old host\n\n"
        "Both callers are in [ci.yml](ci.yml#L3) and [ci.yml](ci.yml#L9), and still need a look.",
    )
    assert summarize(messages, []).text == (
        "“Tidy up the build scripts” → I removed three unused targets from the Makefile: "
        "`bundle`, which packed `src/**` for the old host. "
        "Both callers are in ci.yml, and still need a look."
    )


def test_a_remark_about_nothing_that_was_asked_is_no_summary():
    remark = "Now I have a clear picture of the trouble. Let me work out a design for the fix."
    assert summarize(conversation("go on", remark), []) is None
