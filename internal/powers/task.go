package powers

import (
	"encoding/json"

	"example.org/lwe/internal/device"
)

// Task is a service's global task.
type Task struct {
	ID       string `json:"id"`
	Thread   string `json:"thread"`
	Activity string `json:"activity"`
	Holder   string `json:"holder"`
	Item     string `json:"item,omitempty"`
	// Stage is "before" or "after" the person's work. Outcome is what they chose.
	Stage    string          `json:"stage"`
	Outcome  string          `json:"outcome,omitempty"`
	Contract device.Contract `json:"contract,omitempty"`
}

// JSON returns the task for the sandbox.
func (t Task) JSON() json.RawMessage {
	data, _ := json.Marshal(t) // it holds only text
	return data
}
