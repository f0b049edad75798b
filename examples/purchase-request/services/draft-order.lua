-- Drafts the letter to the supplier from the approved line items.
local letter = {
  "PURCHASE ORDER",
  "",
  "To:      " .. (doc.supplier or "(the supplier)"),
  "Subject: " .. doc.item,
  "",
}
for _, line in ipairs(doc.lines) do
  table.insert(letter, string.format("%5s x %-36s %10.2f", line.quantity, line.description, line.cost))
end
table.insert(letter, string.format("%8s%-36s %10.2f", "", "Total", doc.amount))

files.write("order.txt", table.concat(letter, "\n") .. "\n")
