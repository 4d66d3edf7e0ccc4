from dataclasses import replace
from itertools import permutations

import pytest

from claude_mem.tasks.change import reconcile, states_choice
from claude_mem.tasks.extract import extract
from claude_mem.tasks.records import Known, Message, Statement, Verdict


@pytest.fixture
def current(classifier):
    def active(*said):
        """What holds after (time, text) pairs have been read in the order given."""
        known = {}
        for time, text in said:
            verdict = reconcile(Statement(text, "fact"), time, list(known.values()), classifier)
            for id in verdict.replaces:
                known[id] = replace(known[id], active=False)
            if verdict.repeats is None:
                id = len(known)
                known[id] = Known(id, text, "fact", time, verdict.replaced_by is None)
            else:
                repeated = known[verdict.repeats]
                known[repeated.id] = replace(repeated, time=max(time, repeated.time))
        return {memory.text for memory in known.values() if memory.active}

    return active


@pytest.mark.parametrize("last", ["We moved to MariaDB", "We use MySQL", "改用 MySQL 了"])
def test_a_chain_of_changes_ends_with_the_last_in_any_order(current, last):
    for said in permutations([(1, "We use MySQL"), (2, "We switched to PostgreSQL"), (3, last)]):
        (text,) = current(*said)
        assert ("MySQL" if "MySQL" in last else "MariaDB") in text


def test_saying_a_superseded_choice_repeats_it_only_before_the_change(classifier):
    known = [
        Known(1, "We use MySQL", "fact", 10, active=False),
        Known(2, "We switched to PostgreSQL", "decision", 20),
    ]
    assert reconcile(Statement("We use MySQL", "fact"), 15, known, classifier) == Verdict(repeats=1)
    assert reconcile(Statement("We use MySQL", "fact"), 25, known, classifier) == Verdict(
        replaces=(2,)
    )


@pytest.mark.parametrize("change", ["We switched to PostgreSQL", "改用 PostgreSQL 了"])
def test_a_switch_leaves_the_choice_for_another_purpose(current, change):
    for said in permutations([(1, "We use MySQL"), (2, "The tests use SQLite"), (3, change)]):
        assert current(*said) == {"The tests use SQLite", change}


def test_a_switch_that_could_mean_two_memories_retires_neither(current):
    said = ["Orders use MySQL", "Invoices use MariaDB", "We switched to PostgreSQL"]
    assert current(*enumerate(said)) == set(said)


def test_the_assistant_never_replaces_the_user(classifier):
    known = [Known(1, "The API uses Postgres", "fact", 1)]
    change = Statement("The API has switched to MySQL", "fact")
    assert reconcile(change, 2, known, classifier, from_user=False) == Verdict()
    assert reconcile(change, 2, known, classifier) == Verdict(replaces=(1,))


@pytest.mark.parametrize(
    "said",
    [
        ["Never deploy on Fridays", "Never deploy on Sundays"],
        ["We use MySQL", "We switched to pnpm"],
    ],
)
def test_what_only_adds_leaves_the_earlier_memory(current, said):
    assert current(*enumerate(said)) == set(said)


def test_another_figure_in_the_same_words_is_a_change(current):
    old, new = "The API listens on port 8080", "The API now listens on port 9090"
    assert current((1, old), (2, new)) == {new}


def test_a_change_is_seen_past_the_reasons(current):
    old = "For variable names, end them with '_n'. This keeps our code easy to read for newcomers."
    new = "From now on, end variable names with '_v'. This is the standard of the whole company."
    assert current((1, old), (2, new)) == {new}


def test_a_repeat_that_gives_the_reason_keeps_it(current):
    fuller = "Always use pnpm, because the workspace depends on it"
    assert current((1, "Always use pnpm"), (2, fuller), (3, "always use pnpm")) == {fuller}


@pytest.mark.parametrize(
    "template",
    [
        "Service svc{0} listens on port 80{0}",
        "The timeout of job {0} is {0} seconds",
        "Note {0}: we use Redis for the cache",
        "We switched Tenant{0} to version {0}",
        "第 {0} 号服务监听 80{0} 端口",
        "小明在第{0}次比赛中跑了{0}分钟，感到很开心",
    ],
)
def test_notes_from_one_template_all_stay(current, template):
    notes = [template.format(number) for number in range(20)]
    assert current(*enumerate(notes)) == set(notes)


def test_a_long_text_is_only_compared_letter_for_letter(current):
    long = "We use MySQL. " + "The schema has many tables. " * 20
    assert current((1, long), (2, "We switched to PostgreSQL"), (3, long.lower())) == {
        long,
        "We switched to PostgreSQL",
    }


@pytest.mark.parametrize(
    ("turns", "conclusion"),
    [
        (
            [
                "I think the timeouts might come from the cache",
                "let's try turning the cache off and see if it helps",
                "It wasn't the cache. It turned out the timeouts were caused by the DNS resolver.",
            ],
            "DNS",
        ),
        (
            [
                "Let's use Redis for the cache",
                "Actually, scratch that. Use Memcached for the cache.",
            ],
            "Memcached",
        ),
        (["可能是缓存的问题", "试试把缓存关掉", "原来是 DNS 解析太慢导致超时"], "DNS"),
    ],
)
def test_of_a_guess_a_test_and_a_retraction_only_the_conclusion_is_current(
    classifier, current, turns, conclusion
):
    messages = [Message(str(time), "user", text, time) for time, text in enumerate(turns)]
    said = [
        (at, memory.text)
        for at, message in enumerate(messages)
        for memory in extract(message, messages[:at], classifier)
        if not memory.suggested
    ]
    (text,) = current(*said)
    assert conclusion in text


@pytest.mark.parametrize(
    ("passage", "states"),
    [
        ("ok so we use MySQL. Can you add the table?", True),
        ("Understood, the database is MySQL.", True),
        ("好的，我们用 MySQL", True),
        ("We could use MySQL or PostgreSQL.", False),
        ("The MySQL manual has a good chapter on indexes.", False),
        ("The tests use SQLite.", False),
    ],
)
def test_a_passage_that_states_the_old_choice(classifier, passage, states):
    assert (
        states_choice(passage, "We use MySQL.", "We switched to PostgreSQL.", classifier) is states
    )


def test_a_passage_about_another_subject_is_not_marked(classifier):
    old, new = "The API listens on port 8080.", "The API now listens on port 9090."
    assert states_choice("I started the API on port 8080.", old, new, classifier)
    assert not states_choice("The proxy listens on port 8080.", old, new, classifier)
