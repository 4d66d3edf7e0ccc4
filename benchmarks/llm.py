"""Extraction with a large model, measured with no hosted one.

python -m benchmarks.llm record DATA FOLDER  saves each question as questions/NAME/NNN.json
python -m benchmarks.llm play DATA FOLDER    plays back answers/NAME/NNN.json, and scores
python -m benchmarks.llm serve DATA FOLDER   serves those answers to `benchmarks.replay --config`

Answers are kept by prompt, so they also serve when batches are cut differently. No answer has been
given while the questions are recorded, so these show no known memories. Instead, an answer may name
a memory of an earlier answer, as "003/m2". That counts only if the daemon then shows the memory.
"""

import argparse
import json
import signal
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from difflib import SequenceMatcher
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from pathlib import Path

from benchmarks.harness import Home
from benchmarks.memories import samples
from benchmarks.replay.history import History, is_set_aside, names
from benchmarks.replay.measures import Moment, Replay, score, table
from benchmarks.replay.session import Session
from claude_mem.client.protocol import Json
from claude_mem.tasks.text.tokens import count_tokens

PAIRS = Path(__file__).parent / "memories/sets/changes_unseen.tsv"
REPLY_END = 500  # characters: the LLM is shown fewer
Model = Callable[[Json], list[Json]]  # from a request to the memories of its answer


def material_of(request: Json) -> Json:
    return json.loads(request["messages"][-1]["content"])


def turns_of(request: Json) -> list[list]:
    return [turn for one in material_of(request).get("conversations", []) for turn in one]


class Recorder:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self.folder, self.count = folder, 0

    def __call__(self, request: Json) -> list[Json]:
        self.count += 1
        text = json.dumps(request, ensure_ascii=False, indent=1)
        (self.folder / f"{self.count:03}.json").write_text(text, encoding="utf-8")
        return []


class Player:
    def __init__(self, folder: Path, histories: list[str]) -> None:
        self.unanswered = 0
        # For each prompt, the replies that came before it, each with the memories found then.
        self.saved: dict[str, list[tuple[str, list[Json]]]] = defaultdict(list)
        for name in histories:
            texts: dict[str, str] = {}
            for file in sorted(folder.glob(f"answers/{name}/*.json")):
                request = json.loads((folder / "questions" / name / file.name).read_bytes())
                self._learn(request, json.loads(file.read_bytes())["memories"], file.stem, texts)

    def _learn(self, request: Json, memories: list[Json], file: str, texts: dict[str, str]) -> None:
        texts |= material_of(request)["known"]
        texts |= {f"{at}{one['id']}": one["text"] for one in memories for at in ("", f"{file}/")}
        for one in memories:
            one["repeats"] = texts.get(one["repeats"])
            one["replaces"] = [texts[name] for name in one["replaces"] if name in texts]
        for number, before, prompt in turns_of(request):
            self.saved[prompt].append((before, [one for one in memories if one["turn"] == number]))

    def __call__(self, request: Json) -> list[Json]:
        shown = {text: name for name, text in material_of(request).get("known", {}).items()}
        answer: list[Json] = []
        for number, before, prompt in turns_of(request):
            # Capture may since have learned to take a template off a prompt.
            saved = self.saved.get(prompt) or [
                one for text in self.saved if prompt[:80] in text for one in self.saved[text]
            ]
            self.unanswered += not saved
            _, memories = max(
                saved,
                key=lambda one: SequenceMatcher(None, one[0], before).quick_ratio(),
                default=("", []),
            )
            for one in memories:
                links = {
                    "repeats": shown.get(one["repeats"]) or shown.get(one["text"]),
                    "replaces": [shown[text] for text in one["replaces"] if text in shown],
                }
                answer.append(one | links | {"id": f"m{len(answer) + 1}", "turn": number})
                shown[one["text"]] = answer[-1]["id"]
        return answer


