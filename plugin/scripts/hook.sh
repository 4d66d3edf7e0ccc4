# Every hook of the plugin. It is silent if claude-mem is missing, or has hooks in the settings.
. "${0%/*}/find.sh"
[ -n "$program" ] || exit 0

project="${CLAUDE_PROJECT_DIR:-.}/.claude"
grep -Eqs '(client/launcher\.py|claude-mem[^ ]* hook)[^ ]* claude-code' \
    "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json" \
    "$project/settings.json" "$project/settings.local.json" && exit 0

# The launcher alone is much quicker than the command, which can work out any socket's path.
socket="${CLAUDE_MEM_HOME:-$HOME/.local/state/claude-mem}/daemon.sock"
set -- "$environment"/lib/python3*/site-packages/claude_mem/client/launcher.py
if [ -S "$socket" ] && [ -f "$1" ]; then
    exec "$environment/bin/python" -I -S "$1" claude-code "$socket" 2>/dev/null
fi
exec "$program" hook claude-code 2>/dev/null
