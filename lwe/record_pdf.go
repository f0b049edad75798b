package lwe

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/library"
	"example.org/lwe/internal/record"
	pdf "example.org/lwe/internal/recordpdf"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// maxAttached is the size up to which a PDF carries its signed record, and so still fits in a mail.
const maxAttached = 10 << 20

// printout is what the PDF says of a record.
type printout struct {
	Verification
	// thread and path are their whole fingerprints; files are the hashes of Status.Files.
	thread, path string
	files        map[string]string
	// attached is the record, if it is small enough, and sum its hash.
	attached []byte
	sum      string
}

// writePDF prints what verifying the signed record finds, so that the two cannot disagree.
func writePDF(w io.Writer, draft *record.Draft, privateDir string) error {
	signed, err := os.CreateTemp(privateDir, atomicfile.TempPrefix)
	if err != nil {
		return err
	}
	if os.Remove(signed.Name()) != nil { // at once, so that a crash leaves no parts behind; but Windows refuses
		defer os.Remove(signed.Name())
	}
	defer signed.Close()
	if err := draft.Write(signed); err != nil {
		return err
	}
	size, err := signed.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	var p printout
	if err := record.Replay(io.NewSectionReader(signed, 0, size), p.describe); err != nil {
		return err
	}
	if size <= maxAttached {
		if p.attached, err = io.ReadAll(io.NewSectionReader(signed, 0, size)); err != nil {
			return err
		}
		if p.sum, err = store.Sum(io.NewSectionReader(signed, 0, size)); err != nil {
			return err
		}
	}
	return p.document().Write(w)
}

func (p *printout) describe(tx *home.Tx, t *patterns.Thread, r *record.Record) {
	p.Verification, p.thread, p.path = describeRecord(tx, t, r), t.ID(), library.Fingerprint(t.Path())
	p.files = map[string]string{}
	for _, file := range t.Overview(tx.Values(t.ID()), tx.Addresses()...).Files() {
		part, _ := tx.Held(t.ID(), file.Versions[0])
		p.files[file.Name] = part.Content.Sum
	}
}

func (p *printout) recordName() string { return "record-" + p.Status.ID + ".lwe" }

func (p *printout) document() *pdf.Document {
	verdict := "This record is sound: every signature holds, and every step that counts followed the path.\n" +
		"The remarks say what an auditor must know all the same."
	if !p.Sound {
		verdict = "This record is NOT sound. Do not rely on it; the problems are listed below."
	}
	return &pdf.Document{
		Kicker: "RECORD OF THREAD " + p.Status.ID, Title: p.Status.Title, Author: p.ExportedBy, Date: p.Exported,
		Footer: fmt.Sprintf("Thread %s  ·  exported %s by %s",
			p.Status.ID, printedTime(p.Exported, ", "), p.ExportedBy),
		Verdict: verdict, Good: p.Sound, Attachment: p.attached, AttachmentName: p.recordName(),
		Sections: []pdf.Section{
			printedList("Problems", pdf.Alert, p.Problems), p.summary(), p.people(), p.history(), p.fields(),
			p.fileList(), printedList("Remarks", pdf.Plain, p.Remarks), p.howToVerify(),
		},
	}
}

func styled(style pdf.Style, text string) pdf.Text { return pdf.Text{Style: style, Text: text} }

// printedTime keeps the zone of whoever's clock it was.
func printedTime(t time.Time, between string) string {
	return t.Format("2 Jan 2006") + between + strings.TrimSuffix(t.Format("15:04:05 UTC-07:00"), "+00:00")
}

func printedList(heading string, style pdf.Style, texts []string) pdf.Section {
	section := pdf.Section{Heading: heading, Columns: []pdf.Column{{Share: 0.06}, {Share: 0.94}}}
	for i, text := range texts {
		section.Rows = append(section.Rows, pdf.Row{{styled(pdf.Quiet, strconv.Itoa(i+1))}, {styled(style, text)}})
	}
	return section
}

func (p *printout) summary() pdf.Section {
	s := p.Status
	state := pdf.Cell{styled(pdf.Strong, string(s.State))}
	if s.Result != "" {
		state[0].Text += ", with the result: " + s.Result
	}
	for _, open := range s.Open {
		state = append(state, styled(pdf.Plain, fmt.Sprintf("%s is with %s", open.Title, open.Holder)))
	}
	origin := styled(pdf.Alert, s.Origin.Text)
	if s.Origin.Known {
		origin.Style = pdf.Plain
	}
	row := func(label string, texts ...pdf.Text) pdf.Row { return pdf.Row{{styled(pdf.Quiet, label)}, texts} }
	return pdf.Section{Heading: "Thread", Columns: []pdf.Column{{Share: 0.22}, {Share: 0.78}}, Rows: []pdf.Row{
		row("State", state...),
		row("Path", styled(pdf.Strong, s.Path), origin),
		row("Path's fingerprint", styled(pdf.Code, p.path)),
		row("First step's hash", styled(pdf.Code, p.thread)),
		row("Started by", styled(pdf.Plain, s.Starter)),
		row("Owner", styled(pdf.Plain, s.Owner)),
		row("Exported", styled(pdf.Plain, printedTime(p.Exported, ", ")+", by "+p.ExportedBy)),
	}}
}

func (p *printout) people() pdf.Section {
	confirmed := map[string]pdf.Text{
		keys.Own: styled(pdf.Plain, "the exporter's own"), keys.ByMail: styled(pdf.Plain, "by mail"),
		keys.ByFingerprint: styled(pdf.Plain, "by fingerprint"), "": styled(pdf.Alert, "unconfirmed key"),
	}
	return pdf.Section{
		Heading: "People",
		Columns: []pdf.Column{
			{Title: "Address", Share: 0.33}, {Title: "Key's fingerprint", Share: 0.48},
			{Title: "Confirmed", Share: 0.19},
		},
		Rows: each(p.Signers, func(s Signer) pdf.Row {
			return pdf.Row{{styled(pdf.Plain, s.Address)}, {styled(pdf.Code, s.Fingerprint)}, {confirmed[s.Confirmed]}}
		}),
	}
}

