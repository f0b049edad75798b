package biometric

import (
	"bytes"
	"encoding/binary"
	"flag"
	"image"
	"os"
	"path/filepath"
	"testing"
)

var people = flag.String("faces", "", "measure accuracy on this `folder`, which has a folder of photos for each person")

// TestAccuracy enrols each person from every three of their photos, and tries all the other photos of everyone.
func TestAccuracy(t *testing.T) {
	if *people == "" {
		t.Skip("it needs -faces FOLDER")
	}
	var faces [][]Face
	for _, person := range must(filepath.Glob(filepath.Join(*people, "*"))) {
		var own []Face
		for _, name := range must(filepath.Glob(filepath.Join(person, "*"))) {
			found, err := ReadFace(bytes.NewReader(must(os.ReadFile(name))))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			own = append(own, found)
		}
		faces = append(faces, own)
	}
	var enrolments, refused, genuine, rejected, impostors, accepted, mixed, caught int
	for p, own := range faces {
		for _, three := range triples(len(own)) {
			enrolments++
			data, err := Enrol(own[three[0]], own[three[1]], own[three[2]])
			if err != nil {
				refused++
				continue
			}
			for q, theirs := range faces {
				for i, tried := range theirs {
					switch same := data.Verify(tried).Same; {
					case q != p:
						impostors, accepted = impostors+1, accepted+count(same)
						_, err := Enrol(own[three[0]], own[three[1]], tried)
						mixed, caught = mixed+1, caught+count(err != nil)
					case i != three[0] && i != three[1] && i != three[2]:
						genuine, rejected = genuine+1, rejected+count(!same)
					}
				}
			}
		}
	}
	share := func(what string, part, whole int) float64 {
		percent := 100 * float64(part) / float64(whole)
		t.Logf("%s: %d of %d, %.3f%%", what, part, whole, percent)
		return percent
	}
	share("enrolments refused", refused, enrolments)
	share("enrolments with a stranger's photo refused", caught, mixed)
	own, others := share("own photos accepted", genuine-rejected, genuine), share("impostors accepted", accepted, impostors)
	if !(own >= 98 && others <= 0.05) {
		t.Error("want at least 98% of own photos and at most 0.05% of impostors")
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func triples(n int) (all [][3]int) {
	for a := range n {
		for b := range a {
			for c := range b {
				all = append(all, [3]int{a, b, c})
			}
		}
	}
	return all
}

// BenchmarkPhoto goes from a file's bytes to the verdict, on one thread.
func BenchmarkPhoto(b *testing.B) {
	data, other := enrolled(b), photo(b, 2, 7)
	for _, c := range []struct {
		name string
		file []byte
	}{
		{"sample 92x112", must(os.ReadFile(photoFile(b, 2, 7)))},
		{"camera 640x480", phoneJPEG(scene(640, 480, map[image.Rectangle]image.Image{image.Rect(180, 60, 456, 396): other}), 1, binary.BigEndian)},
		{"phone 3000x4000", phoneJPEG(scene(3000, 4000, map[image.Rectangle]image.Image{image.Rect(580, 800, 2420, 3040): other}), 6, binary.BigEndian)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			before := cpuTime()
			for b.Loop() {
				if !data.Verify(must(ReadFace(bytes.NewReader(c.file)))).Same {
					b.Fatal("not recognised")
				}
			}
			if used := cpuTime() - before; used > 0 {
				b.ReportMetric(used.Seconds()*1000/float64(b.N), "cpu-ms/op")
			}
		})
	}
}
