-- Totals what the departments request, and writes a summary that sets each request against its lines.
local departments = {"Sales", "Marketing", "Research", "Operations", "Support"}

-- Spreadsheets save with commas or semicolons, and may put quotation marks round a cell.
local itemised = {}
for row in (files.read("budget.csv") or ""):gmatch("[^\r\n]+") do
  local department, cell = row:gsub('"', ""):match("^([^,;]+)[,;].*[,;]([^,;]*)$")
  local amount = cell and tonumber(cell)
  if amount then
    itemised[department] = (itemised[department] or 0) + amount
  end
end

local summary = {"# Budget " .. doc.year, "", "| Department | Requested | Remark |", "|---|--:|---|"}
doc.total = 0
for _, department in ipairs(departments) do
  local requested, lines = doc.requested[department:lower()], itemised[department] or 0
  local remark = math.abs(requested - lines) < 0.005 and "" or string.format("its lines add up to %.2f", lines)
  table.insert(summary, string.format("| %s | %.2f | %s |", department, requested, remark))
  doc.total = doc.total + requested
end

local margin = doc.ceiling - doc.total
table.insert(summary, string.format("\nThe total of %.2f is %.2f %s the ceiling.\n",
  doc.total, math.abs(margin), margin < 0 and "over" or "under"))
files.write("summary.md", table.concat(summary, "\n"))
