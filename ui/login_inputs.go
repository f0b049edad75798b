package ui

import (
	"errors"
	"net"
	"net/url"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// The ways of signing in, in the order of their switch.
const (
	byPassword = iota
	byBrowser
	byCode
)

// accountInputs holds every input of the login page, so that nothing typed is lost between its steps.
type accountInputs struct {
	address, password                      *kit.Entry
	protocol                               *kit.Switch
	receive, send                          *serverInputs
	method, provider                       *kit.Switch
	issuer, clientID, clientSecret, tenant *kit.Entry
	user, aliases, ca                      *kit.Entry
	key, passphrase                        *kit.Entry
	secret                                 *kit.Slot
	// knownCA holds the certificates of an account that is signing in again.
	knownCA string
}

var providers = [...]string{"google", "microsoft"}

const otherProvider = len(providers)

func newAccountInputs(a *App) *accountInputs {
	in := &accountInputs{
		address: kit.NewEntry(lang.L("name@example.org")), password: kit.NewPassword(), secret: kit.NewSlot(),
		receive: newServerInputs("imap.example.org"), send: newServerInputs("smtp.example.org"),
		protocol: kit.NewSwitch(0, nil, "IMAP", "POP3"),
		issuer:   kit.NewEntry("https://"), clientID: kit.NewEntry(""), clientSecret: kit.NewPassword(),
		tenant: kit.NewEntry(lang.L("Optional")), user: kit.NewEntry(lang.L("If it is not your address")),
		aliases: kit.NewEntry(lang.L("Other addresses of this mailbox")),
		ca:      a.fileBox(), key: a.fileBox(), passphrase: kit.NewPassword(),
	}
	changed := func(int) { in.showSecret() }
	in.method = kit.NewSwitch(byPassword, changed, lang.L("Password"), lang.L("In the browser"), lang.L("With a code"))
	in.provider = kit.NewSwitch(0, changed, lang.L("Google"), lang.L("Microsoft"), lang.L("Other"))
	return in
}

func (in *accountInputs) set(account lwe.Account) {
	for box, text := range map[*kit.Entry]string{
		in.address: account.Address, in.user: account.User, in.aliases: strings.Join(account.Aliases, ", "),
		in.clientID: account.ClientID, in.clientSecret: account.ClientSecret, in.tenant: account.Tenant,
		in.password: "",
	} {
		box.SetText(text)
	}
	in.knownCA = account.CA
	in.receive.set(account.Receive)
	in.send.set(account.Send)
	in.protocol.Choose(0)
	if strings.HasPrefix(account.Receive, "pop3") {
		in.protocol.Choose(1)
	}
	if in.method.Choose(byPassword); account.OAuth == "" {
		return
	}
	in.method.Choose(byBrowser)
	in.provider.Choose(otherProvider)
	for i, name := range providers {
		if name == account.OAuth {
			in.provider.Choose(i)
			return
		}
	}
	in.issuer.SetText(account.OAuth)
}

func (in *accountInputs) serverFields() kit.Object {
	return kit.Column(14,
		kit.Field(lang.L("Receiving server"), in.receive.row(), kit.Flow(8, in.protocol, in.receive.security)),
		kit.Field(lang.L("Sending server (SMTP)"), in.send.row(), kit.Flow(8, in.send.security)))
}

func (in *accountInputs) secretFields() kit.Object {
	in.showSecret()
	return kit.Field(lang.L("Sign in"), kit.Column(8, kit.Flow(0, in.method), in.secret.Box))
}

func (in *accountInputs) showSecret() {
	if in.method.Chosen() == byPassword {
		in.password.PlaceHolder = lang.L("Password or app password")
		in.secret.Set(in.password)
		return
	}
	provider := in.provider.Chosen()
	in.secret.Set(kit.Well(kit.Flow(0, in.provider),
		when(provider == otherProvider, kit.Field(lang.L("Issuer"), in.issuer)),
		kit.Field(lang.L("Client id"), in.clientID, kit.Para(lang.L("Your IT department has this."), kit.Small)),
		when(provider != 1, kit.Field(lang.L("Client secret"), in.clientSecret)),
		when(provider == 1, kit.Field(lang.L("Tenant"), in.tenant))))
}

// extras holds what few people need, folded away.
func (in *accountInputs) extras() kit.Object {
	more := kit.Well(kit.Field(lang.L("User name"), in.user), kit.Field(lang.L("Aliases"), in.aliases),
		kit.Field(lang.L("CA file"), in.ca,
			kit.Para(lang.L("For a server whose certificate is your firm's own."), kit.Small)))
	key := kit.Well(
		kit.Para(lang.L("LWE makes a key for you. On a second or new computer, give your key backup instead. "+
			"An OpenPGP key that you already have will do too."), kit.Small),
		kit.Field(lang.L("Key backup or OpenPGP key"), in.key), kit.Field(lang.L("Its passphrase"), in.passphrase))
	fold := func(name string, content kit.Object, open bool) kit.Object {
		if !open {
			content.Hide()
		}
		return link(look.Down, name, func() {
			if content.Visible() {
				content.Hide()
				return
			}
			content.Show()
			kit.FocusFirst(content)
		})
	}
	return kit.Column(8, kit.Flow(4,
		fold(lang.L("User name, aliases, CA file"), more, in.user.Text+in.aliases.Text+in.ca.Text != ""),
		fold(lang.L("I already have a key"), key, in.key.Text != "")), more, key)
}

// read takes what is on the page, and returns work that adds the files that it names.
func (in *accountInputs) read() func() (lwe.Login, error) {
	given := lwe.Login{Secret: in.password.Text, Passphrase: in.passphrase.Text, Account: lwe.Account{
		Address: strings.TrimSpace(in.address.Text), User: strings.TrimSpace(in.user.Text),
		Aliases: form.Addresses(in.aliases.Text), CA: in.knownCA,
		Receive: in.receive.url([]string{"imap", "pop3"}[in.protocol.Chosen()]), Send: in.send.url("smtp"),
	}}
	oauth := in.method.Chosen() != byPassword
	if a := &given.Account; oauth {
		a.OAuth, a.ClientID = strings.TrimSpace(in.issuer.Text), in.clientID.Text
		a.ClientSecret, a.Tenant = in.clientSecret.Text, in.tenant.Text
		if provider := in.provider.Chosen(); provider != otherProvider {
			a.OAuth = providers[provider]
		}
	}
	caFile, keyFile := strings.TrimSpace(in.ca.Text), strings.TrimSpace(in.key.Text)
	return func() (_ lwe.Login, err error) {
		// The engine would look up servers that are left out, and nobody would have seen them.
		if given.Account.Receive == "" || given.Account.Send == "" {
			return given, errors.New(lang.L("Enter both servers. Your provider or IT department has their names."))
		}
		if oauth && given.Account.OAuth == "" {
			return given, errors.New(lang.L("Enter the issuer's address. Your IT department has it."))
		}
		if caFile != "" {
			ca, err := readSmall(caFile)
			if err != nil {
				return given, err
			}
			given.Account.CA = string(ca)
		}
		if keyFile != "" {
			given.Key, err = readSmall(keyFile)
		}
		return given, err
	}
}

// serverInputs is one server, in the pieces in which providers give it.
type serverInputs struct {
	host, port *kit.Entry
	security   *kit.Switch
	// given is the security that was chosen or found, which holds unless the port is a well-known one.
	given int
	// user is a name for this server alone, which holds only while the host is the one that it came with.
	user     *url.Userinfo
	userHost string
}

const implicitTLS, startTLS = 0, 1

func newServerInputs(example string) *serverInputs {
	s := &serverInputs{host: kit.NewEntry(example), port: kit.NewEntry(lang.L("Usual port"))}
	s.security = kit.NewSwitch(implicitTLS, func(i int) { s.given = i }, "SSL/TLS", "STARTTLS")
	s.port.OnChanged = func(port string) {
		switch port {
		case "143", "110", "587", "25":
			s.security.Choose(startTLS)
		case "993", "995", "465":
			s.security.Choose(implicitTLS)
		default:
			s.security.Choose(s.given)
		}
	}
	return s
}

func (s *serverInputs) row() kit.Object { return kit.Row(8, kit.Grow(s.host), kit.Wide(110, s.port)) }

func (s *serverInputs) set(address string) {
	parsed, err := url.Parse(address)
	if err != nil {
		s.host.SetText(address)
		return
	}
	s.host.SetText(parsed.Hostname())
	s.port.SetText(parsed.Port())
	s.user, s.userHost = parsed.User, parsed.Hostname()
	if s.given = startTLS; strings.HasSuffix(parsed.Scheme, "s") {
		s.given = implicitTLS
	}
	s.security.Choose(s.given)
}

// url puts the pieces together. A whole URL, or a host with its port, may also be typed as the host.
func (s *serverInputs) url(scheme string) string {
	host, port := strings.TrimSpace(s.host.Text), strings.TrimSpace(s.port.Text)
	if host == "" || strings.Contains(host, "://") {
		return host
	}
	if s.security.Chosen() == implicitTLS {
		scheme += "s"
	}
	user := ""
	if s.user != nil && host == s.userHost {
		user = s.user.String() + "@"
	}
	if _, _, err := net.SplitHostPort(host); err != nil && port != "" {
		host = net.JoinHostPort(strings.Trim(host, "[]"), port)
	}
	return scheme + "://" + user + host
}
