// Package quote finds what is new in a reply: the text without the mail that it quotes, and without what mail programs
// and gateways add.
package quote

import (
	"regexp"
	"slices"
	"strings"
)

// maxLines is how much of a mail is read.
const maxLines = 5000

var (
	// original is the line above a quote that has no marks.
	original = regexp.MustCompile(`(?i)^[-_=—\s]{2,}(original|forwarded|reply|urspr|weitergeleitet|message (d.origine|transf)|` +
		`mensaje (original|reenviado)|messaggio (originale|inoltrato)|mensagem (original|encaminhada)|oorspronkelijk|` +
		`oprindelig|opprinnelig|alkuper|wiadomo|oryginaln|původní|исходное|пересылаемое|原始邮件|原始郵件|元のメッセージ|원본)` +
		`.{0,40}[-_=—]{2,}$|^begin forwarded message:$`)
	rule = regexp.MustCompile(`^(_{8,}|-{8,}|={8,})$`)
	// labelled is a line of a quoted header, in any language.
	labelled  = regexp.MustCompile(`^\*{0,2}([\pL][\pL\pM .-]{0,24}?)\s*\*{0,2}[:：]`)
	fromWords = words("from,von,de,da,van,från,fra,lähettäjä,od,feladó,kimden,от,від,από,מאת,من,发件人,寄件者,差出人,보낸 사람,dari,từ")
	restWords = words("sent,date,to,subject,cc,gesendet,datum,an,betreff,envoyé,à,objet,enviado,enviado el,enviada em,enviada," +
		"fecha,para,asunto,assunto,data,inviato,a,oggetto,verzonden,aan,onderwerp,skickat,till,ämne,sendt,til,emne,lähetetty," +
		"aihe,wysłano,wysłane,do,temat,odesláno,komu,předmět,отправлено,дата,кому,тема,发送时间,收件人,主题,寄件日期,主旨," +
		"送信日時,宛先,件名,보낸 날짜,받는 사람,제목")
	wrote = regexp.MustCompile(`(?i)(^|[\s,>])(wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|` +
		`kirjoitti|napisał|pisze|napsal|írta|yazdı|написал|пишет|έγραψε)|写道|寫道|書きました|작성`)
	opens     = regexp.MustCompile(`(?i)^(on|am|le|el|il|em|op|den|dnia|w dniu|dne|在)\s|^\pL{2,12}\.?,\s.*\d|^\d{1,4}[./-]\d`)
	dated     = regexp.MustCompile(`\b(19|20)\d\d\b|\d[:.]\d\d|\d[./-]\d+[./-]\d`)
	addressed = regexp.MustCompile(`\S@\S`)
	// stock is the signature that a mail program gives itself.
	stock = regexp.MustCompile(`(?i)^(sent (from|via|with) (my |yahoo|outlook|mail for|gmail|proton|samsung)|get outlook for|` +
		`von meinem .* gesendet|gesendet (von|mit|über) (meinem|outlook|der|mail)|outlook für .* (beziehen|herunterladen)|` +
		`envoyé (de mon|depuis|à partir de)|(obtenir|télécharge[rz]) outlook|enviado (desde|do meu|de meu)|obt(ener|er) outlook|` +
		`inviato da|verstuurd vanaf|verzonden (vanaf|met|vanuit)|skickat från|sendt fra|wysłane z|отправлено (с|из)|发自我的|iphoneから送信)`)
	// banner is the start of what a gateway puts above mail from outside.
	banner = regexp.MustCompile(`(?i)^\W*((caution|warning|attention|achtung|vorsicht|notice)\b.*\b(outside|extern|außerhalb|extérieur)|` +
		`(external|externe?)( e-?mail| sender| message| mail)?\s*([]:*!-]|$)|` +
		`this (e-?mail|message) (originated|came|is|was sent) from (outside|an external)|` +
		`(you don.t|some people who received this message don.t) often get email from|` +
		`sie erhalten nicht (oft|häufig) e-mails von|vous n.obtenez pas souvent d.e-mail)`)
	invisible = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u202f", " ", "\ufeff", "", "\u200b", "",
		"\u200e", "", "\u200f", "", "\u202a", "", "\u202c", "", "\ufffc", "")
	picture = regexp.MustCompile(`\[(cid|image):[^]\n]*\]`)
)

func words(list string) []string { return strings.Split(list, ",") }

// Unflow joins the lines that format=flowed has wrapped (RFC 3676).
func Unflow(text string, deleteSpace bool) string {
	var b strings.Builder
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		line = strings.TrimPrefix(line, " ")
		soft := strings.HasSuffix(line, " ") && line != "-- " && !isQuoted(line) &&
			i+1 < len(lines) && lines[i+1] != "" && !isQuoted(lines[i+1])
		switch {
		case !soft:
			line += "\n"
		case deleteSpace:
			line = line[:len(line)-1]
		}
		b.WriteString(line)
	}
	return b.String()
}

