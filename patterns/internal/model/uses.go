package model

// Uses is what an activity's services declare that they use of the holder's device, and on which terms.
type Uses struct {
	Pos
	// Tools holds kinds of tool and MIME types; Converters holds the endings of the formats to convert into.
	Tools      []string `json:"tools,omitempty"`
	Converters []string `json:"converters,omitempty"`
	// Hosts are on the internet; PrivateHosts may also be inside the holder's network. Each may end in a port.
	Hosts        []string     `json:"hosts,omitempty"`
	PrivateHosts []string     `json:"private_hosts,omitempty"`
	Databases    []Database   `json:"databases,omitempty"`
	Letters      []Addressee  `json:"letters,omitempty"`
	Profile      []Preference `json:"profile,omitempty"`
}

// Database is a connection that the holder sets up under that name.
type Database struct {
	Name  string `json:"name"`
	Write bool   `json:"write,omitempty"`
}

// Addressee is a role that services may write to. Name is what they call it, which differs in a subflow.
type Addressee struct {
	Name string `json:"name"`
	Role string `json:"role"`
}

// Preference is what the document thinks of one attribute of a contract. Without values, it keeps the default ones.
type Preference struct {
	Pos
	Attribute string    `json:"attribute"`
	Weight    float64   `json:"weight"`
	Values    []Utility `json:"values,omitempty"`
}

// Utility is a value that the document accepts, and its worth.
type Utility struct {
	Value string  `json:"value"`
	Worth float64 `json:"worth"`
}

// ToolKinds returns the kinds of tool that a path may name besides MIME types.
func ToolKinds() []string {
	return []string{"spreadsheet", "wordprocessor", "presentation", "editor", "pdf", "image"}
}

// Attributes returns the attributes of a contract with their values.
func Attributes() map[string][]string {
	return map[string][]string{
		"performer":   {"document", "device", "person"},
		"network":     {"none", "office", "trusted", "unmetered", "any"},
		"resources":   {"low", "normal", "high"},
		"security":    {"encrypted", "plain"},
		"reliability": {"once", "retry"},
	}
}

// HasService reports whether any script runs for the activity.
func (a *Activity) HasService() bool {
	has := a.Service != "" || a.Merge != ""
	for _, rule := range a.Rules {
		has = has || rule.Do == Run
	}
	return has
}
