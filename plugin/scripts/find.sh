# Sets $program to our command, or to nothing. Other projects have a command of the same name.
environment="$HOME/.local/share/claude-mem-env"
program="$environment/bin/claude-mem"
if [ ! -x "$program" ]; then
    program=$(command -v claude-mem) && grep -qs 'claude_mem\.client' "$program" || program=
fi
