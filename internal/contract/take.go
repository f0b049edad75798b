package contract

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/webdav"
)

// ticketFile is where a contractor's folder says which job it holds.
const ticketFile = "ticket.json"

// Ticket says where a job came from. It holds no password.
type Ticket struct {
	URL  string `json:"url"`
	User string `json:"user,omitempty"`
	CA   string `json:"ca,omitempty"`
	Job  string `json:"job"`
	// Mark tells this contractor's taking from any other's.
	Mark string `json:"mark"`
}

func (t Ticket) name() string { return t.Job + "." + t.Mark }

// ReadTicket returns the ticket in a contractor's folder.
func ReadTicket(folder string) (Ticket, error) {
	var t Ticket
	data, err := os.ReadFile(filepath.Join(folder, ticketFile))
	if err != nil || json.Unmarshal(data, &t) != nil || !entryName.MatchString(t.name()+".zip") {
		return Ticket{}, fmt.Errorf("%s is not the folder of a job; give the one that lwe contractor take made", folder)
	}
	return t, nil
}

func (t Ticket) save(folder string) error {
	data, err := json.MarshalIndent(t, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(folder, ticketFile), bytes.NewReader(data), 0o600)
}

// Take takes the ticket's job, or the oldest if it names none, and unpacks it into a new or empty folder. The ticket is
// saved before the job is moved, so a taking that was cut short goes on when it is repeated.
func (b Board) Take(ctx context.Context, t Ticket, folder string) (Job, error) {
	t.URL, t.Mark = b.URL(), strings.ToLower(rand.Text()[:12])
	earlier, err := ReadTicket(folder)
	_, unpacked := os.Stat(filepath.Join(folder, jobFile))
	if err == nil && earlier.URL == t.URL && unpacked != nil {
		if mine, err := b.Exists(ctx, Taken.file(earlier.name())); err != nil {
			return Job{}, err
		} else if mine {
			return b.unpackInto(ctx, earlier, folder)
		}
	} else if there, err := os.ReadDir(folder); len(there) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Job{}, fmt.Errorf("%s is not an empty folder; give a new one for each job", folder)
	}
	jobs, err := b.candidates(ctx, t.Job)
	if err != nil {
		return Job{}, err
	}
	for _, t.Job = range jobs {
		if err := errors.Join(os.MkdirAll(folder, 0o700), t.save(folder)); err != nil {
			return Job{}, fmt.Errorf("cannot write in the folder: %w; give another", err)
		}
		// Servers refuse the loser of a race in several ways, and an answer can get lost, so only the result counts.
		refusal := b.Move(ctx, Open.file(t.Job), Taken.file(t.name()))
		if mine, err := b.Exists(ctx, Taken.file(t.name())); err != nil {
			return Job{}, fmt.Errorf("%w; the job may be yours, so run the same command again", err)
		} else if mine {
			return b.unpackInto(ctx, t, folder)
		}
		if open, _ := b.Exists(ctx, Open.file(t.Job)); open && refusal != nil && !errors.Is(refusal, webdav.ErrLocked) {
			return Job{}, refusal
		}
	}
	_ = os.Remove(filepath.Join(folder, ticketFile)) // if it stays, the next taking replaces it
	return Job{}, errors.New("another contractor was quicker; see what is left with: lwe contractor list " + b.URL())
}

// candidates returns the open jobs whose names begin as typed, which has to mean one unless it is empty.
func (b Board) candidates(ctx context.Context, typed string) ([]string, error) {
	entries, err := b.On(ctx, Open)
	if err != nil {
		return nil, err
	}
	typed = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(typed)), ".zip")
	var jobs []string
	for _, entry := range entries {
		if strings.HasPrefix(strings.ToLower(entry.Job), typed) && entry.Name == entry.Job+".zip" {
			jobs = append(jobs, entry.Job)
		}
	}
	switch {
	case len(jobs) == 0 && typed == "":
		return nil, errors.New("no job is open; try again later")
	case len(jobs) == 0:
		return nil, fmt.Errorf("no job %q is open, so it may have been taken; see: lwe contractor list %s", typed, b.URL())
	case len(jobs) > 1 && typed != "":
		return nil, fmt.Errorf("%q could mean several jobs; give more of its name", typed)
	}
	return jobs, nil
}

func (b Board) unpackInto(ctx context.Context, t Ticket, folder string) (Job, error) {
	a, err := b.Download(ctx, Taken, t.name()+".zip", "")
	if err != nil {
		return Job{}, fmt.Errorf("the job is yours, but did not arrive: %w; run the same command again", err)
	}
	defer a.Close()
	job, files, err := unpack[Job](a, a.Size, jobFile)
	if err != nil {
		return Job{}, errors.Join(fmt.Errorf("the job %s cannot be used, and is put back: %w", t.Job, err),
			b.Move(ctx, Taken.file(t.name()), Open.file(t.Job)))
	}
	err = os.MkdirAll(filepath.Join(folder, filesFolder), 0o700)
	for name, open := range files {
		editable := slices.ContainsFunc(job.Files, func(f File) bool { return f.Name == name && f.Editable })
		err = errors.Join(err, lay(filepath.Join(folder, filesFolder, filepath.FromSlash(name)), open, editable))
	}
	data, _ := json.MarshalIndent(job, "", "  ") // it was just read from JSON
	if err == nil {
		err = atomicfile.Write(filepath.Join(folder, jobFile), bytes.NewReader(data), 0o600)
	}
	if err != nil {
		return Job{}, fmt.Errorf("the job is yours, but cannot be unpacked: %w; make room, and run the same command again", err)
	}
	return job, nil
}

func lay(name string, open func() (io.ReadCloser, error), editable bool) error {
	r, err := open()
	if err != nil {
		return err
	}
	defer r.Close()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	_ = os.Remove(name) // Windows does not replace a read-only file that an earlier try left
	if editable {
		return atomicfile.Write(name, r, 0o600)
	}
	return atomicfile.Write(name, r, 0o400)
}
