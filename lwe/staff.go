package lwe

import (
	"fmt"
	"os"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/staff"
)

// StaffList is the list from which this device fills roles by capability or relation.
type StaffList struct {
	// Columns holds the headings of all but the names and addresses.
	Columns  []string      `json:"columns"`
	People   []StaffMember `json:"people"`
	Imported time.Time     `json:"imported,omitzero"`
	// Skipped says, after an import, which rows were left out and why.
	Skipped []string `json:"skipped,omitempty"`
}

// StaffMember is one person on the staff list. Cells holds what is under each of its columns.
type StaffMember struct {
	Address string   `json:"address"`
	Name    string   `json:"name,omitempty"`
	Cells   []string `json:"cells"`
}

// Staff returns the staff list, which has no people until one is imported.
func (e *Engine) Staff() (StaffList, error) {
	return home.Read(e.home, func(tx *home.Tx) (StaffList, error) { return describeStaff(staff.Load(tx), nil), nil })
}

// ImportStaff replaces the staff list with that of a CSV file. If it fails, the list is as it was.
func (e *Engine) ImportStaff(file string) (StaffList, error) {
	r, err := os.Open(file)
	if err != nil {
		return StaffList{}, fmt.Errorf("cannot read the staff list: %w; check its name and folder", err)
	}
	defer r.Close()
	list, skipped, err := staff.Read(r)
	if err != nil {
		return StaffList{}, fmt.Errorf("%s was not imported: %w", file, err)
	}
	return home.Change(e.home, func(tx *home.Tx) (StaffList, error) {
		list.Imported = tx.Now
		staff.Save(tx, list)
		return describeStaff(list, skipped), nil
	})
}

func describeStaff(list staff.List, skipped []string) StaffList {
	return StaffList{
		Columns: append([]string{}, list.Columns...), Imported: list.Imported, Skipped: skipped,
		People: each(list.People, func(p staff.Person) StaffMember { return StaffMember(p) }),
	}
}
