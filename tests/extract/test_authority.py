"""Who may supersede whom, at a given probability, whatever the fitted weights make of a pair."""

from types import SimpleNamespace

import pytest

from claude_mem.tasks.change import reconcile
from claude_mem.tasks.models.classifier import Relation
from claude_mem.tasks.records import Known, Statement


@pytest.mark.parametrize(
    ("probability", "suggested", "from_user", "replaces"),
    [
        (0.95, False, True, (1,)),
        (0.95, True, True, ()),
        (0.99, True, True, (1,)),
        (0.99, False, False, ()),
    ],
)
def test_a_suggestion_has_to_be_surer_and_the_assistant_may_not(
    probability, suggested, from_user, replaces
):
    classifier = SimpleNamespace(compare=lambda *_: Relation(probability, 0, 1 - probability))
    known = [Known(1, "We use MySQL", "fact", 1)]
    change = Statement("We switched to PostgreSQL", "decision", suggested=suggested)
    assert reconcile(change, 2, known, classifier, from_user).replaces == replaces
