package docpkg

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.org/lwe/docpkg/internal/pgp"
)

const stranger = "From: gateway@example.net\r\nTo: bob@example.org\r\nSubject: A message for you\r\n"

func multipartOf(kind string, parts ...string) string {
	boundary := fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(strings.Join(parts, ""))))
	return "Content-Type: multipart/" + kind + "; boundary=" + boundary + "\r\n\r\n--" + boundary + "\r\n" +
		strings.Join(parts, "\r\n--"+boundary+"\r\n") + "\r\n--" + boundary + "--\r\n"
}

func mixed(parts ...string) string   { return stranger + multipartOf("mixed", parts...) }
func plain(kind, body string) string { return "Content-Type: " + kind + "\r\n\r\n" + body }

func encoded(kind string, data []byte) string {
	part := "Content-Type: " + kind + "\r\nContent-Transfer-Encoding: base64\r\n\r\n"
	for line := range slices.Chunk(data, 57) {
		part += base64.StdEncoding.EncodeToString(line) + "\r\n"
	}
	return part
}

func numbers(values ...uint32) []byte { return must(binary.Append(nil, binary.LittleEndian, values)) }

func tnefAttribute(id uint32, value []byte) []byte {
	return slices.Concat([]byte{2}, numbers(id, uint32(len(value))), value, []byte{0, 0})
}

// winmail packs one file as Outlook does: a short title, the data, and the long name among other properties.
func winmail(name string, data []byte) []byte {
	long := must(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(name + "\x00")))
	properties := slices.Concat(numbers(3, 0x30070040, 1, 2, 0x8001000b), make([]byte, 16), numbers(0, 7, 1),
		numbers(0x3707001f, 1, uint32(len(long))), long, make([]byte, -len(long)&3))
	return slices.Concat([]byte("\x78\x9f\x3e\x22\x01\x00"), tnefAttribute(0x69002, make([]byte, 14)),
		tnefAttribute(0x18010, []byte("SHORT~1\x00")), tnefAttribute(0x6800f, data), tnefAttribute(0x69005, properties))
}

func without(raw, fields string) string {
	return regexp.MustCompile(`(?m)^(`+fields+`):.*\r\n`).ReplaceAllString(raw, "")
}

// mangled returns what mail systems make of a letter.
func mangled(pkg []byte) map[string]string {
	raw := string(newLetter(pkg).Bytes())
	banner, attachment := plain("text/html", "<b>CAUTION: external</b>"), encoded("application/x-lwe", pkg)
	armour := string(pgp.Armour(pgp.MessageArmour, pkg))
	return map[string]string{
		"untouched":           raw,
		"[External]":          strings.Replace(raw, "Subject:", "Subject: [External]", 1),
		"ids rewritten":       "Message-ID: <1@outlook.example>\r\n" + without(raw, "Message-ID|X-LWE|References"),
		"every hint gone":     without(raw, "Message-ID|X-LWE|References|Subject"),
		"bare LF, mbox":       "From ann Mon Mar  4 09:00:00 2024\n" + strings.ReplaceAll(raw, "\r\n", "\n"),
		"no closing boundary": raw[:strings.LastIndex(raw, "--=_")],
		"footer after all":    raw + "Scanned by a gateway.\r\n",
		"banner and footer":   mixed(banner, multipartOf("related", banner, attachment), banner),
		"footer in base64":    stranger + attachment + "\r\n-- \r\nScanned by a gateway.\r\n",
		"renamed":             mixed(banner, encoded("application/octet-stream; name=ATT00001.bin", pkg)),
		"called text":         mixed(encoded("text/plain; charset=iso-8859-1; name=a.txt", pkg)),
		"encoded name":        mixed(encoded(`application/pgp-encrypted; name="=?utf-8?b?w6QuTFdF?="`, pkg)),
		"unknown charset":     mixed(plain("text/plain; charset=x-odd", "\xff\xfe"), attachment),
		"armoured":            mixed(plain("text/plain; name*=utf-8''order%2Elwe.asc", armour)),
		"armoured in text":    mixed(plain("text/plain", marker+"\n"+armour+"Regards")),
		"wrapped":             mixed(banner, plain("message/rfc822", raw)),
		"wrapped twice":       mixed(plain("message/rfc822", mixed(encoded("message/rfc822", []byte(raw))))),
		"by a postmaster":     strings.Replace(mixed(plain("message/rfc822", raw)), "gateway@", "postmaster@", 1),
		"attached as .eml":    mixed(encoded("application/octet-stream; name=Mail.EML", []byte(raw))),
		"attached nameless":   mixed(encoded("application/octet-stream", []byte(raw))),
		"winmail.dat":         mixed(banner, encoded("application/ms-tnef", winmail("Order.lwe", pkg))),
		"twice":               mixed(attachment, plain("message/rfc822", raw)),
		"signed by a gateway": stranger + multipartOf("signed", attachment, plain("application/pkcs7-signature", "")),
	}
}

