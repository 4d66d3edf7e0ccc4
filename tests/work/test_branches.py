from tests.helpers import files_holding
from tests.work.support import Worker


def test_a_branch_name_is_admitted_like_any_text(home, app):
    token = "ghp_" + "aB3dE6gH9" * 4
    home.configure(forbidden_keywords=["nightjar"])
    for branch in ("feature/Nightjar-launch", f"try/{token}", "fix/footer"):
        Worker(home, app, f"Task {len(branch)}", 1, branch).say("Done.")
    assert home.sync()["sessions"] == 3
    assert files_holding(home, "nightjar-") == files_holding(home, token) == []
    assert home.ask("sessions", cwd=app, branch="fix/footer")["total"] == 1
