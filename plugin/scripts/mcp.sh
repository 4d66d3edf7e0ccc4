# The MCP server, unless claude-mem is missing or `claude-mem connect` has added the same one.
. "${0%/*}/find.sh"
if [ -n "$program" ] && ! grep -qs '"claude_mem\.client"' "${CLAUDE_CONFIG_DIR:-$HOME}/.claude.json"; then
    exec "$program" mcp
fi

# Then it is a server with no tools: Claude Code would report one that exits as a failure.
while IFS= read -r request; do
    id=$(printf '%s\n' "$request" | sed -nE 's/.*"id": *([0-9]+|"[^"]*").*/\1/p')
    case $request in
    *'"initialize"'*)
        answer='"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"claude-mem","version":"0"}}'
        ;;
    *'"ping"'*) answer='"result":{}' ;;
    *) answer='"error":{"code":-32601,"message":"Method not found"}' ;;
    esac
    [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$answer"
done
