"""Putting claude-mem into the service manager and the assistants' settings, and taking it out."""

from .invocations import hook_command

__all__ = ["hook_command"]
