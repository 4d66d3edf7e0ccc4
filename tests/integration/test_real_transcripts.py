import json


def test_the_other_assistants_transcripts_pass_every_job_and_no_injection_is_stored(home, data):
    clients = ("codex", "copilot-cli", "cursor", "gemini")
    folders = [data / "fresh", *(data / "transcripts" / client for client in clients)]
    home.configure(watch_folders=[str(folder.resolve()) for folder in folders])
    assert not home.sync()["problems"]
    export = home.run("export").stdout
    assert "MEMO-" not in export
    records = map(json.loads, export.rstrip().split("\n"))
    read = {one["client"] for one in records if one.get("record") == "session"}
    assert read == {"claude-code", "codex", "copilot", "cursor", "gemini"}
