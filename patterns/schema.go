package patterns

import _ "embed" // for the schema

//go:embed path.schema.json
var schema string

// Schema returns a JSON Schema (draft 7) of path.yaml, for editors. It knows the keys and their shapes; whether a path
// makes sense is for [Load].
func Schema() string { return schema }
