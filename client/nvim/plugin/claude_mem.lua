local function define(name, action, description)
  vim.api.nvim_create_user_command(name, function(given)
    local plugin = require("claude_mem")
    plugin[action](given.args ~= "" and given.args or plugin.selected(given.line1, given.line2))
  end, { nargs = "*", range = true, desc = description })
end

define("MemSearch", "search", "Search claude-mem for these words, the selection or this line")
define("MemRemember", "remember", "Remember these words, the selection or this line")
