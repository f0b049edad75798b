package discover

import (
	"slices"
	"strings"

	"example.org/lwe/internal/account"
)

// provider is one row of the table.
type provider struct {
	name string
	// domains and mx are lists with spaces between. An entry that begins with a dot stands for all names below it.
	domains, mx   string
	receive, send account.Server
	// localLogin says that the receiving server wants the address without its domain.
	localLogin bool
	oauth      string
	needsOAuth bool
	hint, help string
}

func imaps(host string) account.Server { return account.Server{Scheme: "imaps", Host: host, Port: 993} }
func smtps(host string) account.Server { return account.Server{Scheme: "smtps", Host: host, Port: 465} }
func smtp(host string) account.Server  { return account.Server{Scheme: "smtp", Host: host, Port: 587} }

const (
	appPasswordHint = "Your usual password will not work here. Create an app password in your account's security " +
		"settings, and enter that."
	switchOnHint = "First allow IMAP in the settings of your web mail. With two-step sign-in, enter an app password."
	codeHint     = "Switch on IMAP and SMTP in the settings of your web mail, and enter the authorisation code " +
		"that it gives you as the password."
	twoStepHint = "With two-step sign-in, enter an app password."
)

// providers is searched in order, and the first match wins.
var providers = []provider{
	{
		name: "Gmail", domains: "gmail.com googlemail.com",
		receive: imaps("imap.gmail.com"), send: smtps("smtp.gmail.com"), oauth: "google",
		hint: "Your usual password will not work here. Turn on 2-Step Verification, create an app password, " +
			"and enter that.",
		help: "https://myaccount.google.com/apppasswords",
	},
	{
		name: "Google Workspace", mx: ".google.com .googlemail.com",
		receive: imaps("imap.gmail.com"), send: smtps("smtp.gmail.com"), oauth: "google",
		hint: "Enter an app password if your organisation allows them. Otherwise ask your IT department for a " +
			"client id, and sign in with Google.",
		help: "https://myaccount.google.com/apppasswords",
	},
	{
		name: "Microsoft 365", domains: ".onmicrosoft.com", mx: ".mail.protection.outlook.com .mx.microsoft",
		receive: imaps("outlook.office365.com"), send: smtp("smtp.office365.com"), oauth: "microsoft", needsOAuth: true,
		hint: "Microsoft 365 takes no password from mail programs. Ask your IT department for a client id and to " +
			"switch on SMTP AUTH for your mailbox, then sign in with Microsoft.",
		help: "https://learn.microsoft.com/en-us/exchange/clients-and-mobile-in-exchange-online/" +
			"authenticated-client-smtp-submission",
	},
	{
		name: "Outlook.com", mx: ".olc.protection.outlook.com",
		domains: "outlook.com outlook.de outlook.es outlook.fr outlook.it outlook.jp hotmail.com hotmail.co.uk " +
			"hotmail.de hotmail.es hotmail.fr hotmail.it live.com live.co.uk live.de live.fr live.nl msn.com",
		receive: imaps("outlook.office365.com"), send: smtp("smtp-mail.outlook.com"),
		oauth: "microsoft", needsOAuth: true,
		hint: "Outlook.com takes no password from mail programs. Allow IMAP in its settings, then sign in with " +
			"Microsoft, which needs a client id.",
	},
	{
		name: "AOL", domains: "aol.com aol.co.uk aol.de aim.com",
		receive: imaps("imap.aol.com"), send: smtps("smtp.aol.com"),
		hint: appPasswordHint, help: "https://login.aol.com/account/security",
	},
	{
		name: "Yahoo",
		domains: "yahoo.com yahoo.co.uk yahoo.de yahoo.es yahoo.fr yahoo.it yahoo.com.au yahoo.com.br myyahoo.com " +
			"ymail.com rocketmail.com",
		receive: imaps("imap.mail.yahoo.com"), send: smtps("smtp.mail.yahoo.com"),
		hint: appPasswordHint, help: "https://login.yahoo.com/account/security",
	},
	{
		name: "iCloud", domains: "icloud.com me.com mac.com",
		receive: imaps("imap.mail.me.com"), send: smtp("smtp.mail.me.com"), localLogin: true,
		hint: appPasswordHint, help: "https://support.apple.com/HT202304",
	},
	{
		name: "Fastmail", domains: "fastmail.com fastmail.fm fastmail.net fastmail.org sent.com",
		mx:      ".messagingengine.com",
		receive: imaps("imap.fastmail.com"), send: smtps("smtp.fastmail.com"), hint: appPasswordHint,
	},
	{
		name: "GMX", domains: "gmx.net gmx.de gmx.at gmx.ch gmx.eu gmx.org",
		receive: imaps("imap.gmx.net"), send: smtps("mail.gmx.net"), hint: switchOnHint,
	},
	{
		name: "GMX", domains: "gmx.com gmx.us gmx.co.uk gmx.es gmx.fr",
		receive: imaps("imap.gmx.com"), send: smtps("mail.gmx.com"), hint: switchOnHint,
	},
	{
		name: "Web.de", domains: "web.de",
		receive: imaps("imap.web.de"), send: smtp("smtp.web.de"), localLogin: true, hint: switchOnHint,
	},
	{
		name: "T-Online", domains: "t-online.de magenta.de",
		receive: imaps("secureimap.t-online.de"), send: smtps("securesmtp.t-online.de"), hint: appPasswordHint,
	},
	{
		name: "Zoho", domains: "zoho.com zohomail.com",
		receive: imaps("imap.zoho.com"), send: smtps("smtp.zoho.com"), hint: switchOnHint,
	},
	{
		name: "Zoho", domains: "zohomail.eu",
		receive: imaps("imap.zoho.eu"), send: smtps("smtp.zoho.eu"), hint: switchOnHint,
	},
	{
		name: "Proton Mail Bridge", domains: "proton.me protonmail.com protonmail.ch pm.me", mx: ".protonmail.ch",
		receive: account.Server{Scheme: "imap", Host: "127.0.0.1", Port: 1143},
		send:    account.Server{Scheme: "smtp", Host: "127.0.0.1", Port: 1025},
		hint: "Proton Mail Bridge must be running on this computer. Enter the password that Bridge shows. Export its " +
			"TLS certificate from its settings, and give cert.pem to LWE as the CA file.",
		help: "https://proton.me/mail/bridge",
	},
	{
		name: "Posteo", domains: "posteo.de posteo.net posteo.at posteo.ch posteo.eu posteo.org posteo.com",
		receive: imaps("posteo.de"), send: smtps("posteo.de"), hint: twoStepHint,
	},
	{
		name: "mailbox.org", domains: "mailbox.org", mx: ".mailbox.org",
		receive: imaps("imap.mailbox.org"), send: smtps("smtp.mailbox.org"), hint: twoStepHint,
	},
	{
		name: "Yandex", domains: "yandex.com yandex.ru yandex.by yandex.kz ya.ru", mx: ".yandex.net .yandex.ru",
		receive: imaps("imap.yandex.com"), send: smtps("smtp.yandex.com"),
		hint: "Allow IMAP in the settings of your web mail, create an app password, and enter that.",
	},
	{
		name: "Mail.ru", domains: "mail.ru inbox.ru bk.ru list.ru",
		receive: imaps("imap.mail.ru"), send: smtps("smtp.mail.ru"), hint: appPasswordHint,
	},
	{name: "NetEase", domains: "163.com", receive: imaps("imap.163.com"), send: smtps("smtp.163.com"), hint: codeHint},
	{name: "NetEase", domains: "126.com", receive: imaps("imap.126.com"), send: smtps("smtp.126.com"), hint: codeHint},
	{
		name: "NetEase", domains: "yeah.net",
		receive: imaps("imap.yeah.net"), send: smtps("smtp.yeah.net"), hint: codeHint,
	},
	{
		name: "QQ Mail", domains: "qq.com foxmail.com",
		receive: imaps("imap.qq.com"), send: smtps("smtp.qq.com"), hint: codeHint,
	},
}

func findProvider(matches func(provider) bool) (provider, bool) {
	if i := slices.IndexFunc(providers, matches); i >= 0 {
		return providers[i], true
	}
	return provider{}, false
}

func listed(list, name string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(entry string) bool {
		return name == entry || entry[0] == '.' && strings.HasSuffix(name, entry)
	})
}

func (p provider) settings(who mailAddress) Found {
	found := Found{Account: account.Account{Address: who.String(), Receive: p.receive, Send: p.send}}
	if p.localLogin {
		found.Account.Receive.User = who.local
	}
	return p.describe(found)
}

func (p provider) describe(found Found) Found {
	found.Provider, found.Hint, found.HelpURL = p.name, p.hint, p.help
	found.OAuthProvider, found.NeedsOAuth = p.oauth, p.needsOAuth
	return found
}