@contextmanager
def serving(model: Model, spent: Counter, port: int = 0) -> Iterator[Json]:
    """An OpenAI-compatible server on loopback. Yields the settings that lead to it."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer = json.dumps({"memories": model(request)}, ensure_ascii=False)
            sent = [one["content"] for one in request["messages"]]
            tokens = count_tokens("".join([*sent, json.dumps(request["response_format"]), answer]))
            spent.update(tokens=tokens, prompts=len(turns_of(request)), questions=1)
            choice = {"message": {"content": answer}, "finish_reason": "stop"}
            reply = {"choices": [choice], "usage": {"total_tokens": tokens}}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                "llm_provider": "openai",
                "llm_base_url": f"http://127.0.0.1:{server.server_port}",
                "llm_daily_tokens": 10**9,
            }
        finally:
            server.shutdown()


def backfill(history: History, home: Home, settings: Json, live: bool) -> Replay:
    """Of the replies it writes only the ends that precede a prompt, which saves embedding."""
    moments = []
    for number, past in enumerate(history.sessions):
        session = Session(home, home.project(), past["session"], past["branch"])
        said = [event for event in past["events"] if event["kind"] in ("user", "assistant")]
        for before, event in pairwise([{}, *said]):
            if event["kind"] == "user":
                if before.get("kind") == "assistant":
                    session.reply(before | {"text": before["text"][-REPLY_END:]}, before_tool=False)
                session.prompt(event)
                moments.append(Moment("prompt", number, event, history.label(event)))
        session.flush()
        if live:
            refined(home, settings)
    return Replay(history.name, moments, refined(home, settings))


def refined(home: Home, settings: Json) -> list[Json]:
    """The LLM is turned on once all is read, so that batches are the same in every run."""
    home.configure(quiet_minutes=0)
    home.sync()
    home.configure(**settings, quiet_minutes=0)
    home.sync()
    return home.ask("list", all=True, status="any", limit=0)["memories"]


def changes(home: Home, settings: Json) -> str:
    """Each pair is a project of its own, typed in two conversations a week apart."""
    lines = PAIRS.read_text("utf-8").splitlines()
    pairs = [line.split("\t") for line in lines if not line.startswith("#")]
    typed = []
    for number, (relation, *said) in enumerate(sorted(pairs, key=lambda pair: pair[1])):
        project = home.project(f"pair-{number}")
        first, _ = (home.converse(project, said[at], days_ago=8 - 7 * at) for at in (0, 1))
        typed.append((relation, first.ids[0]))
    retired = {one["message"] for one in refined(home, settings) if one["status"] == "superseded"}
    found, lost = (
        [first in retired for relation, first in typed if (relation == "replaces") == is_change]
        for is_change in (True, False)
    )
    return (
        f"Changes found           {sum(found)} of {len(found)}\n"
        f"True memories retired   {sum(lost)} of {len(lost)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.llm",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("action", choices=("record", "play", "serve"))
    parser.add_argument("data", type=Path, help="the folder that holds histories/")
    parser.add_argument("folder", type=Path, help="for questions and answers")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--history", nargs="+", help="names, or their ends; else those set aside")
    which.add_argument("--pairs", action="store_true", help=f"the pairs of {PAIRS.name}")
    parser.add_argument("--live", action="store_true", help="ask after each conversation")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--samples", type=Path, help="a folder for random memories, for a judge")
    options = parser.parse_args()
    chosen = ["pairs"] if options.pairs else histories(options.data, options.history)
    if not chosen:
        parser.error(f"{options.data / 'histories'} holds no such history")
    player, spent, replays, found = Player(options.folder, chosen), Counter(), [], []
    if options.action == "serve":
        serve(player, spent, options.port)
    for name in chosen if options.action != "serve" else []:
        model = (
            player if options.action == "play" else Recorder(options.folder / "questions" / name)
        )
        with Home() as home, serving(model, spent) as settings:
            if options.pairs:
                scores = changes(home, settings)
            else:
                replays.append(
                    backfill(History.load(options.data, name), home, settings, options.live)
                )
                found += samples.of(home, replays[-1].memories)
                rows = table(score(replays)).splitlines()
                scores = "\n".join(row for row in rows if row.startswith("Extraction"))
    if options.action == "play":
        print(scores)
    if options.samples:
        samples.write(found, options.samples)
    print(
        f"Tokens a prompt         {spent['tokens'] / max(1, spent['prompts']):>6.0f}  "
        f"{spent['prompts']} prompts in {spent['questions']} questions; "
        f"{player.unanswered} had no saved answer"
    )


def histories(data: Path, ends: list[str] | None) -> list[str]:
    return [
        one for one in names(data) if (one.endswith(tuple(ends)) if ends else is_set_aside(one))
    ]


def serve(player: Player, spent: Counter, port: int) -> None:
    with serving(player, spent, port) as settings:
        words = (f"'{key}={json.dumps(value)}'" for key, value in settings.items())
        print("--config", *words, flush=True)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            signal.pause()


if __name__ == "__main__":
    main()
