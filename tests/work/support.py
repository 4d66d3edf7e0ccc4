import time
import uuid

from benchmarks.harness import DAY, Transcript


class Worker:
    """Writes a conversation with tool calls, as Claude Code does, a second a record."""

    def __init__(self, home, cwd, prompt, days_ago=0, branch=None):
        self.transcript = Transcript(home.transcripts / "project", cwd)
        self.session, self.branch = self.transcript.session, branch
        self.time = time.time() - days_ago * DAY - 300
        self.ask(prompt)

    def ask(self, text):
        return self._write("user", text)

    def say(self, text):
        return self._write("assistant", [{"type": "text", "text": text}])

    def run(self, command, output=""):
        return self._call("Bash", {"command": command}, output)

    def fail(self, command, error):
        return self._call("Bash", {"command": command}, f"Exit code 1\n{error}", failed=True)

    def start(self, command):
        return self._call("Bash", {"command": command}, None)

    def edit(self, path):
        return self._call("Edit", {"file_path": str(path), "new_string": "FILE CONTENT"}, "Done")

    def read(self, path):
        return self._call("Read", {"file_path": str(path)}, "FILE CONTENT")

    def _call(self, name, arguments, output, failed=False):
        id = f"toolu_{uuid.uuid4().hex}"
        self._write("assistant", [{"type": "tool_use", "id": id, "name": name, "input": arguments}])
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
        return self if output is None else self._write("user", [result])

    def _write(self, role, content):
        self.time += 1
        record = self.transcript.record(role, "", self.time)
        record["message"]["content"] = content
        self.transcript.append([record | ({"gitBranch": self.branch} if self.branch else {})])
        return self
