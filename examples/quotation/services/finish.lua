-- Checks the pricer's work, and adds a copy that any device can open.
if task.outcome ~= "quote" then
  letters.send("seller", "No quotation for " .. doc.article, "We cannot quote for this order.")
  return
end
if not doc.total or doc.total <= 0 then error("a quotation needs a total above zero") end

local pdf = tools.convert("quotation.xlsx", "pdf")
if pdf then files.write("quotation.pdf", pdf) end
