import errno
import threading

import pytest

from claude_mem.tasks.queue import RETRIES, Blocked, Job, Queue


@pytest.fixture
def start(tmp_path):
    queues = []

    def start(*jobs):
        queues.append(queue := Queue(tmp_path / "queue.db", jobs))
        queue.start()
        return queue

    yield start
    queues[0].stop(wait=True)


def job(name, todo, ran, action=lambda id: None):
    def run(id):
        ran.append((name, id))
        action(id)
        todo.remove(id)

    return Job(name, lambda limit: todo[:limit], run)


def test_urgent_work_overtakes_what_is_queued(start):
    ran, urgent, begun, go_on = [], [], threading.Event(), threading.Event()
    slow = job("backlog", [1, 2, 3], ran, lambda id: (begun.set(), go_on.wait(10)))
    queue = start(job("live", urgent, ran), slow)
    assert begun.wait(10)
    urgent.append(9)
    go_on.set()
    assert queue.wait_until_idle(10)
    assert ran == [("backlog", 1), ("live", 9), ("backlog", 2), ("backlog", 3)]


def test_a_task_that_always_fails_is_given_up_and_the_rest_goes_on(start):
    def fail_on_two(id):
        if id == 2:
            raise ValueError("what the user said")

    ran, todo, later = [], [1, 2, 3], [7]
    queue = start(job("first", todo, ran, fail_on_two), job("second", later, ran))
    assert queue.wait_until_idle(10)
    assert (todo, later, ran.count(("first", 2))) == ([2], [], 1 + RETRIES)
    assert "ValueError" in queue.failed["first", 2]
    assert "said" not in queue.failed["first", 2]


@pytest.mark.parametrize("error", [Blocked("no network", 86_400), OSError(errno.ENOSPC, "full")])
def test_a_blocked_job_pauses_without_failing(start, error):
    errors, ran, todo = [error], [], [1, 2]

    def raise_once(id):
        if errors:
            raise errors.pop()

    queue = start(job("only", todo, ran, raise_once))
    assert queue.wait_until_idle(10)
    assert (todo, list(queue.blocked), queue.failed) == ([1, 2], ["only"], {})
    queue.try_again()
    assert queue.wait_until_idle(10)
    assert (todo, queue.blocked) == ([], {})
