package mailbox

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func FuzzPlacesAndPositions(f *testing.F) {
	f.Add("imap:7:12:Büro: 2026")
	f.Add("7 12")
	f.Fuzz(func(t *testing.T, text string) {
		if p, ok := parsePlace(text); ok {
			if again, _ := parsePlace(p.String()); again != p || p.uid == 0 {
				t.Errorf("%v became %v", p, again)
			}
		}
		if p, ok := parsePosition(text); ok {
			if again, _ := parsePosition(p.String()); again != p {
				t.Errorf("%v became %v", p, again)
			}
		}
	})
}

func FuzzCapabilities(f *testing.F) {
	f.Add("* OK [CAPABILITY IMAP4rev1 AUTH=PLAIN X(odd)] ready")
	f.Fuzz(func(t *testing.T, line string) {
		caps := capabilities(line)
		again := capabilities("* PREAUTH [CAPABILITY " + strings.Join(caps, " ") + "] x")
		if !slices.Equal(again, caps) {
			t.Errorf("%q became %q", caps, again)
		}
	})
}

func FuzzDottedText(f *testing.F) {
	f.Add(".\r\n..\r\na line that is longer than the buffer.")
	f.Fuzz(func(t *testing.T, text string) {
		text += "\r\n"
		stuffed := strings.ReplaceAll("\n"+text, "\n.", "\n..")[1:] + ".\r\n"
		got, err := readDotted(bufio.NewReaderSize(strings.NewReader(stuffed), 16), 100)
		if err != nil || string(got) != text[:min(len(text), 100)] {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	})
}

func FuzzTheSieveLeavesMailAlone(f *testing.F) {
	f.Add("* FLAGS (x)\r\n* LIST () \"/\" R&D\r\n{3}\r\n")
	f.Fuzz(func(t *testing.T, mail string) {
		response := "* 1 FETCH (BODY[] {" + strconv.Itoa(len(mail)) + "}\r\n" + mail + ")\r\n"
		got, err := io.ReadAll(&sieve{in: bufio.NewReader(strings.NewReader(response))})
		if err != nil || string(got) != response {
			t.Errorf("%q became %q, %v", response, got, err)
		}
	})
}
