"""What travels, who wins, and what stays."""

import shutil
import time

import pytest

from benchmarks.harness import DAY
from claude_mem.daemon.sync import repacking, sending
from tests.helpers import files_holding, found, hits, memories, statuses
from tests.sync.machines import SHOP, parcels, settle, unpacked
from tests.work.support import Worker

MYSQL, POSTGRES = "We use MySQL for the database.", "We switched the database to PostgreSQL."


@pytest.fixture
def pair(machine):
    """The laptop's clock is a month slow."""
    return machine().link(), machine(skew=-30 * DAY).link()


def only(machine):
    (memory,) = memories(machine)
    return memory


def test_a_conversation_arrives_with_its_work_and_its_cure(pair):
    desk, laptop = pair
    worker = Worker(desk, desk.shop, "Generate the fixtures.", 1, "fixtures")
    worker.fail("python gen.py", "bash: python: command not found").run("python3 gen.py")
    worker.edit(desk.shop / "gen.py").say("The fixtures are generated.")
    settle(*pair)
    (session,) = laptop.ask("sessions", cwd=laptop.shop)["sessions"]
    assert (session["scope"], session["branch"], session["files"]) == (SHOP, "fixtures", ["gen.py"])
    assert laptop.ask("lessons", cwd=laptop.shop)["cures"]["total"] == 1
    assert laptop.state() == desk.state()
    before = parcels(desk.folder)
    settle(*pair)
    assert parcels(desk.folder) == before


def test_a_change_made_after_another_wins_whatever_the_clocks_say(pair):
    desk, laptop = pair
    desk.ask("remember", text="Tuesday", key="deploy day", cwd=desk.shop)
    desk.ask("edit", id=only(desk)["id"], text="Wednesday")
    settle(*pair)
    laptop.ask("edit", id=only(laptop)["id"], text="Thursday")
    settle(*pair)
    assert only(desk)["text"] == "Thursday"
    laptop.ask("remember", text="Friday", key="deploy day", cwd=laptop.shop)
    settle(*pair)
    assert statuses(desk) == statuses(laptop) == {"Thursday": "superseded", "Friday": "active"}


def test_a_pin_here_and_an_edit_there_both_hold_and_so_do_both_sayings(pair):
    desk, laptop = pair
    desk.converse(desk.shop, MYSQL, days_ago=40)
    settle(*pair)
    for one in pair:
        one.converse(one.shop, f"Remember: {MYSQL}")
        one.work()
    desk.ask("pin", id=only(desk)["id"])
    laptop.ask("edit", id=only(laptop)["id"], text="We use MySQL 8.")
    settle(*pair)
    for memory in map(only, pair):
        assert (memory["text"], memory["pinned"], memory["times_said"]) == (
            "We use MySQL 8.",
            True,
            3,
        )


def test_histories_that_grew_apart_are_reconciled(machine):
    desk, laptop = machine(), machine()
    desk.converse(desk.shop, MYSQL, days_ago=9)
    laptop.converse(laptop.shop, POSTGRES, days_ago=2)
    for one in (desk, laptop):
        one.ask("remember", text="Invoices are sent as PDF.", cwd=one.shop)
        one.work()
    settle(desk.link(), laptop.link())
    active = sorted(one["text"] for one in memories(desk, status="active"))
    assert active == ["Invoices are sent as PDF.", POSTGRES]
    assert desk.state() == laptop.state()
    shown = hits(desk, "MySQL", desk.shop)
    assert not [one for one in shown if "MySQL" in one["text"] and one["status"] == "active"]


def test_a_second_copy_of_a_history_undoes_nothing(machine):
    desk, laptop = machine().link(), machine(skew=DAY)
    transcript = desk.converse(desk.shop, MYSQL, days_ago=3)
    desk.ask("archive", id=only(desk.sync())["id"])
    desk.sync()
    (laptop.transcripts / "project").mkdir(parents=True)
    (laptop.transcripts / "project" / transcript.path.name).write_text(transcript.path.read_text())
    laptop.checkout("shop")
    laptop.work()
    settle(laptop.link(), desk)
    assert only(laptop)["status"] == only(desk)["status"] == "archived"


def test_a_merge_of_projects_travels(pair):
    desk, laptop = pair
    desk.ask("remember", text=MYSQL, cwd=desk.checkout("old"))
    desk.ask("remember", text="Invoices are sent as PDF.", cwd=desk.shop)
    settle(*pair)
    desk.ask("merge", source="github.com/example/old", into="github.com/example/shop")
    settle(*pair)
    assert MYSQL in found(laptop, "MySQL", laptop.shop)
    assert MYSQL in found(laptop, "MySQL", laptop.checkout("old"))


