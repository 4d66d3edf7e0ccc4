import json

from tests.helpers import injected
from tests.work.support import Worker
from tests.work.test_cures import CURE, ERROR, fail


def test_a_cure_of_headless_runs_is_told_at_its_failure_but_fills_no_brief(home, app):
    for days_ago in (3, 2):
        worker = Worker(home, app, "Generate the fixtures", days_ago).fail("python gen.py", ERROR)
        worker.say("Only python3 is installed here.").run("python3 gen.py").say("Generated.")
        records = map(json.loads, worker.transcript.path.read_text().splitlines())
        worker.transcript.path.unlink()
        worker.transcript.append(one | {"entrypoint": "sdk-cli"} for one in records)
    home.sync()
    assert CURE not in injected(home, None, app) and CURE in fail(home, app)
    home.configure(headless_counts=True)
    assert CURE in injected(home, None, app)
