"""The recipes of docs/shell-and-editor.md, in the real shells and the real editor."""

import json
import subprocess

import pytest

from tests.integration.support import code_blocks, needs, write

SHELLS = [pytest.param(shell, marks=needs(shell)) for shell in ("bash", "zsh", "fish")]
# Each prints what its completion offers for `claude-mem connect cla`.
ASK_FOR_COMPLETION = {
    "bash": """COMP_WORDS=(claude-mem connect cla); COMP_CWORD=2
        $(complete -p claude-mem | awk '{print $(NF-1)}') claude-mem; echo "${COMPREPLY[@]}" """,
    "zsh": """compadd() { print -l ${(P)@[-1]} }; words=(claude-mem connect cla); CURRENT=3
        $_comps[claude-mem]""",
    "fish": "complete -C 'claude-mem connect cla'",
}
EDITING = r"""
local notes, offered = {}, nil
vim.notify = function(message) table.insert(notes, message) end
vim.ui.select = function(hits, options, choose)
  offered = vim.tbl_map(options.format_item, hits)
  choose(hits[1])
end
local function wait(condition) assert(vim.wait(60000, condition, 10), vim.inspect(notes)) end

vim.fn.setline(1, { "-- Labels are printed", "in a café; and so on", "" })
vim.cmd("normal! gg0wvj0fé\27")
vim.cmd("'<,'>MemRemember")
vim.cmd("3MemRemember")
local before_replies = #notes
wait(function() return #notes == 2 end)
vim.cmd("MemSearch why does the export stream its rows")
wait(function() return #vim.api.nvim_list_wins() == 2 end)
local opened = vim.fn.getline(1, "$")
io.stdout:write(vim.json.encode({ before_replies, notes, offered, opened }))
vim.cmd("qall!")
"""


def run(home, *command, cwd=None, stdin=""):
    done = subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        text=True,
        env=home.env | {"LC_ALL": "C.UTF-8"},
        cwd=cwd or home.path,
        timeout=120,
        start_new_session=True,  # an interactive shell must not take our terminal
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("shell", SHELLS)
def test_completion(home, shell):
    recipe = code_blocks("shell-and-editor.md", shell)[0]
    start = "autoload -U compinit; compinit -u\n" if shell == "zsh" else ""
    offered = run(home, shell, "-c", start + recipe + ASK_FOR_COMPLETION[shell])
    assert offered.split() == ["claude-code", "claude-desktop"]


@pytest.mark.parametrize("shell", SHELLS)
def test_the_brief_is_shown_on_entering_a_repository(home, app, shell):
    (app / "docs").mkdir()
    run(home, "git", "init", "-q", app)
    home.ask("remember", text="Never run migrations on Fridays", cwd=app)
    recipe = code_blocks("shell-and-editor.md", shell)[1]
    walk = "cd src/app\ncd docs\necho leaving\ncd ../..\necho back\ncd app\ntrue\n"
    flags = ["--norc", "-i"] if shell == "bash" else []
    lines = run(home, shell, *flags, stdin=recipe + walk).splitlines()
    assert [line.split()[-1] for line in lines] == ["Fridays", "leaving", "back", "Fridays"]


@needs("nvim")
def test_neovim_remembers_a_selection_and_searches_into_a_picker(home, app):
    home.converse(app, "Why does the export stream?", "The export streams rows to bound memory.")
    home.sync()
    (installation,) = code_blocks("shell-and-editor.md", "sh")
    run(home, "sh", "-ec", installation)
    write(home.path / "editing.lua", EDITING)
    editor = ["nvim", "--headless", "-n", "-c", "lua dofile(vim.env.HOME .. '/editing.lua')"]
    before_replies, notes, offered, opened = json.loads(run(home, *editor, "-c", "cquit", cwd=app))
    assert before_replies == 0
    assert notes[0].startswith("Remembered") and "is empty" in notes[1]
    assert any("streams rows" in line for line in offered)
    assert "The export streams rows to bound memory." in opened and "## user" in opened
    saved = [one["text"] for one in home.ask("list", cwd=app)["memories"]]
    assert "Labels are printed\nin a café" in saved
