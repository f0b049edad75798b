package lwe

// Guard is how the face check of a protected task stands.
type Guard struct {
	// Open says that it has been passed or waived.
	Open         bool `json:"open"`
	AttemptsLeft int  `json:"attempts_left"`
	// Asked says that the holder has asked the Owner to waive it.
	Asked  bool   `json:"asked,omitempty"`
	Waived bool   `json:"waived,omitempty"`
	Owner  string `json:"owner"`
	// ShareWith holds those who have yet to send files, and may lack the holder's facial data; see Engine.ShareFace.
	ShareWith []string `json:"share_with,omitempty"`
	// Registered says that the holder's face is registered on this device.
	Registered bool `json:"registered"`
}

// Plea is a holder's request to the owner to waive a face check.
type Plea struct {
	Holder string `json:"holder"`
	Title  string `json:"title"`
	Reason string `json:"reason"`
}

// Protected is what a thread's status says of face checks.
type Protected struct {
	// Locked names the files that are here only in their locked form.
	Locked []string `json:"locked,omitempty"`
	// Pleas wait for the owner; see Engine.Waive.
	Pleas []Plea `json:"pleas,omitempty"`
}
