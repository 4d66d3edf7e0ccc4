import re
from pathlib import Path

from claude_mem.daemon.server.operations import reasons

SCRIPTS = Path(__file__).parents[2] / "client/viewer/static/js"
STRING = r'"((?:[^"\\\n]|\\.)*)"'
KEY_NAMES = {"Enter", "Esc", "Escape"}


def test_every_sentence_and_label_has_its_chinese():
    chinese = SCRIPTS / "words.zh.js"
    pairs = re.findall(rf"(?:{STRING}|(\w+)):\s+{STRING}", chinese.read_text("utf-8"))
    translated = {quoted or bare: wording for quoted, bare, wording in pairs}
    code = "".join(file.read_text("utf-8") for file in SCRIPTS.rglob("*.js") if file != chinese)
    code += "".join(re.findall(r"return \[.*", Path(reasons.__file__).read_text("utf-8")))
    code = re.sub(r"^\s*(//|/?\*).*", "", code, flags=re.MULTILINE)
    code = re.sub(rf"{STRING},\s+(?=\"\{{0\}} [\w ]+s\"\))", "", code)  # Chinese has no singular
    said = {
        text
        for text in re.findall(STRING, code)
        if re.match(r"[A-Z][a-z]*(?:[ .?…]\W*[a-z{]|[a-z]\W*$)|\{0\} ", text)
    }
    assert len(said) > 100
    assert (said | set(reasons.WORDS.values())) - translated.keys() == KEY_NAMES
    for english, wording in translated.items():
        assert set(re.findall(r"\{\d\}", english)) == set(re.findall(r"\{\d\}", wording))
