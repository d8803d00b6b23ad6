-- Adds inputs to a machine, and waits for the real rust-analyzer to offer each. Run it in a new
-- crate that depends on fsm-runtime:
--   nvim --clean --headless -u fsm.lua -l test-rust-analyzer.lua RUST_ANALYZER

local PATIENCE = 600000

local machine = { "machine Door {", "input near: bool", "state Shut {}", "}" }
local rust = { 'fsm_runtime::fsm!("door.fsm");', "fn main() {}", "fn f(inputs: door::Inputs) { inputs.near; }" }
vim.fn.writefile(machine, "door.fsm")
vim.fn.writefile(rust, "src/main.rs")

local is_settled = false
vim.cmd.edit("src/main.rs")
local game = vim.api.nvim_get_current_buf()
vim.lsp.start({
  name = "rust_analyzer",
  cmd = { arg[1] },
  root_dir = vim.fn.getcwd(),
  init_options = { checkOnSave = false, cachePriming = { enable = false } },
  capabilities = { experimental = { serverStatusNotification = true } },
  handlers = {
    ---@param status { quiescent: boolean }
    ["experimental/serverStatus"] = function(_, status)
      is_settled = status.quiescent
    end,
  },
})

---@param field string
local function await_field(field)
  local place = {
    textDocument = { uri = vim.uri_from_bufnr(game) },
    position = { line = 2, character = rust[3]:find(".", 1, true) },
  }
  local function is_offered()
    local answers = is_settled and vim.lsp.buf_request_sync(game, "textDocument/completion", place, PATIENCE)
    return vim.inspect(answers):find('label = "' .. field .. '"', 1, true) ~= nil
  end
  assert(vim.wait(PATIENCE, is_offered, 200), "rust-analyzer never offered " .. field)
  io.stdout:write("ok  rust-analyzer offers ", field, "\n")
end

await_field("near")
vim.cmd.split("door.fsm")
assert(vim.wait(PATIENCE, function()
  return #vim.lsp.get_clients({ name = "fsm", bufnr = 0 }) == 1
end))
for _, input in ipairs({ "locked", "jammed" }) do
  vim.fn.append(1, "input " .. input .. ": bool")
  vim.cmd.write({ mods = { silent = true } })
  await_field(input)
end
