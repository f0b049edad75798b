-- Totals what the departments request, and writes a summary that sets each request against its sheet.
local departments = {"Sales", "Marketing", "Research", "Operations", "Support"}
local budget = files.read("budget.xlsx")

-- Says how a department's lines differ from its request. Only a spreadsheet can work out a formula.
local function remark(department, requested)
  local sum = 0
  for _, row in ipairs(workbook.rows(budget, department) or {}) do
    local line, amount = row[1], row[2]
    if type(amount) == "number" then
      sum = sum + amount
    elseif amount and line ~= "Line" and line ~= "Total" then
      return "check its total in budget.xlsx"
    end
  end
  return math.abs(requested - sum) < 0.005 and "" or string.format("its lines add up to %.2f", sum)
end

local summary = {"# Budget " .. doc.year, "", "| Department | Requested | Remark |", "|---|--:|---|"}
doc.total = 0
for _, department in ipairs(departments) do
  local requested = doc.requested[department:lower()]
  table.insert(summary, string.format("| %s | %.2f | %s |", department, requested, remark(department, requested)))
  doc.total = doc.total + requested
end

local margin = doc.ceiling - doc.total
table.insert(summary, string.format("\nThe total of %.2f is %.2f %s the ceiling.\n",
  doc.total, math.abs(margin), margin < 0 and "over" or "under"))
files.write("summary.md", table.concat(summary, "\n"))
