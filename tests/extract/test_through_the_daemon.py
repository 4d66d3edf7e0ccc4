from tests.work.support import Worker


def test_complaints_waivers_and_second_thoughts(home):
    expected = {
        "You always break the tests.": [],
        "测试始终失败": [],
        "No need to run the linter this one time.": [],
        "Admin API keys must have access to all projects.": [
            "Admin API keys must have access to all projects."
        ],
        "We'll use Redis for the queue. Hmm, no: we'll go with SQS.": ["We'll go with SQS."],
        "Мы решили хранить сессии в Redis.": ["Мы решили хранить сессии в Redis."],
    }
    said = {
        text: home.converse(home.project(str(at)), text).ids[0] for at, text in enumerate(expected)
    }
    home.sync()
    listed = home.ask("list", all=True, status="any", limit=0)["memories"]
    assert {
        text: [one["text"] for one in listed if one["message"] == id] for text, id in said.items()
    } == expected
    assert all(one["scope"].startswith("project:") and not one["suggested"] for one in listed)
    assert [one["type"] for one in listed if "Мы" in one["text"]] == ["decision"]


def test_a_prompt_that_ends_a_stretch_is_summarized_with_its_answer(home):
    parts = ["billing", "search", "export", "login", "upload", "mailer", "gateway", "scheduler"]
    turns = [
        text
        for part in parts
        for text in (f"Speed up the slow {part} page", f"The {part} page reads from a cache today.")
    ]
    home.converse(home.project(), *turns, days_ago=1)
    home.sync()
    listed = home.ask("list", cwd=home.project(), type="summary", limit=0)["memories"]
    assert len(listed) == 2
    assert [one["text"] for one in listed if "scheduler" in one["text"]] == [
        "“Speed up the slow scheduler page” → The scheduler page reads from a cache today."
    ]


def test_a_list_opens_with_what_the_user_said_then_cures_then_summaries(home):
    app = home.project()
    home.converse(app, "Never deploy on Fridays.", days_ago=9)
    worker = Worker(home, app, "Generate the fixtures", 5)
    worker.fail("python gen.py", "bash: python: command not found").run("python3 gen.py")
    home.converse(
        app, "Speed up the slow billing page", "The billing page reads from a cache.", days_ago=1
    )
    home.sync()
    listed = home.run("list", cwd=app).stdout
    assert listed.index("Fridays") < listed.index("python3 gen.py") < listed.index("billing page")