// fetched reports whether a client that glances twice would fetch the mail.
func fetched(raw string) bool {
	header := regexp.MustCompile(`\r?\n\r?\n`).Split(raw, 2)[0]
	hint := Glance([]byte(header), false)
	return hint == Related || hint == Unsure && Glance([]byte(raw[:min(len(raw), 64<<10)]), true) == Related
}

func TestPackageIsFoundWhateverHappensOnTheWay(t *testing.T) {
	ann := newKey("ann")
	small, large := newParcel(ann, noise(100)), newParcel(ann, noise(60_000))
	for _, pkg := range [][]byte{small.pack(), small.pack(ann.Public()), large.pack(), large.pack(ann.Public())} {
		for name, raw := range mangled(pkg) {
			m := must(ReadMail([]byte(raw)))
			if len(m.Packages) != 1 || !bytes.Equal(m.Packages[0], pkg) || m.Bounce != nil || !fetched(raw) {
				t.Errorf("%s: %d packages, bounce %v, fetched %v", name, len(m.Packages), m.Bounce, fetched(raw))
			}
			if strings.HasPrefix(name, "wrapped") && m.Tag != "K3F9" {
				t.Errorf("%s: the tag is %q", name, m.Tag)
			}
		}
	}
}

func TestThePersonsOwnMailIsLeftAlone(t *testing.T) {
	ann := newKey("ann")
	secret := signed(ann, []byte("Dear Bob"), ann.key)
	armour := string(pgp.Armour(pgp.MessageArmour, secret))
	version := plain("application/pgp-encrypted", "Version: 1\r\n")
	for name, raw := range map[string]string{
		"text":              stranger + "\r\nThe file is called order.lwe.",
		"photo":             mixed(encoded("image/png; name=a.png", []byte("\x89PNG\r\n\x1a\n"))),
		"PGP/MIME":          stranger + multipartOf("encrypted", version, plain("application/octet-stream", armour)),
		"reshaped PGP/MIME": mixed(plain("text/plain", ""), version, encoded("application/octet-stream", secret)),
		"inline PGP":        mixed(plain("text/plain", armour)),
		"an encrypted file": mixed(encoded("application/octet-stream; name=pay.xlsx.gpg", secret)),
		"a signed file":     mixed(encoded("application/octet-stream", signed(ann, []byte("Dear Bob")))),
	} {
		if m := must(ReadMail([]byte(raw))); m.Packages != nil || m.Tagged || m.Automatic || fetched(raw) {
			t.Errorf("%s was taken for ours", name)
		}
	}
	if Glance([]byte(stranger), false) != Unrelated || Glance(nil, false) != Unsure {
		t.Error("plain text needs no second glance, and an empty answer does")
	}
	if Glance([]byte(stranger+"References: <a@b>,<lwe.00ff@lwe.invalid>"), false) != Related {
		t.Error("a reply without the tag was passed over")
	}
}

func TestPlaceholderIsTaggedWithoutAPackage(t *testing.T) {
	raw := "Subject: Approve [LWE K3F9]\r\n" +
		multipartOf("mixed", encoded("application/octet-stream; name=order.lwe", []byte("Scan in progress.")))
	if m := must(ReadMail([]byte(raw))); !m.Tagged || m.Packages != nil || len(m.Attachments) != 1 {
		t.Errorf("the mail is %+v", m)
	}
}

func TestPackageDamagedAtItsStartIsStillHandedOver(t *testing.T) {
	pkg := newParcel(newKey("ann")).pack()
	pkg[0] = 0
	if m := must(ReadMail(newLetter(pkg).Bytes())); len(m.Packages) != 1 {
		t.Error("the damage would go unreported")
	}
}

