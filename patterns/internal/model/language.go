package model

// MaxServices is the most services that a path may have.
const MaxServices = 200

// ServiceFile returns the name of the file that holds a service.
func ServiceFile(name string) string { return "services/" + name + ".lua" }

// Types returns the names of the types of field.
func Types() []string {
	return []string{
		string(Text), string(Number), string(Money), string(Date), string(Bool), string(File), string(Choice),
		string(List), string(Group),
	}
}
