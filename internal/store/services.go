package store

// Services is what a task's services have agreed with the device, and have left to be done.
type Services struct {
	Contract map[string]string `json:"contract,omitempty"`
	// Offers counts those that it took, and Recognised says that the document knew this kind of device.
	Offers     int  `json:"offers,omitempty"`
	Recognised bool `json:"recognised,omitempty"`
	// Memory is the document's memory with this encounter, if that has changed it.
	Memory   string   `json:"memory,omitempty"`
	Messages []string `json:"messages,omitempty"`
	// Letters go when the task is completed.
	Letters []ServiceLetter `json:"letters,omitempty"`
}

// ServiceLetter is an ordinary mail that a service has written.
type ServiceLetter struct {
	Role    string `json:"role"`
	To      string `json:"to"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
}

// Grant is what the person has answered about one path's services, on this device.
type Grant struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// From is the path's publisher or, unless Published, whoever starts its threads.
	From      string   `json:"from"`
	Published bool     `json:"published,omitempty"`
	Answers   []Answer `json:"answers"`
}

// Answer is the person's word on one permission.
type Answer struct {
	Permission string `json:"permission"`
	Allowed    bool   `json:"allowed"`
}

const grantPrefix = "grant "

// Grants returns them by id.
func (tx *Tx) Grants() []Grant { return records[Grant](tx, grantPrefix, grantPrefix+"\U0010ffff") }

// Grant returns the one of that id.
func (tx *Tx) Grant(id string) (Grant, bool) {
	return first(records[Grant](tx, grantPrefix+id, grantPrefix+id))
}

// SaveGrant adds or changes one, or removes one that has no answers left.
func (tx *Tx) SaveGrant(g Grant) {
	if len(g.Answers) == 0 {
		tx.exec("DELETE FROM settings WHERE name = ?", grantPrefix+g.ID)
		return
	}
	saveRecord(tx, grantPrefix+g.ID, g)
}

// Negotiating returns the threads in which one of the person's tasks depends on the device's situation.
func (tx *Tx) Negotiating() []string {
	return column[string](tx, "SELECT DISTINCT thread FROM tasks WHERE summary ->> 'negotiates' ORDER BY thread")
}
