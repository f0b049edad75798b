package lwe

// Account is a mail account as a person gives it.
type Account struct {
	Address string   `json:"address"`
	Aliases []string `json:"aliases,omitempty"`
	// User is the name to sign in with where that is not the address, as for a shared mailbox.
	User string `json:"user,omitempty"`
	// Receive and Send are URLs, such as imaps://mail.example.org and smtp://mail.example.org:587.
	Receive string `json:"receive"`
	Send    string `json:"send"`
	// CA holds PEM certificates to trust besides the system's.
	CA string `json:"-"`
	// OAuth is "google", "microsoft" or an issuer's URL where the account signs in without a password.
	OAuth        string `json:"oauth,omitempty"`
	ClientID     string `json:"client_id,omitempty"`
	ClientSecret string `json:"-"`
	Tenant       string `json:"tenant,omitempty"`
	// Secrets says where its password or token is kept, once it is set up.
	Secrets string `json:"secrets,omitempty"`
}

// Found is what could be learnt of an account from its address alone.
type Found struct {
	Account  Account `json:"account"`
	Provider string  `json:"provider,omitempty"`
	// Guessed says that the servers must be shown to the person before they get the password.
	Guessed bool   `json:"guessed"`
	Hint    string `json:"hint,omitempty"`
	HelpURL string `json:"help_url,omitempty"`
}

// Login is an account with what it takes to sign in.
type Login struct {
	Account Account
	// Secret is the password, or what Engine.Authorise returned.
	Secret string
	// Key, with its Passphrase, is a key backup or an existing OpenPGP key to use. Without it a key is made.
	Key        []byte
	Passphrase string
}

// Prompt is how an OAuth2 sign-in reaches the person. Device selects the device flow, which gives a code to type.
type Prompt struct {
	Device bool
	Show   func(url, code string) error
}

// Check is the result of one test of the set-up.
type Check struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Detail says what was found and, if it is not OK, what to do.
	Detail string `json:"detail"`
}
