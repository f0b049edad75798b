package lwe_test

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

// openedRecord is a record in the hands of an exporter who changes it and signs it again.
type openedRecord struct {
	docpkg.Manifest
	*docpkg.Section
	o        *office.Office
	contents map[string][]byte
	key      *docpkg.PrivateKey
}

func recordKeyOf(o *office.Office, p *office.Person) *docpkg.PrivateKey {
	o.T.Helper()
	backup, err := p.Engine.BackupKeys(office.Passphrase)
	o.Must(err)
	keys, err := docpkg.ParsePrivateKeys(backup, office.Passphrase)
	o.Must(err)
	return keys[0]
}

func openRecord(o *office.Office, whole string, key *docpkg.PrivateKey) *openedRecord {
	o.T.Helper()
	unpacked, err := docpkg.Unpack(strings.NewReader(whole), nil)
	o.Must(err)
	r := &openedRecord{unpacked.Manifest, &unpacked.Threads[0], o, map[string][]byte{}, key}
	o.Must(unpacked.Pieces(func(_ string, p docpkg.Piece, content io.Reader) (err error) {
		r.contents[p.Hash], err = io.ReadAll(content)
		return err
	}))
	return r
}

func (r *openedRecord) signed() []byte {
	r.o.T.Helper()
	var out bytes.Buffer
	r.o.Must(docpkg.Pack(&out, &r.Manifest, func(p docpkg.Piece) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(r.contents[p.Hash])), nil
	}, r.key))
	return out.Bytes()
}

func (r *openedRecord) file() string { return savedAs(r.o.T, "changed.lwe", r.signed()) }

// resealed returns one of the steps, changed and signed with a key.
func (r *openedRecord) resealed(i int, key *docpkg.PrivateKey, change func(*patterns.Step)) docpkg.Sealed {
	r.o.T.Helper()
	step, err := patterns.ParseStep(r.Steps[i].Body)
	r.o.Must(err)
	step.Key = key.Public().Fingerprint()
	change(&step)
	body, err := json.Marshal(step)
	r.o.Must(err)
	sealed, err := docpkg.Seal(key, body, r.Date)
	r.o.Must(err)
	return sealed
}

func unsoundRecord(t *testing.T, file, problem string) {
	t.Helper()
	found, err := lwe.Verify(file)
	if err != nil || found.Sound {
		t.Fatalf("the record should be intact and not sound: %v %q", err, found.Remarks)
	}
	linesHold(t, found.Problems, problem)
}

func TestADishonestExporterIsFoundOut(t *testing.T) {
	o := office.New(t)
	ann, bob, thread := approvedPurchase(o)
	whole := readFile(t, exportedAs(o, ann, thread, "purchase.lwe"))
	annsKey, bobsKey := recordKeyOf(o, ann), recordKeyOf(o, bob)
	const approval = 2 // after the start and the request
	skipDirector := func(s *patterns.Step) { s.Picks, s.Opens, s.Writes = [][]int{{1}}, nil, nil }
	upToApproval := func(r *openedRecord) {
		r.Steps = r.Steps[:approval+1]
		r.Pieces = slices.DeleteFunc(r.Pieces, func(p docpkg.Piece) bool { return p.Part == patterns.CommentPart })
	}
	for name, story := range map[string]func(*testing.T, *openedRecord){
		"a step that its author did not sign": func(t *testing.T, r *openedRecord) {
			r.Steps[approval].Body = bytes.Replace(r.Steps[approval].Body, []byte(`"approve"`), []byte(`"reject"`), 1)
			noRecord(t, r.signed(), "a step in the name of bob@example.org was changed")
		},
		"a part that its author did not write": func(t *testing.T, r *openedRecord) {
			r.contents[r.Pieces[0].Hash] = []byte("4000")
			noRecord(t, r.signed(), "amount in it is not what ann@example.org wrote")
		},
		"a step of a newer version": func(t *testing.T, r *openedRecord) {
			r.Steps[approval] = r.resealed(approval, bobsKey, func(s *patterns.Step) { s.Kind = "teleport" })
			noRecord(t, r.signed(), "update LWE")
		},
		"a step left out": func(t *testing.T, r *openedRecord) {
			r.Steps = slices.Delete(r.Steps, approval, approval+1)
			unsoundRecord(t, r.file(), "is missing, so the steps that build on it cannot be checked")
		},
		"no first step": func(t *testing.T, r *openedRecord) {
			r.Steps = r.Steps[1:]
			unsoundRecord(t, r.file(), "the thread's first step is missing")
		},
		"a part of no step": func(t *testing.T, r *openedRecord) {
			r.Steps = r.Steps[:approval]
			unsoundRecord(t, r.file(), `"comments" in the name of bob@example.org, which no valid step wrote`)
		},
		"a route against its guard": func(t *testing.T, r *openedRecord) {
			upToApproval(r)
			r.Steps[approval] = r.resealed(approval, bobsKey, skipDirector)
			unsoundRecord(t, r.file(), "against the condition amount > 5000")
			r.Pieces = r.Pieces[1:]
			soundRecord(t, r.file(), "Route unchecked",
				"Left out, although the exporter may read them: versions of Amount")
		},
		"a step by the wrong person": func(t *testing.T, r *openedRecord) {
			r.Steps = append(r.Steps, r.resealed(approval, annsKey, func(s *patterns.Step) { s.By = ann.Address }))
			soundRecord(t, r.file(), "by ann@example.org was set aside, and the history stands without it")
		},
		"a second completion": func(t *testing.T, r *openedRecord) {
			r.Steps = r.Steps[:approval+1]
			r.Steps = append(r.Steps, r.resealed(approval, bobsKey, func(s *patterns.Step) { s.Writes = nil }))
			soundRecord(t, r.file(), "does not count, because a task was completed twice")
		},
		"a second key": func(t *testing.T, r *openedRecord) {
			other, err := docpkg.GenerateKey(bob.Address, r.Date)
			o.Must(err)
			r.Steps = append(r.Steps, r.resealed(approval, other, skipDirector))
			r.Keys = append(r.Keys, docpkg.AddressKey{Address: bob.Address, Key: other.Public().Bytes()})
			unsoundRecord(t, r.file(), "two keys sign for bob@example.org")
		},
		"a broken guard that the owner lets pass": func(t *testing.T, r *openedRecord) {
			upToApproval(r)
			r.Steps[approval] = r.resealed(approval, bobsKey, skipDirector)
			control := func(step patterns.Step) {
				step.Thread, step.By, step.Key = r.Thread, ann.Address, annsKey.Public().Fingerprint()
				step.Parents = []string{r.Steps[len(r.Steps)-1].ID()}
				r.Steps = append(r.Steps, r.resealed(0, annsKey, func(s *patterns.Step) { *s = step }))
			}
			control(patterns.Step{
				Kind: patterns.KindRaise, Failure: "dispute", About: r.Steps[approval].ID(), Reason: "No",
			})
			unsoundRecord(t, r.file(), "breaks a rule")
			control(patterns.Step{Kind: patterns.KindResume, Reason: "Cy agreed by telephone"})
			soundRecord(t, r.file(), "the owner resumed the thread knowing it",
				"ann@example.org raised a dispute about step",
				`"resume" by the owner, ann@example.org. The reason given is "Cy agreed by telephone"`)
		},
	} {
		t.Run(name, func(t *testing.T) { story(t, openRecord(o, whole, annsKey)) })
	}
}
