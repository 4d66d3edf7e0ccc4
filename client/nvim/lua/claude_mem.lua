-- Search and remember through `claude-mem rpc`. Nothing here waits for a reply.
local M = {}

local job -- the rpc process, which starts with the first request
local waiting = {} -- callbacks, in the order in which their replies will come

local function complain(message)
  vim.notify("claude-mem: " .. message, vim.log.levels.ERROR)
end

local function deliver(line)
  local reply = vim.json.decode(line)
  local callback = table.remove(waiting, 1)
  -- A picker may block, so it runs only after this handler has finished with the output.
  vim.schedule(function()
    if reply.error then
      complain(reply.error.message)
    else
      callback(reply)
    end
  end)
end

local function start()
  local program, unfinished = vim.g.claude_mem_command or "claude-mem", ""
  if vim.fn.executable(program) ~= 1 then
    return complain("cannot run `" .. program .. "`. Set vim.g.claude_mem_command to its path.")
  end
  return vim.fn.jobstart({ program, "rpc" }, {
    on_stdout = function(_, pieces)
      pieces[1] = unfinished .. pieces[1]
      unfinished = table.remove(pieces)
      for _, line in ipairs(pieces) do
        deliver(line)
      end
    end,
    on_exit = function()
      if #waiting > 0 and vim.v.exiting == vim.NIL then
        complain("`claude-mem rpc` ended without an answer. Run `claude-mem doctor`.")
      end
      job, waiting = nil, {}
    end,
  })
end

--- Send any request of docs/socket.md, in the project of the working directory.
function M.request(message, callback)
  job = job or start()
  if job then
    local line = vim.json.encode(vim.tbl_extend("keep", message, { cwd = vim.fn.getcwd() }))
    table.insert(waiting, callback)
    vim.fn.chansend(job, line .. "\n")
  end
end

local function heading(item)
  return string.format("#%s %s %s", item.id, item.time:sub(1, 10), item.type)
end

local function open(shown)
  local paragraphs = { heading(shown), shown.text }
  for _, message in ipairs(shown.conversation) do
    table.insert(paragraphs, "## " .. message.role .. "\n" .. message.text)
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(table.concat(paragraphs, "\n\n"), "\n"))
  vim.bo[buffer].modeline = false
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].filetype = "markdown"
  vim.bo[buffer].modifiable = false
  vim.cmd("sbuffer " .. buffer)
end

--- Offer the hits in a picker, and open the chosen one with the conversation around it.
function M.search(query)
  M.request({ op = "search", query = query, k = 10 }, function(reply)
    if #reply.hits == 0 then
      return vim.notify(reply.note)
    end
    vim.ui.select(reply.hits, {
      prompt = "claude-mem",
      format_item = function(hit)
        return heading(hit) .. ": " .. vim.fn.strcharpart((hit.text:gsub("%s+", " ")), 0, 120)
      end,
    }, function(hit)
      if hit then
        M.request({ op = "show", id = hit.id }, open)
      end
    end)
  end)
end

function M.remember(text)
  M.request({ op = "remember", text = text }, function(memory)
    vim.notify("Remembered as " .. heading(memory))
  end)
end

--- The text of a command's range; just the selected part, if the range is the last selection.
function M.selected(first, last)
  local lines = vim.fn.getline(first, last)
  local from, to = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  if vim.fn.visualmode() == "v" and from[2] == first and to[2] == last then
    local final = vim.fn.matchstr(lines[#lines]:sub(to[3]), ".") -- it may be several bytes
    lines[#lines] = lines[#lines]:sub(1, to[3] - 1) .. final
    lines[1] = lines[1]:sub(from[3])
  end
  return table.concat(lines, "\n")
end

return M