def test_what_is_kept_out_or_ignored_crosses_in_neither_direction(pair):
    desk, laptop = pair
    client, hidden = desk.checkout("client"), desk.checkout("hidden")
    desk.configure(local_projects=[str(client), "github.com/example/typo"])
    desk.converse(client, "In all my projects, always use the quokka linter.", days_ago=1)
    desk.converse(hidden, "We use wombat for the queue.", days_ago=1)
    desk.ask("remember", text="The numbat host is slow.", cwd=hidden)
    desk.ask("remember", text=MYSQL, cwd=desk.shop)
    desk.work()
    (hidden / ".claude-memignore").write_text("*")
    laptop.converse(laptop.checkout("client"), "We use dingo for the logs.")
    settle(*pair)
    written = b"".join(unpacked(desk.folder))
    assert b"MySQL" in written
    assert not [word for word in (b"quokka", b"wombat", b"numbat", b"hidden") if word in written]
    assert "dingo" not in str(desk.state())
    assert "example/typo" in desk.notes() and "client" not in desk.notes()

    desk.configure()
    settle(*pair)
    assert "dingo" in str(desk.state()) and "quokka" in str(laptop.state())


def test_a_project_is_kept_out_however_it_is_written_and_a_doubt_comes_before_linking(machine):
    desk = machine()
    entries = {
        "quokka": "https://github.com/Example/quokka.git",
        "wombat": "git@github.com:example/wombat.git",
        "numbat": "github.com/example/numbat/",
        "bilby": "$HOME/src/bilby",
    }
    desk.configure(local_projects=[*entries.values(), "shop"])
    for name in [*entries, "shop"]:
        desk.converse(desk.checkout(name), f"The {name} host is slow.")
    desk.work()
    (doubt,) = desk.ask("link", folder=desk.folder, dry_run=True)["notes"]
    assert "'shop'" in doubt
    written = b"".join(unpacked(desk.link().folder)).decode()
    assert "shop host" in written and not [name for name in entries if name in written]


def test_forgetting_reaches_the_parcels_of_a_machine_that_is_away(pair, machine):
    desk, laptop = pair
    laptop.converse(laptop.shop, f"{MYSQL} The client is Heronix.", "Heronix it is. Done.")
    settle(*pair)
    laptop.converse(laptop.shop, "Heronix wants invoices as PDF. Keep the old layout.")
    laptop.work()
    assert desk.holds("heronix")
    desk.ask("forget", matching="Heronix", cwd=desk.shop)
    assert not desk.holds("heronix")
    assert MYSQL in statuses(machine().link())  # the remainder is there

    laptop.skew += 30 * DAY
    settle(laptop, desk)
    assert not laptop.holds("heronix") and not desk.holds("heronix")
    assert "Keep the old layout." in str(desk.state())


def test_an_earlier_wording_goes_too(pair):
    desk, laptop = pair
    id = laptop.ask("remember", text="The client is Heronix.", cwd=laptop.shop)["id"]
    settle(*pair)
    laptop.ask("edit", id=id, text="The client has a name.")
    settle(*pair)
    assert desk.holds("heronix")
    desk.ask("forget", matching="Heronix", all=True)
    settle(*pair)
    assert not desk.holds("heronix") and not laptop.holds("heronix")
    assert only(laptop)["text"] == "The client has a name."


def test_a_secret_that_an_earlier_release_missed_is_not_sent_or_is_taken_back(machine):
    desk, laptop = machine(), machine().link()

    def miss(secret):
        with desk.app.database.write() as db:
            db.execute("UPDATE messages SET text = ?, split = 0", [f"Use password={secret} there."])

    desk.converse(desk.shop, "Log in.")
    desk.work()
    miss("x7kq92mzp4")
    desk.app.queue.wait_until_idle = lambda _: desk.work()
    desk.ask("link", folder=desk.folder)
    desk.exchange()
    assert desk.holds("password=") and not desk.holds("x7kq92mzp4")

    miss("w3jd81nvb6")
    desk.exchange()
    assert laptop.sync().holds("w3jd81nvb6")
    settle(desk, laptop)
    assert not desk.holds("w3jd81nvb6") and not laptop.holds("w3jd81nvb6")


def test_many_tombstones_cost_one_vacuum(pair, monkeypatch):
    desk, laptop = pair
    ids = [desk.ask("remember", text=f"v{n}", key=f"k{n}", cwd=desk.shop)["id"] for n in range(6)]
    settle(*pair)
    for id in ids[1:]:
        desk.ask("forget", ids=[id])
    vacuums, compact = [], laptop.app.database.compact
    monkeypatch.setattr(laptop.app.database, "compact", lambda: vacuums.append(compact()))
    settle(*pair)
    assert (len(vacuums), only(laptop)["text"]) == (1, "v0")


def test_small_parcels_are_merged(machine):
    desk = machine().link()
    id = desk.ask("remember", text="0", key="count", cwd=desk.shop)["id"]
    for number in range(1, 41):
        desk.ask("edit", id=id, text=str(number))
        desk.exchange()
    assert len(parcels(desk.folder)) < 15
    assert only(machine().link())["text"] == "40"


