from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claude_mem.daemon.recall.periods import period_in
from claude_mem.daemon.recall.query import parse_prompt, parse_query
from claude_mem.tasks.echo import without_echoes
from claude_mem.tasks.text.sentences import PASSAGE_LENGTH, passage_spans, sentences
from claude_mem.tasks.text.terms import terms
from claude_mem.tasks.text.tokens import count_tokens, shorten

seeded = settings(derandomize=True, deadline=None)
prose = st.lists(
    st.sampled_from(["word ", "句子", "。", ". ", "\n", "\n\n## ", "🙂", "x" * 90]), max_size=400
).map("".join)
NOW = datetime(2026, 6, 15, 12).timestamp()


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("用户", "修复了用户身份验证"),
        ("docker 部署", "用docker部署服务"),
        ("资料库", "資料庫不要直接改"),
        ("user id", "getUserById"),
        ("token_store", "the TokenStore class"),
        ("streaming", "streamed"),
        ("choose", "We chose it"),
        ("rewriting", "wasRewritten"),
        ("ｗｅｂｐ", "WebP"),
    ],
)
def test_a_query_has_the_terms_of_its_text(query, text):
    assert set() < set(terms(query)) <= set(terms(text))


def test_function_words_are_no_terms_but_the_names_of_languages_are():
    assert terms("What's it that we'd do? 这个是不是可以呢") == []
    assert len({*terms("C"), *terms("C++"), *terms("C#")}) == 3


def test_sentences_survive_abbreviations_and_file_names():
    assert sentences("Use a.py, e.g. this one. Then stop。好") == [
        "Use a.py, e.g. this one.",
        "Then stop。",
        "好",
    ]


@seeded
@given(prose)
def test_passages_are_short_and_lose_nothing(text):
    passages = [text[start:end] for start, end in passage_spans(text)]
    assert all(len(passage) <= PASSAGE_LENGTH for passage in passages)
    assert "".join("".join(passages).split()) == "".join(text.split())


@seeded
@given(prose, st.integers(5, 200))
def test_a_shortened_text_is_within_its_budget(text, tokens):
    assert count_tokens(shorten(text, tokens)) <= tokens


def test_chinese_costs_a_token_a_character():
    assert count_tokens("数据库" * 100) == 300


@pytest.mark.parametrize(
    ("words", "inside", "outside"),
    [
        ("last week", "2026-06-08", "2026-06-15"),
        ("昨天", "2026-06-14", "2026-06-10"),
        ("3 days ago", "2026-06-12", "2026-06-01"),
        ("in march", "2026-03-20", "2026-05-20"),
        ("on 7 may 2023", "2023-05-08", "2026-05-08"),
        ("2025年8月", "2025-08-10", "2026-05-10"),
    ],
)
def test_time_words_name_a_period(words, inside, outside):
    start, end = period_in(words, NOW)
    assert start <= datetime.fromisoformat(f"{inside}T12:00").timestamp() <= end
    assert not start <= datetime.fromisoformat(f"{outside}T12:00").timestamp() <= end


def test_may_is_a_verb_too():
    assert period_in("it may fail", NOW) is None


def test_the_query_is_what_was_typed_and_not_the_file_that_gemini_adds():
    typed = "Why does @export.py time out?"
    added = "--- Content from referenced files ---\nimport pelican\n--- End of content ---"
    assert parse_prompt(f"{typed}\n{added}", NOW) == parse_prompt(typed, NOW)


def test_a_pasted_log_is_searched_by_what_it_asks():
    log = (
        "\n".join(f"2026-01-01 10:00:{second:02} INFO worker polled" for second in range(60)) * 400
    )
    assert (
        parse_query(f"{log}\nWhy do large exports time out?", NOW).text
        == "Why do large exports time out?"
    )


def test_an_echo_goes_and_what_is_new_stays():
    reply = "As you decided earlier, exports are streamed to keep memory low. I added a CSV writer."
    assert (
        without_echoes(reply, ["Exports are streamed, to keep memory low."])
        == "I added a CSV writer."
    )
