"""Have release 1.0 write the files of this folder. In a checkout of it, commit c6f183d, run:

PYTHONPATH=. python /path/to/make.py
"""

import gzip
import json
import shutil
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

from benchmarks.harness import DAY, Home, Transcript
from tests.daemon.test_llm import Model

HERE, SHOP, START = Path(__file__).parent, "/src/shop", 1_780_000_000
RECAP = "This session is being continued from a previous conversation.\nSummary:\n"


class Talk:
    count = 0

    def __init__(self, home, session, **fields):
        Talk.count += 1
        self.transcript = Transcript(home.transcripts / "shop", SHOP, session)
        self.time, self.fields = START + Talk.count * DAY, fields

    def ask(self, text, **fields):
        return self.write("user", text, **fields)

    def say(self, text):
        return self.write("assistant", [{"type": "text", "text": text}])

    def run(self, command, error=""):
        id = f"call-{self.time}"
        call = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}
        result = {"type": "tool_result", "tool_use_id": id, "content": error}
        return self.write("assistant", [call]).write("user", [result | {"is_error": bool(error)}])

    def note(self, **record):
        self.transcript.append([record | {"sessionId": self.transcript.session}])
        return self

    def write(self, role, content, **fields):
        self.time += 10
        id = f"{self.transcript.session}-{len(self.transcript.ids)}"
        record = self.transcript.record(role, "", self.time, id)
        record["message"]["content"] = content
        self.transcript.append([record | self.fields | fields])
        return self


def with_an_llm(home):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    server.requests, server.status, server.finished = [], 200, True
    found = {"text": "Invoices use the blue template.", "type": "decision", "quote": "the blue one"}
    summary = "The invoices were styled with the blue template."
    server.answer = json.dumps({"memories": [found | {"message": 2}], "summary": summary})
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    home.configure(llm_provider="openai", llm_base_url=address, reranker_model="")
    talk = Talk(home, "invoices").ask("Style the invoices.")
    talk.say("Should they use the red or the blue template?")
    talk.ask("hmm the blue one then, invoices look better like that")
    home.sync()
    home.configure(reranker_model="")


def converse(home):
    talk = Talk(home, "setup").ask("Set up the fixtures. We use MySQL.")
    talk.run("python gen.py", "Exit code 1\nbash: line 1: python: command not found")
    talk.say("Only python3 is installed here.").run("python3 gen.py")
    talk.say("I generated the fixtures, and the schema now loads in two seconds.")
    talk.ask("Always write commit messages in German.").say("Understood.")
    talk.ask("Never deploy on Fridays. We use Jest for unit tests.").say("Noted.")
    talk = Talk(home, "changes").ask("We switched to PostgreSQL.").say("Understood.")
    talk.ask("We switched to Vitest for unit tests.").say("Noted.")
    talk.ask("Ok so we use Redis for sessions. The billing cron runs on the Osprey host.")
    talk = Talk(home, "headless", entrypoint="sdk-cli")
    talk.ask("Always write commit messages in English.").say("Fix the importer")
    Talk(home, "gone").ask("图片导出格式统一用 WebP。").say("好的。")

    talk = Talk(home, "forgetful").ask("Always deploy through zebrahost. Rename the module.")
    talk.say("I am renaming it.").run("echo 'Always deploy through zebrahost.' >> NOTES")
    talk.ask(f"{RECAP}Always deploy through zebrahost.", isCompactSummary=True)
    talk.ask("The codename is ibis. Check the build.").run("ssh ibis make").run("make check")
    talk.note(type="relocated", relocatedCwd="/src/blog").transcript.cwd = "/src/blog"
    talk.ask("The blog also goes by ibis. Rebuild the feed.").say("The feed is rebuilt.")
    talk = Talk(home, "wiped").note(type="custom-title", customTitle="Quokka audit")
    talk.ask('Check this. <pasted_content id="1">The quokka ledger is off.</pasted_content>')
    talk.run("cat quokka.csv").run('git commit -m "Mend quokka"').say("The sums now agree.")
    talk.ask(f"{RECAP}The quokka ledger was mended.", isCompactSummary=True)
    home.sync()


def curate(home):
    def id_of(words):
        listed = home.ask("list", all=True, status="any", limit=0)["memories"]
        (id,) = (one["id"] for one in listed if words in one["text"] and one["type"] != "summary")
        return id

    home.ask("edit", id=id_of("Redis"), text="Sessions live on the Osprey host")
    home.ask("pin", id=id_of("Fridays"))
    home.ask("restore", id=id_of("Jest"))
    for port in ("8080", "9090"):
        home.ask("remember", text=port, key="port", cwd=SHOP)
    home.ask("remember", text="Answer in short sentences.", type="preference", tags=["style"])
    home.ask("forget", ids=[id_of("zebrahost")])
    home.ask("forget", matching="ibis", cwd=SHOP)
    home.ask("wipe", session="wiped")
    (home.transcripts / "shop/gone.jsonl").unlink()
    home.sync()


if __name__ == "__main__":
    with Home(Path("/tmp/version-1")) as home:
        with_an_llm(home)
        converse(home)
        curate(home)
        home.run("export", HERE / "export.jsonl")
        home.stop()
        (HERE / "memory.db.gz").write_bytes(gzip.compress((home.ours / "memory.db").read_bytes()))
        shutil.copy(home.ours / "forgotten.jsonl", HERE)
        shutil.copytree(home.transcripts / "shop", HERE / "transcripts", dirs_exist_ok=True)
