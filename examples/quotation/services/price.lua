-- Looks up the price and the rate where the device lets it, and asks for them where it does not.
local function ask(question)
  local typed = person.ask(question)
  return tonumber((typed:gsub(",", "."))) or error(typed .. " is not a number; start the task again")
end

person.progress("Looking up the price", 0)
local rows = sql.query("stock", "SELECT price FROM articles WHERE name = $1", doc.article)
doc.price = rows and rows[1] and rows[1].price or ask("What does one " .. doc.article .. " cost, in euros?")

person.progress("Fetching the day's rate", 0.5)
local answer = http.get("https://rates.example.com/latest?from=EUR&to=USD")
local rates = answer and answer.status == 200 and json.decode(answer.body)
doc.rate = rates and rates.USD or ask("How many dollars is a euro today?")
doc.total = tonumber(string.format("%.2f", doc.count * doc.price * doc.rate))

if not tools.open("quotation.xlsx") then
  person.say("The workbook was not opened. Put any terms in a comment instead.")
end
