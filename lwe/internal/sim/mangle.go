package sim

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const blankLine = "\r\n\r\n"

type mangler struct {
	fault  fault
	mangle func(w *World, raw []byte) []byte
}

// manglers are applied in this order, any number of them to one mail.
func manglers() []mangler {
	return []mangler{
		{damaged, damage},
		{renamed, func(w *World, raw []byte) []byte {
			return slices.Concat(fmt.Appendf(nil, "Message-ID: <%d@relay.example>\r\n", w.next()),
				without(raw, "Message-ID"))
		}},
		{stripped, func(_ *World, raw []byte) []byte {
			return without(raw, "X-LWE", "References", "Auto-Submitted", "X-Auto-Response-Suppress")
		}},
		{bannered, banner},
		{wrapped, func(_ *World, raw []byte) []byte {
			head := fmt.Sprintf("From: %s\r\nTo: %s\r\nSubject: A scanned message\r\n", field(raw, "From"),
				field(raw, "To"))
			return mixed(head, "wrapper", "The original is attached.",
				"Content-Type: message/rfc822"+blankLine+string(raw))
		}},
	}
}

// split returns a mail's header fields, each with its continuation lines, and its body.
func split(raw []byte) (fields []string, body []byte) {
	head, body, _ := bytes.Cut(raw, []byte(blankLine))
	for line := range strings.Lines(string(head) + "\r\n") {
		if line[0] == ' ' || line[0] == '\t' {
			fields[len(fields)-1] += line
		} else {
			fields = append(fields, line)
		}
	}
	return fields, body
}

func field(raw []byte, name string) string {
	fields, _ := split(raw)
	for _, f := range fields {
		if value, found := strings.CutPrefix(f, name+":"); found {
			return strings.Join(strings.Fields(value), " ")
		}
	}
	return ""
}

func header(raw []byte, without ...string) string {
	fields, _ := split(raw)
	return strings.Join(where(fields, func(f string) bool {
		name, _, _ := strings.Cut(f, ":")
		return !slices.Contains(without, name)
	}), "")
}

func without(raw []byte, names ...string) []byte {
	_, body := split(raw)
	return slices.Concat([]byte(header(raw, names...)+"\r\n"), body)
}

func mixed(head, boundary, text, part string) []byte {
	return fmt.Appendf(
		nil,
		"%sContent-Type: multipart/mixed; boundary=%s\r\n\r\n--%[2]s\r\nContent-Type: text/plain\r\n\r\n"+
			"%s\r\n--%[2]s\r\n%[4]s\r\n--%[2]s--\r\n",
		head,
		boundary,
		text,
		part,
	)
}

func banner(_ *World, raw []byte) []byte {
	_, body := split(raw)
	head := header(raw, "Subject", "Content-Type") + "Subject: [External] " + field(raw, "Subject") + "\r\n"
	return mixed(head, "gateway", "CAUTION: this mail comes from outside.",
		"Content-Type: "+field(raw, "Content-Type")+blankLine+string(body))
}

// damage cuts the attachment short, or changes one of its characters.
func damage(w *World, raw []byte) []byte {
	if !strings.HasPrefix(field(raw, "Content-Type"), "multipart/") {
		return raw // a letter has no attachment
	}
	start := bytes.LastIndex(raw, []byte(blankLine)) + len(blankLine)
	at := w.between(start, bytes.LastIndex(raw, []byte("\r\n--"))-8)
	if w.chance(30) {
		return raw[:at]
	}
	changed := bytes.Clone(raw)
	if changed[at] = 'A'; raw[at] == 'A' {
		changed[at] = 'B'
	}
	return changed
}

// placeholder is what Microsoft Defender delivers while it scans an attachment.
func placeholder(raw []byte) []byte {
	return mixed(header(raw, "Content-Type"), "scanner", "The attachment is being scanned.",
		"Content-Type: application/octet-stream; name=\"ATP Scan In Progress\""+blankLine+"Please wait.")
}

// bounce is a report of RFC 3464.
func bounce(raw []byte, from, to string) []byte {
	return []byte(strings.Join([]string{
		"Return-Path: <>",
		"From: MAILER-DAEMON@example.org",
		"To: " + from,
		"Subject: Undelivered Mail Returned to Sender",
		"Auto-Submitted: auto-replied",
		"Content-Type: multipart/report; report-type=delivery-status; boundary=report",
		"",
		"--report",
		"Content-Type: text/plain",
		"",
		"Your message could not be delivered.",
		"--report",
		"Content-Type: message/delivery-status",
		"",
		"Reporting-MTA: dns; mail.example.org",
		"",
		"Final-Recipient: rfc822; " + to,
		"Action: failed",
		"Status: 5.2.2",
		"Diagnostic-Code: smtp; 552 5.2.2 Mailbox full",
		"",
		"--report",
		"Content-Type: text/rfc822-headers",
		"",
		header(raw),
		"--report--",
		"",
	}, "\r\n"))
}
