package docpkg

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// eachSample reads every mail in a folder of the samples that lie beside the checkout.
func eachSample(t *testing.T, folder string, check func(t *testing.T, name string, raw []byte, m *Mail)) {
	files := must(filepath.Glob(filepath.Join("..", "..", "shared", "samples", "mail", folder, "*.eml")))
	if len(files) == 0 {
		t.Skip("../shared/samples is not beside this checkout")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".eml")
		t.Run(name, func(t *testing.T) {
			raw := must(os.ReadFile(file))
			m := must(ReadMail(raw))
			if m.Packages != nil || m.Tagged {
				t.Error("it was taken for ours")
			}
			check(t, name, raw, m)
		})
	}
}

func TestSampleBounces(t *testing.T) {
	want := map[string]struct {
		kind              BounceKind
		recipient, status string
	}{
		"deltachat-dsn_relayed":         {Relayed, "anon_2@gmx.at", "2.0.0"},
		"deltachat-gmail_ndn":           {Failed, "assidhfaaspocwaeofi@gmail.com", "5.1.1"},
		"deltachat-gmx_ndn":             {Failed, "snaerituhaeirns@gmail.com", "5.1.1"},
		"deltachat-tiscali_ndn":         {Failed, "shenauithz@testrun.org", "5.1.1"},
		"deltachat-yahoo_ndn":           {Failed, "haeclirth.sinoenrat@yahoo.com", "5.0.0"},
		"sisimai-lhost-exchange2007-07": {Failed, "kijitora@example.jp", "5.1.1"},
		"sisimai-lhost-exim-01":         {Failed, "kijitora@example.ed.jp", "5.7.0"},
		"sisimai-lhost-gmail-06":        {Delayed, "kijitora@example.jp", "4.2.2"},
		"sisimai-lhost-mailru-01":       {Failed, "kijitora@example.jp", "5.1.1"},
		"sisimai-lhost-office365-03":    {Failed, "kijitora@example.com", "5.1.0"},
		"sisimai-lhost-postfix-01":      {Failed, "kijitora@example.org", "5.1.1"},
		"sisimai-lhost-qmail-01":        {Failed, "kijitora@example.ne.jp", "5.5.0"},
		"sisimai-rfc3464-07":            {Delayed, "kijitora@example.net", "4.4.0"},
	}
	eachSample(t, "bounces", func(t *testing.T, name string, raw []byte, m *Mail) {
		b, w := m.Bounce, want[name]
		if b == nil || b.Kind != w.kind || !slices.Equal(b.Recipients, []string{w.recipient}) || b.Status != w.status ||
			b.Said == "" || !m.Automatic || Glance(raw, false) != Related {
			t.Errorf("the bounce is %+v, want %+v", b, w)
		}
	})
}

func TestSampleStructures(t *testing.T) {
	want := map[string]string{
		"deltachat-apple_cid_jpg":                             "small.jpg",
		"deltachat-attach_filename_apostrophed_cont":          "Maßnahmen März 2022.html",
		"deltachat-attach_filename_apostrophed_cp1252":        "Auftragsbestätigung.pdf",
		"deltachat-attach_filename_apostrophed_windows1251":   "программирование.HTM",
		"deltachat-attach_filename_combined":                  "Maßnahmen Okt. 2020.ignored.html",
		"deltachat-attach_filename_encoded_words_cont":        "Maßn'ah'men Okt. 2020.html",
		"deltachat-attach_filename_encoded_words_windows1251": "file Что нового 2020.pdf",
		"deltachat-attached-eml":                              ".eml",
		"deltachat-google-workspace-mixed-up":                 "|encrypted.asc",
		"deltachat-protonmail-mixed-up":                       "attachment.pgp|encrypted.asc",
		"mikel-attachment_nonascii_filename":                  "ciële.txt",
		"mikel-attachment_only_email":                         "blah.gz",
		"mikel-attachment_with_unquoted_name":                 "This is a test.txt",
		"mikel-japanese_attachment_long_name":                 strings.Repeat("かきくけこ", 5) + ".txt",
	}
	eachSample(t, "mime", func(t *testing.T, name string, raw []byte, m *Mail) {
		var names []string
		for _, a := range m.Attachments {
			names = append(names, a.Name)
		}
		if got := strings.Join(names, "|"); got != want[name] {
			t.Errorf("the attachments are %q, want %q", got, want[name])
		}
		isBounce := name == "sisimai-lhost-amazonworkmail-01"
		if (m.Bounce != nil) != isBounce || fetched(string(raw)) != isBounce || m.From == "" {
			t.Errorf("from %q, bounce %+v, fetched %v", m.From, m.Bounce, fetched(string(raw)))
		}
		if isBounce && (m.Bounce.Status != "5.1.1" ||
			!slices.Equal(m.Bounce.Recipients, []string{"kijitora@example.jp"})) {
			t.Errorf("the bounce is %+v", m.Bounce)
		}
		if name == "mikel-utf8_headers" && (m.Subject != "Säying Hello" || m.From != "jdöe@mächine.example") {
			t.Errorf("the mail is %+v", m)
		}
	})
}

func TestSampleRepliesAreAutomaticOnlyIfNobodyWroteThem(t *testing.T) {
	for folder, automatic := range map[string]bool{"autoreplies": true, "replies": false} {
		eachSample(t, folder, func(t *testing.T, _ string, _ []byte, m *Mail) {
			if m.Automatic != automatic || m.Bounce != nil {
				t.Errorf("automatic %v, bounce %+v", m.Automatic, m.Bounce)
			}
		})
	}
}
