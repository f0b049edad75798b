package biometric

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"
)

// madeUp is facial data of nobody.
func madeUp(seed float32) *Data {
	var f Face
	for i := range f.vector {
		f.vector[i] = seed + float32(i%16)/128
	}
	d := must(Enrol(f, f))
	d.Statement = Statement{Person: "ann@example.org", Consent: "given", Made: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), By: "hr@example.org", Key: []byte("key")}
	d.Signature = []byte("signature")
	return d
}

func TestFacialDataOfVersionOneIsStillReadAndGivesTheSamePassword(t *testing.T) {
	golden := must(os.ReadFile("testdata/v1/nobody.face"))
	windows := "\ufeff" + strings.ReplaceAll(string(golden), "\n", "\r\n")
	for _, file := range [][]byte{golden, []byte(windows)} {
		data := must(ParseData(file))
		if !bytes.Equal(data.Bytes(), golden) || !bytes.Equal(data.Signed(), madeUp(0).Signed()) {
			t.Errorf("it reads as %s", data.Bytes())
		}
		if got := must(data.Password(make([]byte, 32))); got != goldenPassword {
			t.Errorf("the password is %s", got)
		}
	}
}

func TestAPasswordNeedsBothTheFaceAndTheSecret(t *testing.T) {
	secret := NewSecret()
	password := must(madeUp(0).Password(secret))
	if password == must(madeUp(0.01).Password(secret)) || password == must(madeUp(0).Password(NewSecret())) {
		t.Error("the password is the same without one of them")
	}
	if _, err := madeUp(0).Password(nil); err == nil {
		t.Error("the face alone gives a password")
	}
}

func TestBadFacialDataIsRefusedWithTheReason(t *testing.T) {
	good := string(madeUp(0).Bytes())
	for file, want := range map[string]string{
		"\x89PNG":          "not a facial data file",
		good[:len(good)/2]: "damaged",
		strings.Replace(good, `"format": 1`, `"format": 2`, 1):  "update LWE",
		strings.Replace(good, `"AAAAAAAA`, `"`, 1):              "damaged",
		strings.Replace(good, `"AAAAAAAA`, `"////////`, 1):      "damaged", // not a number
		`{"kind": "LWE facial data", "format": 1, "faces": []}`: "damaged",
	} {
		if _, err := ParseData([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", file, err, want)
		}
	}
}

func FuzzParseData(f *testing.F) {
	f.Add(madeUp(0).Bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		if data, err := ParseData(file); err == nil && len(data.Bytes()) <= MaxDataBytes {
			if again := must(ParseData(data.Bytes())); !bytes.Equal(again.Bytes(), data.Bytes()) {
				t.Error("it changes when it is written and read")
			}
		}
	})
}
