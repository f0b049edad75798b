// Package fieldtype names the types of field that need more than a text box, as a path writes them.
package fieldtype

// They are untyped, and so compare with a field's Type.
const (
	Number = "number"
	Money  = "money"
	Date   = "date"
	Bool   = "bool"
	File   = "file"
	Choice = "choice"
	List   = "list"
	Group  = "group"
	Serial = "serial"
)
