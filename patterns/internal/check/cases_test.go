package check_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"example.org/lwe/patterns/internal/check"
	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/source"
)

// A case is one file in testdata/cases: a path.yaml, or a txtar of a path's folder. A line that must be reported ends
// in a comment "want TEXT" or "want warning: TEXT", with && between several. No other line may be reported.
var wantComment = regexp.MustCompile(`(?:#|--) want (.*)`)

func folderOf(yaml string) fstest.MapFS { return fstest.MapFS{model.PathFile: {Data: []byte(yaml)}} }

func cases(t testing.TB) map[string]fstest.MapFS {
	files, _ := filepath.Glob("testdata/cases/*")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	folders := map[string]fstest.MapFS{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		folders[filepath.Base(file)] = unpacked(data)
	}
	return folders
}

func unpacked(data []byte) fstest.MapFS {
	folder := folderOf(string(data))
	for _, inner := range txtar.Parse(data).Files {
		folder[inner.Name] = &fstest.MapFile{Data: inner.Data}
	}
	return folder
}

func findingsOf(folder fstest.MapFS) (*model.Path, []model.Finding) {
	p, findings := source.Read(folder, ".")
	if p == nil {
		return nil, findings
	}
	return p, slices.Concat(findings, check.Path(p), check.Services(p))
}

func wanted(folder fstest.MapFS) []model.Finding {
	var findings []model.Finding
	for name, file := range folder {
		for i, line := range strings.Split(string(file.Data), "\n") {
			match := wantComment.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			for want := range strings.SplitSeq(strings.TrimSpace(match[1]), " && ") {
				message, warning := strings.CutPrefix(want, "warning: ")
				findings = append(findings, model.Finding{File: name, Line: i + 1, Warning: warning, Message: message})
			}
		}
	}
	return findings
}

func TestCases(t *testing.T) {
	for name, folder := range cases(t) {
		t.Run(name, func(t *testing.T) {
			_, findings := findingsOf(folder)
			for _, want := range wanted(folder) {
				at := slices.IndexFunc(findings, func(f model.Finding) bool {
					return f.File == want.File && f.Line == want.Line && f.Warning == want.Warning &&
						strings.Contains(f.Message, want.Message)
				})
				if at < 0 {
					t.Errorf("missing: %s", want)
				} else {
					findings = slices.Delete(findings, at, at+1)
				}
			}
			for _, f := range findings {
				t.Errorf("unexpected: %s", f)
			}
		})
	}
}

func TestAPathIsJudgedTheSameAfterTravellingAsJSON(t *testing.T) {
	for name, folder := range cases(t) {
		p, findings := source.Read(folder, ".")
		if model.HasErrors(findings) {
			continue
		}
		var arrived model.Path
		if err := json.Unmarshal(compiled(t, p), &arrived); err != nil {
			t.Fatal(err)
		}
		if here, there := messages(check.Path(p)), messages(check.Path(&arrived)); !slices.Equal(here, there) {
			t.Errorf("%s: the author sees %q, the receiver %q", name, here, there)
		}
	}
}

func compiled(t rapid.TB, p *model.Path) []byte {
	data, err := json.Marshal(p)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func messages(findings []model.Finding) []string {
	var all []string
	for _, f := range findings {
		all = append(all, f.Message)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func FuzzWrittenPath(f *testing.F) {
	for _, folder := range cases(f) {
		other := cmp.Or(folder["base/path.yaml"], folder["review/path.yaml"], &fstest.MapFile{})
		f.Add(string(folder[model.PathFile].Data), other.Data)
	}
	f.Fuzz(func(t *testing.T, yaml string, other []byte) {
		folder := folderOf(yaml)
		folder["base/path.yaml"], folder["review/path.yaml"] = &fstest.MapFile{Data: other}, &fstest.MapFile{Data: other}
		p, findings := findingsOf(folder)
		if model.HasErrors(findings) {
			return
		}
		var arrived model.Path
		if err := json.Unmarshal(compiled(t, p), &arrived); err != nil {
			t.Fatal(err)
		}
		if findings := check.Path(&arrived); model.HasErrors(findings) {
			t.Errorf("the author's path passed, but the receiver says %v", findings)
		}
	})
}