def test_full_parcels_are_left_alone_however_few_their_bytes(machine, monkeypatch):
    monkeypatch.setattr(sending, "MOST_ENTRIES", 2)
    monkeypatch.setattr(repacking, "MANY", 2)
    desk = machine()
    desk.converse(desk.shop, *(f"Step {number}." for number in range(8)))
    desk.work()
    before = parcels(desk.link().folder)
    assert len(before) > 3 and parcels(desk.sync().folder) == before


def test_what_happens_while_unlinked_travels_at_the_next_link(pair):
    desk, laptop = pair
    id = desk.ask("remember", text="The client is Heronix.", cwd=desk.shop)["id"]
    settle(*pair)
    (uid,) = (uid for kind, uid in desk.state() if kind == "memory")
    identity, before = desk.ask("status")["link"]["machines"][0]["id"], parcels(desk.folder)
    desk.ask("unlink")
    desk.ask("forget", ids=[id])
    desk.ask("remember", text=MYSQL, cwd=desk.shop)
    assert parcels(desk.sync().folder) == before and not files_holding(desk, uid)
    settle(desk.link(), laptop)
    assert only(laptop)["text"] == MYSQL and not laptop.holds("heronix")
    assert desk.ask("status")["link"]["machines"][0]["id"] == identity


def test_forgotten_words_travel_when_they_are_saved_or_edited_in_again(pair):
    desk, laptop = pair
    id = desk.ask("remember", text="The client has a name.", cwd=desk.shop)["id"]
    desk.ask("forget", matching="quokka", all=True)
    settle(*pair)
    desk.ask("edit", id=id, text="The client is Quokka.")
    laptop.ask("remember", text="Quokka pays late.", cwd=laptop.shop)
    settle(*pair)
    assert statuses(desk).keys() == {"The client is Quokka.", "Quokka pays late."}
    assert desk.state() == laptop.state()


def test_a_forgotten_sentence_that_is_said_again_leaves_the_machines_alike(pair):
    desk, laptop = pair
    desk.converse(desk.shop, MYSQL, days_ago=1)
    desk.work()
    desk.ask("forget", matching="we do use", all=True)
    desk.converse(desk.shop, "We do use MySQL for the database.", days_ago=-1)
    settle(*pair)
    assert only(laptop)["times_said"] == 2
    assert desk.state() == laptop.state()


def test_what_the_others_would_erase_is_not_written_again_and_again(pair):
    desk, laptop = pair
    id = desk.ask("remember", text="The client has a name.", cwd=desk.shop)["id"]
    desk.ask("forget", matching="quokka", all=True)
    with desk.app.database.write() as db:
        db.execute("UPDATE memories SET text = 'The client is Quokka.' WHERE id = ?", [id])
    settle(*pair), settle(*pair)
    before = parcels(desk.folder)
    settle(*pair)
    assert parcels(desk.folder) == before and not laptop.holds("quokka")


def test_a_summary_made_unaware_of_a_forgetting_is_not_taken(machine):
    desk, laptop = machine().link(), machine().link()
    transcript = desk.converse(desk.shop, "Why is the export slow? Quokka asks.", "A lock.")
    settle(desk, laptop)
    away = desk.folder.with_name("away")
    shutil.copytree(desk.folder, away)
    laptop.ask("link", folder=away)
    laptop.ask("forget", matching="quokka", all=True)
    transcript.say("It is mended, and takes two seconds.", "assistant", time.time() + 60)
    desk.skew = DAY
    assert "Quokka" in str(desk.sync().ask("list", all=True, type="summary"))
    shutil.copytree(desk.folder, away, dirs_exist_ok=True)
    laptop.exchange()
    assert "two seconds" in str(laptop.state()) and "Quokka" not in str(laptop.state())


def test_of_two_values_restored_unaware_of_each_other_the_later_holds(pair):
    desk, laptop = pair
    for value in ("one", "two", "three"):
        desk.ask("remember", text=value, key="release", cwd=desk.shop)
    settle(*pair)
    for one, value in ((laptop, "one"), (desk, "two")):
        listed = one.ask("list", all=True, status="any")["memories"]
        one.ask("restore", id=next(each["id"] for each in listed if each["text"] == value))
    settle(*pair)
    expected = {"one": "superseded", "two": "active", "three": "superseded"}
    assert statuses(desk) == statuses(laptop) == expected


def test_a_summary_that_was_moved_loses_words_that_a_slow_clock_forgot(pair):
    desk, laptop = pair
    turns = "Why is the export slow? Quokka asks.", "It is mended, and takes two seconds."
    desk.converse(desk.shop, *turns)
    settle(*pair)
    laptop.ask("forget", matching="quokka", all=True)
    desk.skew = DAY
    desk.work()
    (summary,) = desk.ask("list", all=True, type="summary")["memories"]
    assert "Quokka" in desk.ask("edit", id=summary["id"], scope="global")["text"]
    settle(*pair)
    assert not desk.holds("quokka") and not laptop.holds("quokka")
