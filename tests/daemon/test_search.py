import json

import pytest

from benchmarks.harness import Home
from tests.helpers import found, hits, refusal

WEBP = "图片导出格式统一用 WebP"
OTHERS = [
    "数据库我们决定用 PostgreSQL。",
    "提交信息一律用英文。",
    "报表导出格式统一用 CSV。",
    "修复了用户身份验证",
    "用docker部署服务",
    "資料庫備份每天凌晨執行",
    "Watch out: migrations on Fridays lock everyone out.",
    "I prefer small pull requests.",
    "The parser in a.py is written in C++, so don't touch it.",
]


@pytest.fixture(scope="module")
def stocked(models):
    with Home() as home:
        for days_ago, text in enumerate([WEBP, *OTHERS]):
            home.converse(home.project(), text, days_ago=days_ago * 10 + 1)
        home.run(
            "remember",
            "The cache is Redis",
            "--type",
            "decision",
            "--tag",
            "Infra",
            cwd=home.project(),
        )
        home.sync()
        yield home


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("导出图能不能压小一点", "WebP"),
        ("Which format do we export images in?", "WebP"),
        ("用户", "身份验证"),
        ("docker 部署", "docker"),
        ("资料库备份", "備份"),
        ("a.py", "a.py"),
        ("C++", "C++"),
        ("any pitfalls?", "Fridays"),
    ],
)
def test_the_answer_comes_first(stocked, query, answer, fast):
    assert answer in found(stocked, query, stocked.project(), fast=fast)[0]


@pytest.mark.parametrize(
    "query",
    ["don't", '"', "a AND (b OR", "NEAR(x", "*", "🙂", "\0", "x_1 y`", "log\n" * 250_000],
    ids=repr,
)
def test_any_text_is_a_valid_query(stocked, query):
    assert "Fridays" in str(found(stocked, f"migrations {query} migrations", stocked.project()))


def test_a_query_may_start_with_a_dash(stocked):
    assert "docker" in stocked.run("search", "- check docker", cwd=stocked.project()).stdout


def test_an_empty_result_says_why(stocked):
    assert "query is empty" in stocked.run("search", "").stderr
    assert "--all" in stocked.run("search", "cache").stderr
    assert (
        "filters" in stocked.run("search", "cache", "--tag", "none", cwd=stocked.project()).stderr
    )


def test_filters(stocked):
    def search(*flags):
        done = stocked.run(
            "search", "export format", "--json", "--fast", "-k", 50, *flags, cwd=stocked.project()
        )
        return json.loads(done.stdout)["hits"]

    assert [hit["text"] for hit in search("--tag", "infra")] == ["The cache is Redis"]
    assert {hit["type"] for hit in search("--type", "warning")} == {"warning"}
    assert {hit["text"][:4] for hit in search("--since", "5d", "--until", "12h")} == {WEBP[:4]}
    session = search()[0]["session"]
    assert {hit["session"] for hit in search("--scope", f"session:{session}")} == {session}
    assert search("--scope", "global") == []
    assert "2027-03-01" in refusal(stocked, "search", query="x", since="soonish").message
    assert (
        str(stocked.project()) in refusal(stocked, "search", query="x", scope="project:nil").message
    )


def test_the_parts_of_a_score_add_up_and_the_reranker_is_one(stocked):
    first, second = hits(stocked, "image format", stocked.project(), explain=True, fast=False, k=2)
    assert first["score"] == pytest.approx(sum(first["explain"].values()), abs=0.1)
    assert first["score"] >= second["score"]
    assert "reranker" in first["explain"]


def test_a_memory_and_its_passage_take_one_place(stocked):
    assert [
        hit["kind"] for hit in hits(stocked, WEBP, stocked.project(), k=30) if "WebP" in hit["text"]
    ] == ["memory"]


@pytest.mark.parametrize("one_conversation", [True, False])
def test_an_old_exact_answer_beats_200_recent_near_misses(home, app, one_conversation):
    home.converse(app, "The retry limit of the billing webhook is 7 attempts.", days_ago=700)
    misses = [
        f"The retry delay of webhook consumer {number} was looked at again today."
        for number in range(200)
    ]
    for turns in [misses] if one_conversation else [[miss] for miss in misses]:
        home.converse(app, *turns, days_ago=1)
    home.sync()
    assert "7 attempts" in found(home, "What is the retry limit of the billing webhook?", app)[0]


def test_time_words_and_freshness_order_near_ties(home, app):
    for days_ago, part in ((1, "header"), (9, "footer"), (200, "sidebar")):
        home.converse(
            app,
            "Have a look",
            f"The flaky layout test was mended by pinning the {part}.",
            days_ago=days_ago,
        )
    home.sync()
    assert "footer" in found(home, "how was the flaky test mended last week?", app)[0]
    assert "header" in found(home, "上次 flaky test 是怎么修的", app)[0]
    freshness = [
        hit["explain"].get("freshness", 0) for hit in hits(home, "flaky", app, explain=True)
    ]
    assert 0 == min(freshness) < max(freshness) <= 0.15


def test_a_memory_gets_no_credit_for_the_words_of_the_memory_stored_beside_it(home, app):
    chatter = ["Noted.", "Tidy up the footer", "The footer is tidy.", "Thanks a lot", "Welcome."]
    home.converse(app, "We use Bazel", *chatter, "We deploy on Fridays", days_ago=3)
    home.sync()
    memories = hits(home, "Bazel", app, explain=True, type="fact")
    assert [(hit["text"], "words nearby" in hit["explain"]) for hit in memories] == [
        ("We use Bazel.", True),
        ("We deploy on Fridays.", False),
    ]


def test_a_cached_result_gives_way_to_any_write(home, app):
    first = home.ask("remember", text="Deploys are on Tuesdays", cwd=app)
    assert found(home, "deploys", app) == found(home, "deploys", app) == [first["text"]]
    home.ask("edit", id=first["id"], text="Deploys are on Mondays")
    assert found(home, "deploys", app) == ["Deploys are on Mondays"]
    home.ask("forget", ids=[first["id"]])
    assert found(home, "deploys", app) == []


@pytest.mark.parametrize("question", ["Why are exports streamed?", "导出为什么是流式的？"])
def test_a_question_of_why_prefers_the_passage_with_a_reason(home, app, question):
    for reply in ("Exports are streamed now.", "Exports are streamed since files got huge."):
        home.converse(app, "Have a look", reply)
    home.sync()
    first, second, *_ = hits(home, question, app, explain=True)
    assert "huge" in first["text"]
    assert "reason" in first["explain"].keys() - second["explain"].keys()


def test_a_search_with_nothing_good_says_so(stocked):
    def search(query, **fields):
        return stocked.ask("search", query=query, cwd=stocked.project(), fast=True, **fields)

    never_discussed = search("Which Kubernetes ingress controller did we pick?")
    assert len(never_discussed["hits"]) == 5
    assert all(hit["weak"] for hit in never_discussed["hits"])
    assert "never discussed" in never_discussed["note"]
    assert search("Which Kubernetes ingress controller did we pick?", weak=False)["hits"] == []
    known = search("migrations on Fridays", weak=False)
    assert "Fridays" in known["hits"][0]["text"]
    assert (known["hits"][0]["probability"] > 0.5, known["note"]) == (True, "")
