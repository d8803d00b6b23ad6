vim.filetype.add({ extension = { fsm = "fsm" } })
vim.lsp.config("fsm", { cmd = { "fsm", "lsp" }, filetypes = { "fsm" }, root_markers = { "Cargo.toml", ".git" } })
vim.lsp.enable("fsm")

-- rust-analyzer does not see .fsm files, so have it expand `fsm!` again after a save.
vim.api.nvim_create_autocmd("BufWritePost", {
  pattern = "*.fsm",
  callback = function(saved)
    local fsm = vim.lsp.get_clients({ name = "fsm", bufnr = saved.buf })[1]
    for _, client in ipairs(vim.lsp.get_clients()) do
      if fsm and client.name:find("^rust.analyzer$") then
        ---@diagnostic disable: param-type-mismatch
        fsm:request("fsm/touchMacro", { uri = vim.uri_from_bufnr(saved.buf) }, function()
          client:request("rust-analyzer/rebuildProcMacros", nil, function() end)
        end)
      end
    end
  end,
})
