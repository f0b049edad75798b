package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"testing"
)

func wire(frames ...frame) []byte {
	var out bytes.Buffer
	for _, f := range frames {
		_ = f.write(&out)
	}
	return out.Bytes()
}

func smallJob() Job {
	job := price("")
	job.Limits = Limits{FileSize: 8, DocSize: 64, DocDepth: 3, Output: 8}.withDefaults()
	return job
}

func TestTheParentBelievesNothing(t *testing.T) {
	for name, said := range map[string][]byte{
		"a vast part":       {byte(kindWrite), 0, 0, 0, 2, 255, 255, 255, 255},
		"countless parts":   {byte(kindWrite), 255, 255, 255, 255},
		"stray text":        []byte("hello there"),
		"a part too few":    wire(newFrame(kindRead, "0")),
		"an unknown store":  wire(newFrame(kindRead, "1", "a")),
		"the parent's kind": wire(newFrame(kindGranted)),
		"a list for doc":    wire(newFrame(kindDone, "[]", "")),
		"a doc too deep":    wire(newFrame(kindDone, `{"a":[[[]]]}`, "")),
	} {
		_, err := newHost(smallJob()).converse(frame{}, io.Discard, bytes.NewReader(said))
		if !errors.Is(err, errBadFrame) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(wire(newFrame(kindWrite, "a", "too long to keep"), newFrame(kindDone, `{"a":[1]}`, "ok")))
	f.Add(wire(newFrame(kindList, "0"), newFrame(kindRead, "0", "a"), newFrame(kindFailed, "3", "no")))
	f.Fuzz(func(t *testing.T, said []byte) {
		if first, err := readFrame(bytes.NewReader(said), 2, 100); err == nil && !bytes.HasPrefix(said, wire(first)) {
			t.Errorf("%q was read as %v", said, first)
		}
		job := smallJob()
		result, err := newHost(job).converse(frame{}, io.Discard, bytes.NewReader(said))
		if err == nil && !json.Valid(result.Doc) {
			t.Errorf("accepted %q", result.Doc)
		}
		for name, content := range job.Files.(folder) {
			if len(content) > job.Limits.FileSize {
				t.Errorf("%q was written past the limit", name)
			}
		}
	})
}

func FuzzDocComesBackUnchanged(f *testing.F) {
	f.Add([]byte(`{"a":[null,1.0,{"":null}], "a":{}, "b":"\ud800"}`))
	f.Fuzz(func(t *testing.T, doc []byte) {
		s := &script{header: header{Limits: Limits{}.withDefaults()}, dog: &watchdog{ctx: t.Context()}}
		if _, err := parseObject(doc, s.Limits); err != nil {
			return
		}
		got, _, err := s.execute("", [][]byte{doc, []byte("{}")})
		if err != nil || !bytes.Equal(got, bytes.TrimSpace(doc)) {
			t.Errorf("%q came back as %q (%v)", doc, got, err)
		}
	})
}
