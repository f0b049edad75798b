package guard_test

import (
	"testing"

	"example.org/lwe/patterns/internal/guard"
)

func TestRenameTouchesOnlyFields(t *testing.T) {
	for src, want := range map[string]string{
		`count(count, "count") > 1`:   `count(p.count, "count") > 1`,
		`lines[n].price+a.b`:          `p.lines[p.n].price+p.a.b`,
		`(a).b["c"]or not (d)`:        `p.a.b.c or not (p.d)`,
		`score["end"] == s["a@x.io"]`: `p.score["end"] == p.s["a@x.io"]`,
		`a ==`:                        `a ==`,
	} {
		if got := guard.Rename(src, func(name string) string { return "p." + name }); got != want {
			t.Errorf("%s: got %s, want %s", src, got, want)
		}
	}
}
