"""Floors for the shipped weights, on model-written sets that they were not fitted on."""

from itertools import permutations

from benchmarks.memories.material import written_groups
from benchmarks.memories.written import EXAMPLES, SETS, rows
from claude_mem.tasks.change import reconcile
from claude_mem.tasks.extract import extract
from claude_mem.tasks.models.classifier import WEIGHTS
from claude_mem.tasks.records import Known, Message, Statement

SENTENCES = rows(SETS / "sentences.tsv")
PAIRS = rows(SETS / "changes_varied.tsv") + rows(SETS / "changes_typed.tsv")


def share(outcomes):
    outcomes = list(outcomes)
    return sum(outcomes) / len(outcomes)


def test_what_lasts_is_kept_and_little_else(classifier):
    def is_kept(text):
        found = extract(Message("m", "user", text, 0), [], classifier)
        return any(not statement.suggested for statement in found)

    assert share(is_kept(text) for type, _, _, text in SENTENCES if type != "none") >= 0.8
    assert share(is_kept(text) for type, _, _, text in SENTENCES if type == "none") <= 0.06


def test_rules_and_requests_name_their_activity(classifier):
    assert (
        share(
            classifier.read(text).activities[activity] > 0.5
            for _, _, activity, text in SENTENCES
            if activity != "-"
        )
        >= 0.75
    )


def test_changes_are_found_and_true_memories_stay(classifier):
    def retires(old, new):
        return bool(
            reconcile(Statement(new, "fact"), 2, [Known(1, old, "fact", 1)], classifier).replaces
        )

    assert share(retires(old, new) for relation, old, new in PAIRS if relation == "replaces") >= 0.6
    assert share(retires(old, new) for relation, old, new in PAIRS if relation == "both") <= 0.04


def test_the_sets_are_not_among_the_examples():
    taught = {
        tuple(row[1:] if len(row) == 3 else row[3:])
        for file in EXAMPLES.glob("*.tsv")
        for row in rows(file)
    }
    taught |= {pair for group in written_groups() for pair in permutations(group, 2)}
    assert taught.isdisjoint([(row[3],) for row in SENTENCES] + [tuple(row[1:]) for row in PAIRS])


def test_the_weights_stay_small():
    assert WEIGHTS.stat().st_size < 15_000_000
