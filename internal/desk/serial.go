package desk

import (
	"fmt"
	"strconv"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// number gives a job its serial numbers, before its services run. A number is counted and bound to its thread in one
// transaction, so a start that fails and is tried again gets the same one, and no other thread ever does.
func (d *Desk) number(job *Job, path *patterns.Path) error {
	fields := job.Sheet.Unnumbered()
	if len(fields) == 0 {
		return nil
	}
	serials := map[string]string{}
	err := d.home.Update(func(tx *home.Tx) error {
		for _, field := range fields {
			given := "numbered " + job.Line.Thread + " " + field
			if tx.Setting(given) == "" {
				if err := mayNumber(tx, job.Line.Title); err != nil {
					return err
				}
				tx.SetLocal(given, path.Serial(field, count(tx, "serial "+field+" "+path.Name()), tx.Now))
			}
			serials[field] = tx.Setting(given)
		}
		return nil
	})
	if err == nil {
		job.Work.Serials = serials
		job.Sheet.Number(serials)
	}
	return err
}

func mayNumber(tx *home.Tx, title string) error {
	if !tx.AutomaticHere() {
		return fmt.Errorf("%q gives a serial number, which only the device that runs your automatic activities does; "+
			"start it there, or have this one take over: lwe agent --automatic", title)
	}
	for _, a := range tx.Accounts() {
		if courier.Rebuilding(tx, a.Address) {
			return fmt.Errorf("%q gives a serial number, and this home has yet to read which were given; run lwe sync first", title)
		}
	}
	if tx.AutomaticAssumed() {
		return fmt.Errorf("%q gives a serial number, and your key came from elsewhere, so another device may be giving them; "+
			"if none is, have this one take over: lwe agent --automatic", title)
	}
	return nil
}

// count raises a counter that the person's devices share. Of two shared settings the later holds, so the count stands
// in for the time as well: the highest then holds, whatever the clocks and the order of the mail.
func count(tx *home.Tx, counter string) int64 {
	n, _ := strconv.ParseInt(tx.Setting(counter), 10, 64) // 0 before the first
	n++
	tx.SetShared(docpkg.Setting{Name: counter, Value: strconv.FormatInt(n, 10), At: time.UnixMicro(n).UTC()})
	tx.TellOtherDevices()
	return n
}
