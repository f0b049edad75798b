package instance

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
)

func first(t *testing.T, home string) *Instance {
	t.Helper()
	i, err := Claim(t.Context(), home, &Request{})
	if i == nil {
		t.Fatalf("it is not the first: %v", err)
	}
	t.Cleanup(func() { i.Close() })
	return i
}

func TestASecondStartHandsItsFileToTheFirst(t *testing.T) {
	home, got := t.TempDir(), make(chan Request, 2)
	go first(t, home).Serve(t.Context(), func(r Request) { got <- r })
	first(t, t.TempDir())
	want := Request{File: "/mail/見積 \"1\".lwe"}
	for _, request := range []*Request{nil, &want} {
		if second, err := Claim(t.Context(), home, request); second != nil || err != nil {
			t.Fatalf("got %v, %v", second, err)
		}
	}
	if r := <-got; r != want {
		t.Errorf("got %+v", r)
	}
}

func TestOneThatDoesNotAnswerIsReportedAndOneThatEndsIsReplaced(t *testing.T) {
	home := t.TempDir()
	deaf := first(t, home)
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Claim(impatient, home, &Request{}); err == nil || !strings.Contains(err.Error(), "does not answer") {
		t.Errorf("got %v", err)
	}
	go deaf.Close()
	first(t, home)
	if left, _ := filepath.Glob(filepath.Join(home, "desktop", "*"+ending)); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}
