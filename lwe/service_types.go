package lwe

import (
	"context"

	"example.org/lwe/internal/device"
	"example.org/lwe/internal/powers"
)

// Errors of services, for errors.Is.
var (
	// ErrPermission says that the person has yet to allow or refuse what TaskPage.Services asks for.
	ErrPermission = device.ErrPermission
	// ErrNobody is what an [Attendant] returns for a question that it cannot put to anyone.
	ErrNobody = powers.ErrNobody
)

// Services is how a task's services stand with this device.
type Services struct {
	// Contract has a value for each attribute, and Terms says it in plain words. Both are empty where the activity
	// declares nothing, or no contract was found.
	Contract map[string]string `json:"contract,omitempty"`
	Terms    []string          `json:"terms,omitempty"`
	// Offers counts those that the contract took. Recognised says that the document knew this kind of device.
	Offers     int  `json:"offers,omitempty"`
	Recognised bool `json:"recognised,omitempty"`
	// Obstacle says what would have to change for a service to run.
	Obstacle string `json:"obstacle,omitempty"`
	// Lacks says which tools and databases the document would use and the device does not have.
	Lacks []string `json:"lacks,omitempty"`
	// Grant holds what the services ask for under this contract.
	Grant Grant `json:"grant,omitzero"`
	// Messages are what the services have said. Letters holds who gets a letter of theirs when the task is completed.
	Messages []string `json:"messages,omitempty"`
	Letters  []string `json:"letters,omitempty"`
}

// Grant is the permissions of one path on this device.
type Grant struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// From is the path's publisher or, unless Published, whoever starts its threads.
	From        string       `json:"from"`
	Published   bool         `json:"published"`
	Permissions []Permission `json:"permissions"`
}

// Unanswered returns the ids of the permissions that the person has yet to allow or refuse.
func (g Grant) Unanswered() []string {
	var ids []string
	for _, p := range g.Permissions {
		if p.State == Unanswered {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// Permission is one thing that a service may do beyond its task's fields and files.
type Permission struct {
	ID string `json:"id"`
	// Text follows "may", as in "open the document's files in your spreadsheet".
	Text  string          `json:"text"`
	State PermissionState `json:"state"`
}

// PermissionState is the person's word on a permission.
type PermissionState string

// The states of a permission.
const (
	Unanswered PermissionState = "unanswered"
	Allowed    PermissionState = "allowed"
	Refused    PermissionState = "refused"
)

// Question is a service's. Without Choices any text is an answer. Default is what the service suggests.
type Question struct {
	Text    string
	Choices []string
	Default string
}

// Attendant is the person in front of a front end. The engine calls it on the goroutine that runs the service.
type Attendant interface {
	// Ask blocks until the person answers, or ctx ends. Any error but ErrNobody fails the service's call.
	Ask(ctx context.Context, q Question) (string, error)
	// Progress must not block. Done is from 0 to 1, or negative where the service cannot say.
	Progress(text string, done float64)
}

// Device is this device as services find it.
type Device struct {
	// Network is "office", "home", "public" or "offline".
	Network    string `json:"network"`
	Metered    bool   `json:"metered"`
	Battery    bool   `json:"battery"`
	LowBattery bool   `json:"low_battery"`
	// Situation says those four in words.
	Situation string       `json:"situation"`
	Limits    DeviceLimits `json:"limits"`
	Tools     []Tool       `json:"tools"`
	Databases []Database   `json:"databases"`
}

// DeviceLimits are what the device never gives up in a negotiation.
type DeviceLimits struct {
	// Network is the widest that a contract may name: "none", "office", "trusted", "unmetered" or "any".
	Network string `json:"network"`
	// Resources is the most: "low", "normal" or "high".
	Resources string `json:"resources"`
	// Tools lets documents use the person's programs. Memory lets them remember this kind of device.
	Tools  bool `json:"tools"`
	Memory bool `json:"memory"`
}

// Tool is a program that opens files, or with To set converts them.
type Tool struct {
	// Name is a kind of tool or a MIME type. A converter is given its name.
	Name string `json:"name"`
	// Endings are those of the files that it takes; for a kind or a well-known type, by default the usual ones.
	Endings []string `json:"endings"`
	To      string   `json:"to,omitempty"`
	// Command is a program and its arguments, in which {file} stands for the file.
	Command []string `json:"command"`
	// Found says that LWE found it installed, and the person did not name it.
	Found bool `json:"found,omitempty"`
}

// Database is a connection that services know by name. Its URL has no password.
type Database struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// ServiceTest is how one case of a path's tests came out.
type ServiceTest struct {
	File string `json:"file"`
	Name string `json:"name"`
	// Problems is empty if it passed. Output is what the service printed.
	Problems []string `json:"problems"`
	Output   string   `json:"output,omitempty"`
}
