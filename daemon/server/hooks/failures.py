"""A shell command that has just failed, as each client tells of it."""

import re
from typing import NamedTuple

from ....client.protocol import Json
from ....tasks.formats.copilot import EXIT_CODE as COPILOT_EXIT_CODE
from ....tasks.formats.fields import mapping, string
from ....tasks.formats.tools import command_line

SHELL_TOOLS = (
    "Bash",
    "PowerShell",
    "Shell",
    "shell",
    "shell_command",
    "exec_command",
    "run_shell_command",
)
_EXIT_CODE = re.compile(r"(?im)^(?:Exit code:?|Process exited with code) (-?\d+)$")
_ENDS = 2000  # where a client puts the exit code


class Failure(NamedTuple):
    command: str
    output: str
    is_certain: bool  # Codex does not say how a command ended


def read_failure(stdin: Json) -> Failure | None:
    arguments, response = stdin.get("tool_input"), stdin.get("tool_response")
    if stdin.get("tool_name") not in SHELL_TOOLS or not isinstance(arguments, dict):
        return None
    command = command_line(arguments.get("command") or arguments.get("cmd"))
    if isinstance(error := stdin.get("error", stdin.get("error_message")), str):
        never_ended = stdin.get("is_interrupt") or stdin.get("failure_type") == "permission_denied"
        return None if never_ended else Failure(command, error, True)
    if result := string(mapping(stdin.get("tool_result")).get("text_result_for_llm")):
        exited = COPILOT_EXIT_CODE.search(result[-_ENDS:])
        if not exited or exited[1] == "0":
            return None
        return Failure(command, result.removesuffix(exited[0]), True)
    output = response.get("llmContent") if isinstance(response, dict) else response
    if not isinstance(output, str):
        return None
    codes = _EXIT_CODE.findall(f"{output[:_ENDS]}\n{output[-_ENDS:]}")
    if codes or isinstance(response, dict):  # Gemini CLI gives the code unless it is 0
        return Failure(command, output, True) if codes and codes[-1] != "0" else None
    return Failure(command, output, False)
