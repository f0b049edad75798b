package lwe_test

import (
	"testing"
	"testing/fstest"

	"example.org/lwe/lwe"
)

func TestAHideThatNearlyNamesAStartingFileGetsAWarning(t *testing.T) {
	_, findings := lwe.LoadPath(fstest.MapFS{"files/secret.txt": {}, "path.yaml": {Data: []byte(`name: Typo
roles: {me: starter}
activities:
  write: {by: me, next: read}
  read: {by: me, hide: [files/secrt.txt], next: end}`)}})
	same(t, len(findings), 1)
	same(t, findings[0].String(),
		`path.yaml:5: warning: "files/secrt.txt" hides none of the path's files; did you mean "files/secret.txt"?`)
}

func TestAnEachOverAListThatNobodyFillsInIsAMistake(t *testing.T) {
	path, findings := lwe.LoadPath(fstest.MapFS{"path.yaml": {Data: []byte(`name: Stuck
roles: {me: starter}
fields: {lines: list}
activities:
  fill: {by: me, next: check}
  check: {by: me, each: lines, edit: [lines], next: end}`)}})
	same(t, path, nil)
	holds(t, findings[0].String(), "no activity before it may fill in")
}
