package lwe_test

import (
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func TestALongQueueIsSentWholeWhileOneOfItsPeopleIsPutOff(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	path := o.Path(`
name: Memo
roles: {author: starter, reader: {}}
activities: {write: {by: author, next: read}, read: {by: reader, next: end}}`)
	for i := range 70 {
		reader := bob.Address
		if i%35 == 0 {
			reader = "tempfail@example.org"
		}
		thread, err := ann.Engine.New(path, "", lwe.Input{Roles: map[string][]string{"reader": {reader}}})
		o.Must(err)
		_, err = ann.Engine.Done(t.Context(), thread.Open[0].Task, lwe.Input{})
		o.Must(err)
	}
	report := ann.Sync()
	same(t, report.Sent, 68)
	same(t, report.Queued, 1)
	same(t, bob.Sync().Received, 68)
}