// New returns what the sender wrote, above, below or between quotes.
func New(text string) string {
	lines := strings.Split(picture.ReplaceAllString(invisible.Replace(text), ""), "\n")
	lines = lines[:min(len(lines), maxLines)]
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t")
	}
	lines = withoutBanner(lines)
	var kept []string
	// quoted is where the lines begin that were written after the latest quote.
	quoted := 0
	for i, line := range lines {
		bare := strings.TrimSpace(line)
		if isQuoted(line) {
			kept = kept[:len(kept)-attribution(kept[quoted:])]
			quoted = len(kept)
			continue
		}
		if bare == "--" || original.MatchString(bare) || startsHeader(lines[i:]) {
			break
		}
		if len(bare) < 120 && stock.MatchString(bare) {
			continue
		}
		// Some programs mark no line of the quote. Only the next lines can show whether this one does.
		if kept = append(kept, line); isAttribution(bare) && wrote.MatchString(bare) && dated.MatchString(bare) &&
			!isQuoted(firstLine(lines[i+1:])) {
			kept = kept[:len(kept)-attribution(kept[quoted:])]
			break
		}
	}
	for len(kept) > 0 && (kept[len(kept)-1] == "" || rule.MatchString(strings.TrimSpace(kept[len(kept)-1]))) {
		kept = kept[:len(kept)-1]
	}
	return strings.TrimSpace(strings.Join(slices.CompactFunc(kept, func(a, b string) bool { return a+b == "" }), "\n"))
}

func isQuoted(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), ">") }

func firstLine(lines []string) string {
	for _, line := range lines {
		if line != "" {
			return line
		}
	}
	return ""
}

// withoutBanner drops the first paragraphs, as long as they are a gateway's.
func withoutBanner(lines []string) []string {
	for dropped := false; len(lines) > 0; {
		switch first := strings.TrimSpace(lines[0]); {
		case first == "", dropped && rule.MatchString(first):
			lines = lines[1:]
		case banner.MatchString(first):
			// A banner that runs over several lines is wrapped, so a short line ends it.
			for dropped = true; len(lines) > 1 && len(lines[0]) > 55 && len(lines[1]) > 20; {
				lines = lines[1:]
			}
			lines = lines[1:]
		default:
			return lines
		}
	}
	return nil
}

// startsHeader reports whether the lines begin with the header of a quoted mail, as Outlook writes it. Its labels tell
// it from a guest's "field: value" lines or, in a language that is not listed, LWE's own tag in the subject does.
func startsHeader(lines []string) bool {
	from, rest, tagged, address := false, 0, false, false
	count := 0
	for i, line := range lines[:min(len(lines), 8)] {
		m := labelled.FindStringSubmatch(strings.TrimSpace(line))
		if line == "" && i > 0 || m == nil && i == 0 {
			break
		}
		if tagged = tagged || strings.Contains(line, "[LWE"); m == nil {
			continue // the rest of a long line
		}
		label := strings.ToLower(m[1])
		isFrom, isRest := slices.Contains(fromWords, label), slices.Contains(restWords, label)
		if count++; i == 0 {
			if address = addressed.MatchString(line); !isFrom && !isRest && !address {
				return false
			}
		}
		from = from || isFrom && (i == 0 || addressed.MatchString(line))
		if isRest {
			rest++
		}
	}
	whole := strings.Join(lines[:min(len(lines), 6)], " ")
	return from && rest >= 2 && (addressed.MatchString(whole) || rest >= 3) || address && tagged && count >= 3
}

func isAttribution(text string) bool {
	if !strings.HasSuffix(text, ":") && !strings.HasSuffix(text, "：") || len(text) > 400 {
		return false
	}
	return wrote.MatchString(text) || dated.MatchString(text) && addressed.MatchString(text)
}

// attribution counts the last lines that only say who wrote the quote after them. That may be wrapped over three.
func attribution(lines []string) int {
	end := len(lines)
	for end > 0 && lines[end-1] == "" {
		end--
	}
	found := 0
	for start := end - 1; start >= max(end-3, 0) && lines[start] != ""; start-- {
		if !isAttribution(strings.TrimSpace(strings.Join(lines[start:end], " "))) {
			continue
		}
		if opens.MatchString(strings.TrimSpace(lines[start])) && dated.MatchString(strings.Join(lines[start:end], " ")) {
			return len(lines) - start
		}
		if found == 0 {
			found = len(lines) - start
		}
	}
	return found
}
