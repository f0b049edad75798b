package lwe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func TestAPathOnDiskInheritsFromItsSiblingWithFilesAndFindings(t *testing.T) {
	o, root := office.New(t), t.TempDir()
	o.Must(os.CopyFS(root, fstest.MapFS{
		"base/path.yaml":          {Data: []byte("name: Base\nroles: {a: starter}\nactivities:\n  write: {by: a, next: end}")},
		"base/files/Form.txt":     {Data: []byte("old form")},
		"base/files/terms.txt":    {Data: []byte("terms")},
		"child/path.yaml":         {Data: []byte("extends: ../base")},
		"child/files/form.txt":    {Data: []byte("new form")},
		"broken/path.yaml":        {Data: []byte("extends: ../base\nroles: {a: ~, b: starter}")},
		"user/path.yaml":          {Data: []byte("extends: ../base\nactivities: {write: {subflow: sub, with: [files/list.txt]}}")},
		"user/sub/path.yaml":      {Data: []byte("roles: {a: starter}\nactivities: {tick: {by: a, next: end}}")},
		"user/sub/files/list.txt": {},
		"user/sub/files/own.txt":  {},
	}))
	path, findings, err := lwe.OpenPath(filepath.Join(root, "child"))
	if o.Must(err); path == nil {
		t.Fatal(findings)
	}
	same(t, fmt.Sprint(path.Files), "[form.txt terms.txt]")
	ann := o.Person("ann")
	ann.New(path, nil)
	same(t, ann.Reads("write", "form.txt"), "new form")
	same(t, ann.Reads("write", "terms.txt"), "terms")

	path, findings, _ = lwe.OpenPath(filepath.Join(root, "user"))
	same(t, fmt.Sprint(findings), "[]")
	same(t, fmt.Sprint(path.Files), "[Form.txt list.txt terms.txt]")

	_, findings, _ = lwe.OpenPath(filepath.Join(root, "broken"))
	holds(t, fmt.Sprint(findings), `../base/path.yaml:4: "a" is not a role`)
	_, findings = lwe.LoadPath(os.DirFS(filepath.Join(root, "child")))
	holds(t, fmt.Sprint(findings), "lies outside")
}

func TestASubflowsServiceKeepsItsOwnNamesForFields(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Order
roles: {buyer: starter}
fields: {order: {copies: number}, cost: money}
activities:
  ask: {by: buyer, next: quote}
  quote: {by: buyer, subflow: pricing, with: {count: order.copies, out: {total: cost}}, outcomes: {priced: pay}}
  pay: {by: buyer, next: end}`,
		"pricing/path.yaml", `
roles: {pricer: starter}
fields: {count: number, rate: number, total: money}
activities:
  price: {by: pricer, auto: true, service: price, next: {end: priced}}`,
		"pricing/services/price.lua", "assert(doc.order == nil)\ndoc.rate = 7.5\ndoc.total = doc.count * doc.rate"), nil)
	ann.Done("ask", "", office.Fields{"order.copies": "4"})
	o.Settle()
	ann.Sees("pay ready")
	same(t, ann.Status(thread).Fields.Get("cost").String(), "30")
}
