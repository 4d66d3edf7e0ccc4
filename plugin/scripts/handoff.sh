# Where the work stood before the conversation $1. Claude Code drops a command whose script fails.
. "${0%/*}/find.sh"
if [ -n "$program" ]; then
    "$program" handoff --to "$1" 2>&1 || true
else
    echo "claude-mem is not installed. Its install.sh installs it."
fi
