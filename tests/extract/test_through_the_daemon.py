import pytest


def statuses(home, project):
    listed = home.ask("list", cwd=project, status="any", limit=0)["memories"]
    return {memory["text"]: memory["status"] for memory in listed if memory["type"] != "summary"}


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ("We switched to PostgreSQL", "We switched to PostgreSQL."),
        ("改用 PostgreSQL 了", "改用 PostgreSQL 了。"),
    ],
)
def test_a_choice_and_its_reversal_read_in_either_order(home, change, kept):
    said = [("We use MySQL", 8), ("The tests use SQLite", 5), (change, 1)]
    for name, order in (("forwards", said), ("backwards", said[::-1])):
        for text, days_ago in order:
            home.converse(home.project(name), text, days_ago=days_ago)
            home.sync()
        assert statuses(home, home.project(name)) == {
            "We use MySQL.": "superseded",
            "The tests use SQLite.": "active",
            kept: "active",
        }
