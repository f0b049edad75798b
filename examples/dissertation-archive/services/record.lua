-- Writes the bibliographic record that goes into the repository with the full text.
local lines = {
  "Number: " .. doc.number,
  "Title: " .. doc.thesis.title,
  "Author: " .. doc.thesis.author,
  "Institution: " .. doc.thesis.institution,
  "Awarded: " .. doc.thesis.awarded,
  "Keywords: " .. table.concat(doc.keywords or {}, "; "),
}
files.write("record.txt", table.concat(lines, "\n") .. "\n")
