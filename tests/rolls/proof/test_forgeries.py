"""Each way to forge a ledger, signed again with the real keys, is caught at the right entry."""

import pytest

from tests.rolls.proof.forgery import (
    LOG_KEYS,
    OTHER_ORIGIN,
    Forgery,
    event_entry,
    roll_entry,
)


@pytest.fixture
def ledger():
    return Forgery()


def found(report):
    assert report.exit_status == 1
    return report.fault.check, report.fault.entry


def drop_leaving_a_gap(ledger):
    ledger.freeze(5)
    del ledger.entries[4]


def change_a_face(ledger):
    die = ledger.body(4)["dice"][-1]
    die["face"] = die["face"] % 6 + 1


def borrow_a_later_turn(ledger):
    ledger.entries[4]["body"] = roll_entry(2, 9)["body"]


def stop_early_and_blame_the_roller(ledger):
    ledger.body(4).update(dice=ledger.body(4)["dice"][:2], result={"error": "roller failed"})


def pass_true_for_one(ledger):
    rolls = (roll_entry(2, turn) for turn in range(1, 100))
    ledger.entries[1:] = []
    ledger.log_key = LOG_KEYS[0]
    while len(ledger.entries) == 1 or ledger.body(-1)["result"]["drama"] != 1:
        ledger.entries.append(next(rolls))
    ledger.body(-1)["result"]["drama"] = True


