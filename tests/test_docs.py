import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from claude_mem.client.config import Config, template
from tests.helpers import hook, repository
from tests.work.support import Worker

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *(ROOT / "docs").glob("*.md")]
WITH_SESSIONS = [page for page in PAGES if "```console" in page.read_text(encoding="utf-8")]
# What was said in the two conversations that each README's examples recall.
SAID_BEFORE = {
    "README.md": [
        "Generate the fixtures. Always run the linter before you commit.",
        "Only python3 is installed here.",
        "Stream the CSV export",
        "The exporter now writes rows in batches. The PDF export needs the same change.",
    ],
    "README.zh.md": [
        "生成测试数据。以后提交之前一定要先跑 lint。",
        "这台机器上只装了 python3。",
        "把 CSV 导出改成流式的",
        "导出器现在分批写入。PDF 导出还需要同样的改动。",
    ],
}


def converse(home, app, rule, diagnosis, task, outcome):
    first = Worker(home, app, rule, 3).fail("python gen.py", "bash: python: command not found")
    first.say(diagnosis).run("python3 gen.py")
    Worker(home, app, task, 1, "streaming").edit(app / "src/export.py").say(outcome)
    home.sync()


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Each link within the project, as its file and its anchor."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [(page.parent / (file or page.name), anchor) for file, anchor in found]


def test_the_generated_references_are_current():
    for name, page in runpy.run_path(ROOT / "docs/generate.py")["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == page, "run docs/generate.py"


def test_the_config_template_uncommented_is_the_defaults():
    keys = tomllib.loads("\n".join(re.findall(r"^# (\w+ = .*)", template(), re.MULTILINE)))
    assert keys == Config().model_dump()


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in links(page):
            assert target.exists(), (page, target)
            assert not anchor or anchor in anchors(target), (page, target, anchor)


@pytest.mark.parametrize("readme", SAID_BEFORE)
def test_the_readme_leads_to_every_page(readme):
    assert set((ROOT / "docs").glob("*.md")) <= {target for target, _ in links(ROOT / readme)}


def test_the_readmes_first_try_gets_a_cure(home, app):
    (command,) = re.findall(r"`(git log .*?)`", (ROOT / "README.md").read_text(encoding="utf-8"))
    failed = subprocess.run(command.split(), cwd=repository(app), capture_output=True, text=True)
    Worker(home, app, f"Run `{command}`, and correct it if it fails.").fail(
        command, failed.stderr
    ).run("git log --oneline -3").say("Here are the last commits.")
    home.sync()
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "error": failed.stderr}
    reply = hook(home, "PostToolUseFailure", app, **call)
    assert "`git log --oneline -3`" in reply["hookSpecificOutput"]["additionalContext"]
    assert reply["systemMessage"].startswith("claude-mem recalled 1 warning")


@pytest.mark.parametrize("page", WITH_SESSIONS, ids=lambda page: page.name)
def test_the_console_examples_print_what_they_show(home, app, page):
    def general(text):
        # The ids of what jobs derive depend on their timing.
        text = re.sub(r"#\d+", "#ID", text) if page.name in SAID_BEFORE else text
        return re.sub(r"\d{4}-\d\d-\d\d", "DATE", text).strip()

    (app / ".git").mkdir()
    (app / ".git/config").write_text('[remote "origin"]\nurl = git@github.com:example/shop.git')
    if page.name in SAID_BEFORE:
        converse(home, app, *SAID_BEFORE[page.name])
    env = home.env | {"PATH": f"{Path(sys.executable).parent}:{home.env['PATH']}"}
    for block in re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        for step in f"\n{block}".split("\n$ ")[1:]:
            command, _, shown = step.partition("\n")
            printed = subprocess.check_output(command, shell=True, cwd=app, env=env, text=True)
            assert general(printed) == general(shown), command
