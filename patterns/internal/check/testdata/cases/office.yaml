name: Office files
roles: {clerk: starter}
activities:
  cut:
    by: clerk
    edit: [files/plan.xlsx, files/shares]
    hide: [files/secret.xlsx, files/parts]
    split:
      files/plan.xlsx:
        files/shares/a.xlsx: [Sales, "Plan!A1:B2"]
        files/shares/A.xlsx: Sales # want a name of its own
        files/shares/b.csv: Sales # want must end in .xlsx
        files/shares/*.xlsx: Sales # want is not the name of one file
        files/elsewhere.xlsx: Sales # want but may not edit it
      files/secret.xlsx: files/shares/secret # want but may not read it
      files/other.xlsx: files/shares/one.xlsx # want say what goes into
      plan.xlsx: files/shares/sheets # want is not the name of one file
    concatenate:
      files/shares/all.docx: files/*.docx # want is for text and PDF
      files/shares/all.pdf: files/parts/*.pdf # want but may not read it
      files/shares/all.md: notes.md # want is not a file
    keys: {files/stock.csv: Article} # want has no "join"
    next: end
