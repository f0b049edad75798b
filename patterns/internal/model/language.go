package model

import "regexp"

// Placeholder matches a {field} in a title or a letter.
var Placeholder = regexp.MustCompile(`\{([\pL_][\pL\pM\pN_.]*)\}`)

// MaxServices is the most services that a path may have.
const MaxServices = 200

// MaxSubflowDepth is the most subflows that may lie inside one another.
const MaxSubflowDepth = 12

// ServiceFile returns the name of the file that holds a service.
func ServiceFile(name string) string { return "services/" + name + ".lua" }

// Types returns the names of the types of field.
func Types() []string {
	return []string{
		string(Text), string(Number), string(Money), string(Date), string(Bool), string(File), string(Choice),
		string(List), string(Group), string(Serial),
	}
}
