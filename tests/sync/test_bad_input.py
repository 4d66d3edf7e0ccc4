"""Each is reported or waited out, and nothing is lost."""

import gzip
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from claude_mem.client.errors import MemError
from claude_mem.daemon.sync import exchange
from tests.helpers import refusal, statuses
from tests.sync.machines import empty, parcels, settle

PDF, NIGHT = "Invoices are sent as PDF.", "Backups run at night."


def sent(machine, text):
    """The parcel that holds it."""
    before = set(parcels(machine.folder))
    machine.ask("remember", text=text, cwd=machine.shop)
    (parcel,) = set(parcels(machine.sync().folder)) - before
    return parcel


@pytest.fixture
def pair(machine):
    return machine().link(), machine().link()


def test_a_parcel_that_is_not_whole_yet_is_waited_for(pair):
    desk, laptop = pair
    whole = (parcel := sent(desk, PDF)).read_bytes()
    placeholder = parcel.with_name(f".{parcel.name}.icloud")
    for file, data in [
        (placeholder, b"bplist00"),
        (parcel, b""),
        (parcel, whole[:-3]),
        (parcel, whole[:40].ljust(len(whole), b"\0")),
    ]:
        parcel.unlink(missing_ok=True)
        file.write_bytes(data)
        assert "not whole or not downloaded" in laptop.sync().notes()
        assert parcel.name in laptop.notes() and not statuses(laptop)
        file.unlink()
    parcel.write_bytes(whole)
    assert PDF in statuses(laptop.sync()) and not laptop.notes()


def test_forgetting_says_so_while_a_placeholder_may_hold_the_text(pair):
    desk, laptop = pair
    whole = (parcel := sent(desk, PDF)).read_bytes()
    laptop.sync()
    placeholder = parcel.rename(parcel.with_name(f".{parcel.name}.icloud"))
    assert "may still hold" in laptop.ask("forget", matching="as PDF", all=True)["note"]
    assert parcel.name in laptop.notes()
    placeholder.unlink()
    parcel.write_bytes(whole)
    assert not laptop.sync().holds("as pdf") and not laptop.notes()


def test_a_parcel_that_stays_damaged_is_written_again(pair):
    desk, laptop = pair
    (parcel := sent(desk, PDF)).write_bytes(parcel.read_bytes()[:50])
    settle(desk, laptop)
    assert PDF in statuses(laptop) and not laptop.notes()


def test_conflicted_copies_are_read_once_and_erased_too(pair):
    desk, laptop = pair
    parcel = sent(desk, PDF)
    shutil.copy(parcel, parcel.with_stem(f"{parcel.stem} (Ann's conflicted copy 2026-01-01)"))
    shutil.copy(parcel, parcel.with_stem(f"{parcel.stem}.sync-conflict-20260101-120000-ABCDEFG"))
    shutil.copytree(parcel.parent, f"{parcel.parent} (1)")
    (desk.folder / ".DS_Store").write_bytes(gzip.compress(b"not ours"))
    settle(*pair)
    assert list(statuses(laptop)) == [PDF] and not desk.notes()
    assert len(desk.ask("status")["link"]["machines"]) == 2
    laptop.ask("forget", matching="sent as PDF", all=True)
    assert not laptop.holds("sent as pdf") and (desk.folder / ".DS_Store").exists()


def test_a_folder_that_vanishes_is_not_made_again(pair):
    desk, laptop = pair
    away = desk.folder.rename(desk.folder.with_name("away"))
    desk.ask("remember", text=PDF, cwd=desk.shop)
    with pytest.raises(MemError, match="is not there"):
        desk.sync()
    assert not desk.folder.exists()
    away.rename(desk.folder)
    settle(*pair)
    assert PDF in statuses(laptop)


def test_an_emptied_folder_erases_nothing_and_is_filled_again(pair, machine):
    desk, laptop = pair
    sent(desk, PDF), sent(laptop, NIGHT)
    settle(*pair)
    empty(desk.folder)
    desk.exchange()
    assert statuses(desk).keys() == statuses(machine().link()).keys() == {PDF, NIGHT}


def test_the_lost_parcel_of_a_machine_that_has_gone_is_made_up_for(pair, machine, monkeypatch):
    desk, laptop = pair
    parcel = sent(laptop, NIGHT)
    desk.sync()
    parcel.unlink()
    desk.sync()  # it may only have been replaced
    newcomer = machine().link()
    assert not statuses(newcomer)
    monkeypatch.setattr(exchange, "GRACE_SECONDS", 0)
    settle(desk, newcomer)
    assert NIGHT in statuses(newcomer)


def test_a_parcel_of_a_newer_release_is_reported_and_left_alone(pair):
    desk, laptop = pair
    parcel = sent(desk, PDF)
    parcel.write_bytes(newer := gzip.compress(b'{"version": 2}\n["another shape"]\n'))
    sent(laptop, NIGHT)
    laptop.ask("forget", matching="night", all=True)
    assert "newer release" in laptop.notes() and parcel.read_bytes() == newer


