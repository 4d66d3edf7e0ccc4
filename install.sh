#!/bin/sh
# Install this checkout, or the wheel or git URL given, in an environment of its own; then run init.
set -eu
environment="$HOME/.local/share/claude-mem-env"
python3 -m venv "$environment"
"$environment/bin/pip" install --quiet "${1:-$(cd "$(dirname "$0")" && pwd)}"
mkdir -p "$HOME/.local/bin"
ln -sf "$environment/bin/claude-mem" "$HOME/.local/bin/claude-mem"
command -v claude-mem >/dev/null || echo "Add ~/.local/bin to your PATH to run claude-mem." >&2
exec "$environment/bin/claude-mem" init