func (p *printout) history() pdf.Section {
	return pdf.Section{
		Heading: "History",
		Columns: []pdf.Column{
			{Title: "Step", Share: 0.1}, {Title: "Signer's time", Share: 0.2}, {Title: "By", Share: 0.24},
			{Title: "What was done", Share: 0.46},
		},
		Rows: each(p.Status.Steps, func(s Step) pdf.Row {
			day, clock, _ := strings.Cut(printedTime(s.At, "\n"), "\n")
			return pdf.Row{
				{styled(pdf.Code, s.ID)}, {styled(pdf.Plain, day), styled(pdf.Quiet, clock)},
				{styled(pdf.Plain, s.By)}, printedStep(s),
			}
		}),
	}
}

func printedStep(s Step) pdf.Cell {
	what := s.Title
	if s.Item != "" {
		what += " (" + s.Item + ")"
	}
	if s.Outcome != "" {
		what += ": " + s.Outcome
	}
	cell := pdf.Cell{styled(pdf.Strong, what), styled(pdf.Alert, strings.Join(s.Marks, "; "))}
	if s.DKIM != "" {
		cell = append(cell, styled(pdf.Quiet, "A plain reply, recorded and signed by "+s.Witness+". DKIM: "+s.DKIM))
	}
	if s.Comment != "" {
		cell = append(cell, styled(pdf.Plain, "“"+s.Comment+"”"))
	}
	if len(s.Wrote) > 0 {
		cell = append(cell, styled(pdf.Quiet, "Wrote "+strings.Join(s.Wrote, ", ")))
	}
	for _, change := range s.Since {
		cell = append(cell, styled(pdf.Quiet, change.By+" has since changed "+change.Part+":"),
			styled(pdf.Code, change.Difference))
	}
	return cell
}

func (p *printout) fields() pdf.Section {
	return pdf.Section{
		Heading: "Fields", Columns: []pdf.Column{{Share: 0.3}, {Share: 0.7}},
		Rows: each(p.Status.Entries, func(e patterns.Entry) pdf.Row {
			label := e.Label
			if e.Group != "" {
				label = e.Group + ": " + label
			}
			return pdf.Row{{styled(pdf.Quiet, label)}, {styled(pdf.Plain, printedValue(e.Field, e.Value, "\n"))}}
		}),
	}
}

func printedValue(field *patterns.Field, v patterns.Value, betweenItems string) string {
	var parts []string
	switch {
	case field.Item != nil && len(v.Items()) > 0:
		for i, item := range v.Items() {
			parts = append(parts, fmt.Sprintf("%d. %s", i+1, printedValue(field.Item, item, ", ")))
		}
		return strings.Join(parts, betweenItems)
	case len(field.Fields) > 0 && len(v.Keys()) > 0:
		for _, member := range field.Fields {
			if slices.Contains(v.Keys(), member.Name) {
				parts = append(parts, patterns.Label(&member)+": "+printedValue(&member, v.Get(member.Name), ", "))
			}
		}
		return strings.Join(parts, "; ")
	case v.Equal(patterns.Bool(true)):
		return "yes"
	case v.Equal(patterns.Bool(false)):
		return "no"
	case field.Type == "money" && v.Equal(patterns.Number(v.Float())):
		whole, fraction, _ := strings.Cut(v.String(), ".")
		return whole + "." + fraction + strings.Repeat("0", max(2-len(fraction), 0))
	}
	return v.String()
}

func (p *printout) fileList() pdf.Section {
	return pdf.Section{
		Heading: "Files", Columns: []pdf.Column{{Title: "Name and SHA-256", Share: 0.8}, {Title: "Bytes", Share: 0.2}},
		Rows: each(p.Status.Files, func(f File) pdf.Row {
			return pdf.Row{
				{styled(pdf.Plain, f.Name), styled(pdf.Code, p.files[f.Name])},
				{styled(pdf.Plain, strconv.FormatInt(f.Size, 10))},
			}
		}),
	}
}

func (p *printout) howToVerify() pdf.Section {
	const unsigned = "These pages are not signed, and anyone could have changed them. The proof is the signed record, "
	get := pdf.Cell{styled(pdf.Plain, unsigned+"which is attached to this PDF as "+p.recordName()+
		". Save it from your PDF reader's list of attachments. Its SHA-256 is:"), styled(pdf.Code, p.sum)}
	if p.attached == nil {
		get = pdf.Cell{
			styled(pdf.Plain, unsigned+"which is too large to attach. Ask "+p.ExportedBy+" to make it with:"),
			styled(pdf.Code, "lwe export "+p.Status.ID+" "+p.recordName()),
		}
	}
	return pdf.Section{Heading: "How to verify", Columns: []pdf.Column{{Share: 0.06}, {Share: 0.94}}, Rows: []pdf.Row{
		{{styled(pdf.Quiet, "1")}, get},
		{{styled(pdf.Quiet, "2")}, {
			styled(pdf.Plain, "Check it with LWE, which needs no account for this, and compare the result with these pages:"),
			styled(pdf.Code, "lwe verify "+p.recordName()),
		}},
		{{styled(pdf.Quiet, "3")}, {styled(pdf.Plain, "Whose key is whose is the exporter's word. "+
			"Ask the exporter, and anyone whose step matters to you, for their fingerprint, in person or by "+
			"telephone, and compare it with the one under People.")}},
	}}
}