def test_a_copied_data_folder_gets_an_identity_of_its_own(machine):
    desk, twin = machine().link(), machine()
    sent(desk, PDF)
    desk.stop(), twin.stop()
    shutil.rmtree(twin.ours)
    shutil.copytree(desk.ours, twin.ours)
    desk.start(), twin.start()
    sent(desk, NIGHT)
    twin.ask("remember", text="Logs are kept for a week.", cwd=twin.shop)
    settle(twin, desk)
    assert len(statuses(desk)) == 3 and desk.state() == twin.state()
    assert "one identity" in twin.notes()
    assert len({one.ask("status")["link"]["machines"][0]["id"] for one in (desk, twin)}) == 2


def test_a_database_that_was_lost_comes_back_from_the_folder(pair):
    desk, laptop = pair
    sent(desk, PDF), sent(laptop, NIGHT)
    desk.stop()
    for file in desk.ours.glob("memory.db*"):
        file.unlink()
    desk.start()
    settle(*pair)
    assert statuses(desk).keys() == statuses(laptop).keys() == {PDF, NIGHT}


def test_with_a_passphrase_the_folder_holds_only_ciphertext(machine):
    desk, laptop = machine().link(passphrase="caf\u00e9 horse"), machine()
    parcel = sent(desk, PDF)
    assert all(one.read_bytes().startswith(b"claude-mem encrypted") for one in parcels(desk.folder))
    assert b"\x1f\x8b\x08" not in parcel.read_bytes() and b"PDF." not in parcel.read_bytes()
    assert b"horse" not in (desk.ours / "link.json").read_bytes()
    for passphrase, advice in [(None, "Add --passphrase"), ("donkey", "another passphrase")]:
        assert advice in refusal(laptop, "link", folder=desk.folder, passphrase=passphrase).message
    assert laptop.ask("status")["link"] is None

    whole = parcel.read_bytes()
    parcel.write_bytes(whole[:-20] + bytes([whole[-20] ^ 1]) + whole[-19:])
    desk.ask("remember", text=NIGHT, cwd=desk.shop), desk.exchange()
    assert list(statuses(laptop.link(passphrase="cafe\u0301 horse"))) == [NIGHT]
    parcel.write_bytes(whole)
    assert PDF in statuses(laptop.sync())


def test_machines_that_linked_apart_say_that_their_passphrases_differ(machine):
    desk, laptop, plain = (
        machine(folder=None).link(passphrase=one) for one in ("horse", "donkey", None)
    )
    for other in (laptop, plain):
        sent(other, PDF)
        shutil.copytree(other.folder, desk.folder, dirs_exist_ok=True)
    assert not statuses(desk.sync())
    assert "another passphrase" in desk.notes() and "not encrypted" in desk.notes()


def test_a_folder_of_which_nothing_can_be_read_is_not_linked(machine):
    desk, laptop = machine().link(passphrase="horse"), machine()
    (first,), last = parcels(desk.folder), sent(desk, PDF)
    last.write_bytes(b"")
    assert "Add --passphrase" in refusal(laptop, "link", folder=desk.folder).message
    first.rename(first.with_name(f".{first.name}.icloud"))
    assert "not downloaded" in refusal(laptop, "link", folder=desk.folder).message
    last.write_bytes(b"claude-mem encrypted 2\nand another shape")
    assert "newer release" in refusal(laptop, "link", folder=desk.folder).message


def test_a_parcel_that_is_closed_to_this_user_is_reported_as_such(pair):
    desk, laptop = pair
    parcel, real = sent(desk, PDF), Path.open

    def denied(path, *arguments, **options):  # a file's mode does not stop root
        if path == parcel:
            raise PermissionError
        return real(path, *arguments, **options)

    with patch.object(Path, "open", denied):
        assert "Mend the permissions" in laptop.sync().notes()
    assert PDF in statuses(laptop.sync())


def test_a_damaged_link_file_is_reported_until_the_next_link(pair):
    desk, laptop = pair
    desk.stop()
    (desk.ours / "link.json").write_text("{")
    desk.start()
    desk.ask("remember", text=PDF, cwd=desk.shop)
    assert "Nothing is synced" in str(desk.ask("status")["problems"])
    settle(desk.link(), laptop)
    assert PDF in statuses(laptop) and not desk.ask("status")["problems"]


def test_what_cannot_be_linked(machine):
    desk = machine().link()
    (own,) = desk.folder.iterdir()
    assert f"Link {desk.folder} instead" in refusal(desk, "link", folder=own).message
    assert "is not a folder" in refusal(desk, "link", folder=desk.path / "typo").message
    assert "holds the database" in refusal(desk, "link", folder=desk.path).message
