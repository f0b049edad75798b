package docpkg

import "time"

// Format is the version of the package format that this code writes, and the newest that it reads.
const Format = 1

// Sealed is bytes with a detached OpenPGP signature: a step, a key handover or a published path.
type Sealed struct {
	Body      []byte `json:"body"`
	Signature []byte `json:"signature"`
}

// Manifest says what a package holds. It is the first file of the archive.
type Manifest struct {
	// Format comes first, so that a reader can refuse a newer package before it interprets anything else.
	Format int `json:"format"`
	// From is the sender, whose key is the first of Keys and signs the package.
	From string `json:"from"`
	// To is the intended recipient. It is empty in an exported record.
	To   string    `json:"to"`
	Date time.Time `json:"date"`
	// Keys holds the sender's key, and those of the people whose steps are enclosed.
	Keys []AddressKey `json:"keys"`
	// Handovers are changes of key, each signed by the key that was given up.
	Handovers []Sealed `json:"handovers,omitempty"`
	// Challenge is a secret for the recipient to repeat, and so to show that they have both mailbox and key.
	Challenge string `json:"challenge,omitempty"`
	// Answers repeats the recipient's challenges.
	Answers []string `json:"answers,omitempty"`
	// Invitation asks the recipient for their key.
	Invitation bool `json:"invitation,omitempty"`
	// Paths are paths for the recipient's library, each signed by its publisher.
	Paths   []Sealed  `json:"paths,omitempty"`
	Threads []Section `json:"threads,omitempty"`
	// Away is set while the sender is, or is going to be.
	Away *Away `json:"away,omitempty"`
	// Face is set where the sender gives or withdraws their facial data.
	Face *Face `json:"face,omitempty"`
	// Device is set in the packages that a person's devices file for each other.
	Device *Device `json:"device,omitempty"`
}

// Away says who covers for someone, and when.
type Away struct {
	Cover string    `json:"cover"`
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// Face is the sender's facial data file. Without Data it asks the recipient to delete theirs.
type Face struct {
	Data []byte `json:"data,omitempty"`
}

// AddressKey is the claim that an address uses a key.
type AddressKey struct {
	Address string `json:"address"`
	Key     []byte `json:"key"`
	// Confirmed says how the sender confirmed the key: "mail", "fingerprint" or not at all. It is written only in
	// records and between one person's devices, and is the sender's word.
	Confirmed string `json:"confirmed,omitempty"`
}

// Device is what one of a person's devices tells the others.
type Device struct {
	ID string `json:"id"`
	// Settings are the ones that the devices share; of two with one name, the later holds.
	Settings []Setting `json:"settings,omitempty"`
}

// Setting is one shared setting.
type Setting struct {
	Name  string    `json:"name"`
	Value string    `json:"value"`
	At    time.Time `json:"at"`
}

// Section is what a package says about one thread.
type Section struct {
	Thread string   `json:"thread"`
	Steps  []Sealed `json:"steps,omitempty"`
	Pieces []Piece  `json:"pieces,omitempty"`
	// More says that further pieces follow in other mails.
	More bool `json:"more,omitempty"`
	// Got is a receipt: hashes of steps and whole parts that the sender holds.
	Got []string `json:"got,omitempty"`
	// Wants asks for steps and parts that the sender lacks.
	Wants []Want `json:"wants,omitempty"`
	// Reports tell the owner, in words, of something that the sender set aside.
	Reports []string `json:"reports,omitempty"`
}

// Piece is a run of bytes of one part: all of it, unless the part is larger than a mail.
type Piece struct {
	// Hash is the part's salted hash, as the step that wrote it lists it.
	Hash string `json:"hash"`
	Part string `json:"part"`
	By   string `json:"by"`
	Salt []byte `json:"salt"`
	// Size is that of the whole part.
	Size   int64 `json:"size"`
	Offset int64 `json:"offset,omitempty"`
	Length int64 `json:"length"`
}

// Want asks for one step or part.
type Want struct {
	Hash string `json:"hash"`
	// Have lists the runs of a part that need not be sent again.
	Have []Span `json:"have,omitempty"`
}

// Span is a run of bytes.
type Span struct {
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
}