FORGERIES = {
    "gap in seq": (1, 4, drop_leaving_a_gap),
    "no first key": (1, 0, lambda f: f.replace(0, event_entry())),
    "key withheld": (1, 6, lambda f: f.withhold(6)),
    "another game's key": (1, 6, lambda f: f.body(6).update(origin=OTHER_ORIGIN)),
    "key of small order": (1, 6, lambda f: f.body(6).update(dice_key="01" + "00" * 31)),
    "body changed": (2, 2, lambda f: f.freeze(2).update(reason="Something else")),
    "roll posing as an event": (2, 4, lambda f: f.entries[4].update(leaf={"kind": "event"})),
    "key posing as an event": (2, 6, lambda f: f.entries[6].update(leaf={"kind": "event"})),
    "event posing as a roll": (2, 4, lambda f: f.entries[4].update(body=f.body(5))),
    "boolean for a number": (2, 4, lambda f: f.body(4).update(version=True)),
    "open roll for nobody": (2, 3, lambda f: f.body(3)["character"].update(number=0)),
    "roll removed": (3, 3, lambda f: f.entries.pop(1)),
    "hidden roll removed": (3, 7, lambda f: f.entries.pop(3)),
    "turn skipped": (3, 4, lambda f: f.replace(4, roll_entry(2, 3))),
    "turn repeated": (3, 4, lambda f: f.replace(4, roll_entry(2, 1, id="again"))),
    "turns restarted": (3, 7, lambda f: f.replace(7, roll_entry(2, 1, generation=1, id="new"))),
    "open roll withheld": (3, 4, lambda f: f.withhold(4)),
    "face changed": (4, 4, change_a_face),
    "another turn's dice": (4, 4, borrow_a_later_turn),
    "old key": (4, 7, lambda f: f.replace(7, roll_entry(2, 3))),
    "key not yet in force": (4, 4, lambda f: f.replace(4, roll_entry(2, 2, generation=1))),
    "another's stream": (4, 4, lambda f: f.replace(4, roll_entry(2, 2, number=3))),
    "open roll on stream 0": (4, 3, lambda f: f.body(3).update(visibility="open")),
    "hidden roll on an open stream": (4, 4, lambda f: f.body(4).update(visibility="gm")),
    "id repeated": (4, 7, lambda f: f.body(7).update(id=f.body(1)["id"])),
    "total changed": (5, 4, lambda f: f.body(4)["result"].update(total=99)),
    "result added to": (5, 4, lambda f: f.body(4)["result"].update(blessed=True)),
    "die left out": (5, 4, lambda f: f.body(4)["dice"].pop()),
    "die too many": (5, 4, lambda f: f.body(4)["inputs"].update(pool=8)),
    "other sides": (5, 4, lambda f: f.body(4).update(dice=[{"sides": 1, "face": 1}] * 9)),
    "roller blamed": (5, 4, stop_early_and_blame_the_roller),
    "endless pool": (5, 4, lambda f: f.body(4)["inputs"].update(pool=10**15)),
    "unknown kind": (None, 5, lambda f: f.entries[5]["leaf"].update(kind="note")),
    "boolean for a turn": (None, 1, lambda f: f.entries[1]["leaf"].update(turn=True)),
    "event with a turn": (None, 5, lambda f: f.entries[5]["leaf"].update(stream=2, turn=3)),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_entry_is_caught(ledger, name):
    check, entry, forge = FORGERIES[name]
    forge(ledger)
    report = ledger.verify()
    assert found(report) == (check, entry)
    assert report.lines()[0].startswith(f"FAILED at entry {entry}: ")


def test_true_in_a_result_is_not_one(ledger):
    pass_true_for_one(ledger)
    assert found(ledger.verify()) == (5, len(ledger.entries) - 1)


def test_the_checkpoint_must_cover_every_entry_and_no_more(ledger):
    assert found(ledger.verify(checkpoint=ledger.checkpoint(7))) == (6, 7)
    whole = ledger.checkpoint()
    ledger.entries.pop()
    assert found(ledger.verify(checkpoint=whole)) == (6, 8)


def test_the_checkpoint_must_be_for_this_tree_and_game_under_the_key_in_force(ledger):
    before = ledger.checkpoint()
    ledger.body(5)["reason"] = "Changed"
    for note in (
        before,
        ledger.checkpoint(key=LOG_KEYS[0]),
        ledger.checkpoint(origin=OTHER_ORIGIN),
    ):
        assert found(ledger.verify(checkpoint=note)) == (6, None)


def test_a_rewrite_that_agrees_with_itself_is_caught_only_by_a_receipt(ledger):
    earlier, later = (ledger.checkpoint(size, key=LOG_KEYS[0]) for size in (4, 5))
    ledger.body(4)["reason"] = "Rewritten"
    assert ledger.verify(earlier).exit_status == 0
    report = ledger.verify(earlier, later)
    assert found(report) == (7, None)
    assert "entries 0 to 4 are not the ones that receipt 2 was signed for" in report.lines()[0]


def test_entries_cut_from_the_end_are_caught_by_a_receipt(ledger):
    receipt = ledger.checkpoint()
    ledger.entries.pop()
    assert ledger.verify().exit_status == 0
    assert found(ledger.verify(receipt)) == (7, None)


def test_a_receipt_must_be_signed_by_the_key_in_force_at_its_size(ledger):
    old, new = LOG_KEYS
    assert ledger.verify(ledger.checkpoint(6, key=old), ledger.checkpoint(7, key=new)).covered == 7
    assert found(ledger.verify(ledger.checkpoint(6, key=new))) == (7, None)
    assert found(ledger.verify(ledger.checkpoint(7, key=old))) == (7, None)


def test_a_receipt_for_another_game_is_named_as_such(ledger):
    assert "another game" in ledger.verify(ledger.checkpoint(origin=OTHER_ORIGIN)).lines()[0]


def test_unknown_body_keys_and_event_types_are_ignored(ledger):
    ledger.body(1)["mood"] = {"stormy": [1, None]}
    ledger.entries.append(event_entry("weather.change"))
    assert ledger.verify().exit_status == 0


@pytest.mark.parametrize("absent", [{"roller": "wfrp"}, {"version": 99}])
def test_a_roller_that_is_not_installed_is_never_a_full_pass(ledger, absent):
    ledger.body(4).update(absent)
    report = ledger.verify()
    assert report.exit_status == 3
    assert "dice verified, rules not replayed" in report.lines()[0]
    change_a_face(ledger)
    assert found(ledger.verify()) == (4, 4)


def test_text_from_the_file_cannot_drive_a_terminal(ledger):
    ledger.body(6)["reason"] = "\x1b[2Jfine\nKey changes: none\u202e"
    [line] = [line for line in ledger.verify().lines() if line.startswith("Key change")]
    assert line.endswith(r"\x1b[2Jfine\nKey changes: none\u202e")
