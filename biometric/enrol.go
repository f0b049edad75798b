package biometric

import (
	"errors"
	"fmt"
	"slices"
)

const (
	// Threshold is the greatest [Match.Distance] at which a face is taken for the enrolled person's.
	Threshold = 0.47
	// MaxPhotos is how many photos facial data may be made from.
	MaxPhotos = 20
	// linked is the distance within which each photo of an enrolment must lie from another. It is wider than
	// Threshold, because those photos are meant to differ.
	linked = Threshold + 0.05
)

// StrangerError says that one of the faces given to [Enrol] is someone else's than most of them.
type StrangerError struct {
	// Index is its place among them.
	Index int
}

func (e *StrangerError) Error() string {
	return "it shows someone else than the other photos, or is too unlike them; use photos of one person only"
}

// Enrol makes facial data from one person's faces. Three that differ a little are enough.
func Enrol(faces ...Face) (*Data, error) {
	switch {
	case len(faces) == 0:
		return nil, errors.New("facial data needs at least one photo")
	case len(faces) > MaxPhotos:
		return nil, fmt.Errorf("there are %d photos; use at most %d, and three are enough", len(faces), MaxPhotos)
	}
	var largest []int
	for i := range faces {
		if group := groupOf(faces, i); len(group) > len(largest) {
			largest = group
		}
	}
	for i := range faces {
		if !slices.Contains(largest, i) {
			return nil, &StrangerError{i}
		}
	}
	return &Data{faces: slices.Clone(faces)}, nil
}

// groupOf returns the faces to which a chain of like ones leads from the first.
func groupOf(faces []Face, first int) []int {
	group := []int{first}
	for next := 0; next < len(group); next++ {
		for i, face := range faces {
			if !slices.Contains(group, i) && face.vector.Distance(faces[group[next]].vector) <= linked {
				group = append(group, i)
			}
		}
	}
	return group
}

// Match is the result of comparing a face with facial data.
type Match struct {
	Same bool `json:"same"`
	// Distance is the mean of the distances to the enrolled faces, so that it does not shrink with their number.
	Distance float64 `json:"distance"`
}

// Verify compares a face with the enrolled ones.
func (d *Data) Verify(face Face) Match {
	distance := 0.0
	for _, enrolled := range d.faces {
		distance += enrolled.vector.Distance(face.vector) / float64(len(d.faces))
	}
	return Match{Same: len(d.faces) > 0 && distance <= Threshold, Distance: distance}
}

// Resembles reports whether some photo of one is as like a photo of the other as those of one enrolment have to be.
// That is enough to notice a mix-up of files, and too little to let anyone in.
func (d *Data) Resembles(other *Data) bool {
	return slices.ContainsFunc(d.faces, func(a Face) bool {
		return slices.ContainsFunc(other.faces, func(b Face) bool { return a.vector.Distance(b.vector) <= linked })
	})
}
