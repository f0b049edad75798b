package account

import (
	"cmp"
	"strings"
)

// Limits returns how many mails the account may send in a minute and in a day. Both are 0, meaning no limit, where
// the sending server is on loopback.
func (a Account) Limits() (perMinute, perDay int) {
	if a.Send.Loopback() {
		return 0, 0
	}
	perMinute, perDay = providerLimits(strings.ToLower(a.Send.Host))
	return cmp.Or(max(a.PerMinute, 0), perMinute), cmp.Or(max(a.PerDay, 0), perDay)
}

// providerLimits stays well below what providers allow, since the person's own mail counts against the same quota.
func providerLimits(host string) (perMinute, perDay int) {
	switch host {
	case "smtp.gmail.com", "smtp.googlemail.com": // free accounts are blocked at about 500 a day
		return 20, 300
	case "smtp.office365.com": // 30 a minute
		return 20, 2000
	case "smtp.mail.me.com", "smtp.fastmail.com":
		return 10, 500
	case "smtp-mail.outlook.com", "smtp.mail.yahoo.com", "smtp.aol.com":
		return 10, 150
	case "mail.gmx.net", "mail.gmx.com", "smtp.web.de", "smtp.163.com", "smtp.126.com", "smtp.yeah.net", "smtp.qq.com":
		return 5, 100
	}
	return 10, 200
}
