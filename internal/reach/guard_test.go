package reach

import (
	"net/netip"
	"strings"
	"testing"
)

func TestAnAddressIsAsNearAsWhatItStandsFor(t *testing.T) {
	for want, addresses := range map[zone]string{
		public:    "203.0.113.7 2001:db8::7 64:ff9b::203.0.113.7 172.32.0.1",
		private:   "10.0.0.7 172.16.0.1 192.168.1.1 100.64.0.1 fd00::7 ::ffff:10.0.0.7",
		loopback:  "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1",
		forbidden: "0.0.0.0 0.1.2.3 :: 169.254.0.7 fe80::7%eth0 224.0.0.1 255.255.255.255 64:ff9b::10.0.0.7 2002:7f00:1:: ::10.0.0.7",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := zoneOf(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s is in zone %d, want %d", address, got, want)
			}
		}
	}
}

func TestADatabasesAddressIsKeptWithoutItsPassword(t *testing.T) {
	for typed, want := range map[string]string{
		" postgresql://ann:hush@db.example.org/stock\n":       "postgres://ann@db.example.org:5432/stock?sslmode=verify-full",
		"postgres://ann@localhost:6432/stock":                 "postgres://ann@localhost:6432/stock?sslmode=disable",
		"postgres://ann@db.example.org/s?sslmode=require":     "postgres://ann@db.example.org:5432/s?sslmode=require",
		"postgres://ann@db.example.org/s?sslmode=prefer":      "is not one of verify-full",
		"postgres://ann@db.example.org/s?password=hush":       `does not know the option "password"`,
		"host=db.example.org user=ann password=hush dbname=s": "write it like postgres://",
		"mysql://ann:hush@db.example.org/stock":               "write it like postgres://",
	} {
		got, _, err := ParseDatabase(typed)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "hush") {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}

func FuzzADatabasesAddressReadsBackTheSame(f *testing.F) {
	f.Add("postgres://ann:hush@[::1]:5432/stock?sslmode=require")
	f.Fuzz(func(t *testing.T, typed string) {
		if address, _, err := ParseDatabase(typed); err == nil {
			if again, password, err := ParseDatabase(address); err != nil || again != address || password != "" {
				t.Errorf("%q is kept as %q, which reads as %q, %q, %v", typed, address, again, password, err)
			}
		}
	})
}