func TestLargestPackageFitsTheUsualLimit(t *testing.T) {
	ann := newKey("ann")
	pkg := newParcel(ann, noise(17_000_000)).pack(ann.Public())
	if raw := newLetter(pkg).Bytes(); len(pkg) > 17_010_000 || len(raw) > 25_000_000 {
		t.Errorf("the package has %d bytes, and the mail %d", len(pkg), len(raw))
	}
}

func TestAttachmentsKeepTheirBytes(t *testing.T) {
	m := must(ReadMail([]byte(mixed(
		plain("text/plain", "See the files."),
		encoded("text/csv; charset=windows-1252; name=a.csv", []byte("Gr\xf6\xdfe\r\n")),
		"Content-Transfer-Encoding: Quoted-Printable\r\n"+plain("text/plain; name=b.txt", "=E9=\r\n=3D =zz\r\n"),
		encoded("text/plain; name=empty.txt", nil),
		encoded("application/ms-tnef", winmail("Angebot für Bob.pdf", []byte("%PDF"))),
	))))
	want := `[{"a.csv" "text/csv" "Gr\xf6\xdfe\r\n"} {"b.txt" "text/plain" "\xe9= =zz\r\n"} ` +
		`{"empty.txt" "text/plain" ""} {"Angebot für Bob.pdf" "application/octet-stream" "%PDF"}]`
	if got := fmt.Sprintf("%q", m.Attachments); got != want {
		t.Errorf("the attachments are %s", got)
	}
}

func TestSenderIsTheAddressAndNotWhatTheNameClaims(t *testing.T) {
	for _, from := range []string{
		`"ann@example.org" <Eve@example.org>`, `ann@example.org <eve@example.org>`, `eve@example.org (ann@example.org`,
		`=?x-odd?q?=E9?= <eve@example.org>`, `Doe, Eve <eve@example.org>`,
	} {
		if got := must(ReadMail([]byte("From: " + from))).From; got != "eve@example.org" {
			t.Errorf("%s is read as %q", from, got)
		}
	}
}

func bounces(letter string) map[string]string {
	const daemon = "From: MAILER-DAEMON@example.org\r\nTo: ann@example.org\r\n"
	report := plain("message/delivery-status", "Reporting-MTA: dns; mx\r\n\r\n"+
		"Final-Recipient: rfc822; cy@example.org\r\nAction: delayed\r\nStatus: 4.2.2\r\n\r\n"+
		"Final-Recipient: rfc822; Bob@example.org\r\nAction: failed\r\nStatus: 5.1.1\r\n"+
		"Diagnostic-Code: smtp; 550 5.1.1 User\r\n unknown\r\n")
	words := "<bob@example.org>:\r\n192.0.2.5 said: 550 5.1.1 User unknown\r\n\r\n"
	standard := multipartOf("report; report-type=delivery-status", plain("text/plain", "Sorry."), report,
		plain("message/rfc822", letter))
	return map[string]string{
		"RFC 3464": daemon + standard,
		"wrapped":  mixed(plain("text/plain", "External"), plain("message/rfc822", daemon+standard)),
		"qmail":    daemon + "\r\n" + words + "--- Below this line is a copy of the message.\r\n\r\n" + letter,
		"no report": daemon + multipartOf("mixed", plain("text/plain", words),
			encoded("message/rfc822", []byte(letter))),
		"ids stripped": daemon + "\r\n" + words + "--- Original message\r\n" + without(letter, "Message-ID|X-LWE"),
		"postmaster": "From: postmaster@example.org\r\n" +
			multipartOf("mixed", plain("text/html", "<p>bob@example.org</p>550 5.1.1 User unknown"),
				plain("message/rfc822", letter)),
	}
}

func TestBounceNamesItsLetterAndYieldsNoPackage(t *testing.T) {
	l := newLetter(newParcel(newKey("ann")).pack())
	l.Subject = strings.Repeat("Größe ", 20)
	want := fmt.Sprint(&Bounce{Failed, []string{l.To}, "5.1.1", "550 5.1.1 User unknown", []string{l.ID}, l.Tag})
	for name, raw := range bounces(string(l.Bytes())) {
		m := must(ReadMail([]byte(raw)))
		if fmt.Sprint(m.Bounce) != want || m.Packages != nil || !m.Automatic || !fetched(raw) {
			t.Errorf("%s: %d packages, fetched %v, bounce %+v", name, len(m.Packages), fetched(raw), m.Bounce)
		}
	}
}
