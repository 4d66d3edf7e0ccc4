import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from claude_mem.client.config import Config, template

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *(ROOT / "docs").glob("*.md")]
WITH_SESSIONS = [page for page in PAGES if "```console" in page.read_text(encoding="utf-8")]


def test_the_generated_references_are_current():
    for name, page in runpy.run_path(ROOT / "docs/generate.py")["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == page, "run docs/generate.py"


def test_the_config_template_uncommented_is_the_defaults():
    keys = tomllib.loads("\n".join(re.findall(r"^# (\w+ = .*)", template(), re.MULTILINE)))
    assert keys == Config().model_dump()


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page, target)


@pytest.mark.parametrize("page", WITH_SESSIONS, ids=lambda page: page.name)
def test_the_console_examples_print_what_they_show(home, app, page):
    def general(text):
        return re.sub(r"\d{4}-\d\d-\d\d", "DATE", text).strip()

    (app / ".git").mkdir()
    (app / ".git/config").write_text('[remote "origin"]\nurl = git@github.com:example/shop.git')
    env = home.env | {"PATH": f"{Path(sys.executable).parent}:{home.env['PATH']}"}
    for block in re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        for step in f"\n{block}".split("\n$ ")[1:]:
            command, _, shown = step.partition("\n")
            printed = subprocess.check_output(command, shell=True, cwd=app, env=env, text=True)
            assert general(printed) == general(shown), command
