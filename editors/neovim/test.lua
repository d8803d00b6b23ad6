-- Edits the reference enemies through Neovim's own commands. Run it in a copy of their folder:
--   nvim --clean --headless -u fsm.lua -l test.lua

local PATIENCE = 30000

---@param what string
---@param condition fun(): boolean
local function await(what, condition)
  assert(vim.wait(PATIENCE, condition, 10), "waited in vain: " .. what)
  io.stdout:write("ok  ", what, "\n")
end

---@param keys string
local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "tx", false)
end

---@param text string
local function go_to(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, "no such text: " .. text)
end

---@param buffer integer
---@param text string
---@return boolean
local function holds(buffer, text)
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
  return table.concat(lines, "\n"):find(text, 1, true) ~= nil
end

---@param codes string[]
---@return fun(): boolean
local function diagnostics_are(codes)
  return function()
    ---@param found vim.Diagnostic
    local function code(found)
      return found.code
    end
    return vim.deep_equal(vim.tbl_map(code, vim.diagnostic.get(0)), codes)
  end
end

---@param title string
local function apply_fix(title)
  ---@param action lsp.CodeAction|lsp.Command
  local function is_wanted(action)
    return vim.startswith(action.title, title)
  end
  vim.lsp.buf.code_action({ filter = is_wanted, apply = true })
end

vim.o.showmode = false
vim.o.report = 999
vim.cmd.edit("troll.fsm")
local troll = vim.api.nvim_get_current_buf()
await("the server attaches", function()
  return #vim.lsp.get_clients({ bufnr = troll }) == 1
end)

go_to("state Summon")
press("o/* é😀 */ on bash -> Patorl<Esc>")
await("a misspelt name is an error", diagnostics_are({ "name" }))
local found = vim.diagnostic.get(0)[1]
assert(vim.api.nvim_get_current_line():sub(found.col + 1, found.end_col) == "Patorl")
apply_fix("Change to")
await("a quick fix mends it", function()
  return holds(troll, "/* é😀 */ on bash -> Patrol\n")
end)
await("keywords are highlighted", function()
  local column = #vim.api.nvim_get_current_line() - #"on bash -> Patrol"
  local tokens = vim.lsp.semantic_tokens.get_at_pos(troll, vim.fn.line(".") - 1, column) or {}
  return #tokens == 1 and tokens[1].type == "keyword" and tokens[1].start_col == column
end)

press("cc      on  healed->Chase<Esc>")
await("an event of another machine is unknown", diagnostics_are({ "name" }))
vim.lsp.buf.format({ timeout_ms = PATIENCE })
await("it formats", function()
  return holds(troll, "\n        on healed -> Chase\n")
end)

vim.o.completeopt = "menu"
vim.keymap.set("i", "<F2>", function()
  vim.wait(PATIENCE, function()
    return holds(troll, "when visible")
  end, 10)
end)
press("ccwhen vis<C-x><C-o><F2><Esc>")
await("an inherited input is completed in a half-typed rule", function()
  return vim.trim(vim.api.nvim_get_current_line()) == "when visible"
end)
press("dd")
await("the errors go", diagnostics_are({}))

go_to("state Chase")
press("w")
vim.lsp.buf.hover()
await("hover shows a state's ways out", function()
  local popup = vim.b[troll].lsp_floating_preview
  return popup ~= nil and holds(vim.api.nvim_win_get_buf(popup), "when !senses -> Patrol")
end)

vim.lsp.buf.rename("Hunt")
await("a rename reaches the base, and an heir that was not open", function()
  local base, heir = vim.fn.bufnr("squad.fsm"), vim.fn.bufnr("fighter.fsm")
  return base > 0 and heir > 0 and holds(base, "state Hunt {") and holds(heir, "extend state Hunt")
end)
assert(vim.fn.bufnr("guard.fsm") < 0, "the guard's Chase is another state")

vim.lsp.buf.definition()
await("go to definition opens the base", function()
  return vim.fn.expand("%:t") == "squad.fsm" and vim.fn.expand("<cword>") == "Hunt"
end)

vim.lsp.buf.document_symbol()
await("there is an outline", function()
  return vim.inspect(vim.fn.getloclist(0)):find("RespondToCall") ~= nil
end)

vim.cmd.lclose()
vim.cmd.edit("sentry.fsm")
vim.api.nvim_buf_set_lines(0, 0, -1, true, {
  "machine Sentry {",
  "    input distance: f32",
  "    state Idle { when distance < 7.0 -> Aim }",
  "    state Aim  { when distance >= 7.0 -> Idle }",
  "}",
})
await("a file that was never saved is checked for design bugs", diagnostics_are({ "flicker" }))
vim.diagnostic.jump({ count = 1 })
apply_fix("")
await("a quick fix adds a latch", function()
  return holds(0, "latch ") and diagnostics_are({})()
end)

vim.cmd.wall({ mods = { silent = true } })
local check = vim.system({ "fsm", "test", "." }):wait()
assert(check.code == 0, check.stderr)
io.stdout:write("ok  the saved files pass their tests\n")
