package lwe

import "time"

// Verification is what a record proves.
type Verification struct {
	// Sound says that every signature and part holds, and that every step followed the path.
	Sound      bool      `json:"sound"`
	ExportedBy string    `json:"exported_by"`
	Exported   time.Time `json:"exported"`
	Status     Status    `json:"status"`
	Signers    []Signer  `json:"signers"`
	// Problems are why it is not sound. Remarks are what an auditor must know all the same: unconfirmed keys, changes
	// of key, the owner's interventions, parts that are left out.
	Problems []string `json:"problems"`
	Remarks  []string `json:"remarks"`
}

// Signer is a key that signed steps of a record.
type Signer struct {
	Address     string `json:"address"`
	Fingerprint string `json:"fingerprint"`
	// Confirmed is the exporter's word: "mail", "fingerprint", "own" or "".
	Confirmed string `json:"confirmed"`
}
