from tests.work.test_cures import cures, mend


def test_a_retired_cure_stays_so_until_it_is_restored(home, app):
    mend(home, app)
    id = home.ask("retire", id=str(cures(home)[0]["id"]))["id"]
    mend(home, app, 2)
    assert [one["status"] for one in cures(home)] == ["archived"]
    assert home.ask("restore", id=str(id))["status"] == "active"
