from tests.helpers import files_holding, hook
from tests.work.support import Worker


def test_a_handoff_that_quoted_the_start_of_a_forgotten_text_is_cleared(home, app):
    request = "Move the capybara ledger " + "and the next table " * 150 + "to the new host."
    worker = Worker(home, app, request, 1).edit(app / "ledger.py").say("The tables are moved.")
    home.sync()
    assert "capybara" in (told := str(hook(home, "SessionStart", app))) and "new host" not in told
    assert home.ask("forget", matching=request, session=worker.session)["messages"] == 1
    home.sync()
    assert files_holding(home, "capybara") == []
