"""The service, and our entries in the assistants' settings."""

import os
import re
from collections.abc import Iterable, Iterator

from ..errors import MemError
from ..install.assistants import TRUST_HOOKS, Assistant, assistants
from ..install.document import Document, Keys
from ..install.entries import GONE, Entry, Hooks, Plugin
from ..install.service import user_service
from ..paths import Paths
from .finding import Finding


def check_service(paths: Paths) -> Finding:
    service, remedy = user_service(paths), "Run `claude-mem service install`."
    if not service.file.exists():
        detail = "not installed, so capture begins only with a command or a hook"
        return Finding("service", "advice", detail, remedy)
    if not os.path.exists(service.installed_program() or ""):
        return Finding("service", "problem", f"{service.file}: {GONE}", remedy)
    if not service.is_running():
        return Finding("service", "problem", "installed, but not running", remedy)
    if service.file.read_bytes() != service.render().encode():
        detail = f"{service.file} is not as this installation and shell would write it"
        return Finding("service", "advice", detail, remedy)
    return Finding("service", "ok", f"running, from {service.file}")


def check_assistants(paths: Paths) -> Iterator[Finding]:
    if not (found := [one for one in assistants(paths) if one.is_installed()]):
        remedy = "`claude-mem connect --help` lists those that can be connected."
        yield Finding("assistants", "advice", "none was found", remedy)
    for assistant in found:
        try:
            by_plugin = assistant.has_plugin()
            for settings in assistant.files:
                with settings.reading() as document:
                    for entry in settings.entries:
                        if by_plugin and not entry.is_in(document):
                            yield Finding(assistant.name, "ok", f"{entry.label}: from the plugin")
                        else:
                            yield _check(assistant, entry, document)
        except MemError as error:
            remedy = f"Then run `claude-mem connect {assistant.name}`."
            yield Finding(assistant.name, "problem", error.message, remedy)


def _check(assistant: Assistant, entry: Entry, document: Document) -> Finding:
    name, remedy = assistant.name, f"Run `claude-mem connect {assistant.name}`."
    if not entry.is_in(document):
        return Finding(name, "advice", f"{entry.label}: not connected", remedy)
    if fault := entry.fault(document):
        return Finding(name, "problem", f"{entry.label}: {fault}", remedy)
    if isinstance(entry, Plugin) and not entry.is_current(document):
        return Finding(name, "advice", "plugin: it is not this release's", remedy)
    if isinstance(entry, Hooks):
        if entry.missing(document):
            detail = f"hooks: none on {entry.after_command}, so a failed command gets no cure"
            return Finding(name, "advice", detail, remedy.replace("`.", "` again."))
        if document.data().get("disableAllHooks"):
            remedy = "Remove `disableAllHooks` from its settings."
            return Finding(name, "advice", "hooks: all are turned off", remedy)
        if name == "codex" and not _codex_trusts(assistant, entry.handlers(document)):
            return Finding(name, "advice", "hooks: not trusted yet", TRUST_HOOKS)
    return Finding(name, "ok", f"{entry.label}: connected")


def _codex_trusts(codex: Assistant, handlers: Iterable[Keys]) -> bool:
    """Codex notes its trust under a hook's place, such as /…/hooks.json:session_start:0:0."""
    hooks, config = codex.files
    with config.reading() as document:
        trusted = {os.path.basename(key) for key in document.object_at("hooks", "state")}
    return trusted >= {
        f"{hooks.path.name}:{re.sub(r'(?<=.)(?=[A-Z])', '_', str(event)).lower()}:{group}:{place}"
        for _, event, group, *_, place in handlers
    }
