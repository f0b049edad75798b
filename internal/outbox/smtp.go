package outbox

import (
	"context"
	"errors"
	"fmt"
	"net/textproto"
	"strings"
	"time"

	"github.com/emersion/go-smtp"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/dial"
)

// helloName goes into the Received header of every mail, so it must not be the computer's name. An address literal
// passes the servers that insist on a full name (RFC 5321, 4.1.4).
const helloName = "[127.0.0.1]"

const quitTimeout = 2 * time.Second

type sender struct {
	target  dial.Target
	conn    *dial.Conn
	client  *smtp.Client
	maxSize int64
	utf8    bool
}

// Dial connects to the account's SMTP server and signs in. Trouble with the server is a *dial.Error.
func Dial(ctx context.Context, a account.Account, credential account.Credential) (Sender, error) {
	return open(ctx, dial.Target{Account: a, Server: a.Send, Credential: credential})
}

func open(ctx context.Context, t dial.Target) (Sender, error) {
	if t.Server.Scheme != "smtp" && t.Server.Scheme != "smtps" {
		return nil, fmt.Errorf("mail cannot be sent over %q; use smtp or smtps", t.Server.Scheme)
	}
	s := &sender{target: t}
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *sender) connect(ctx context.Context) error {
	conn, err := dial.Open(ctx, s.target)
	if err != nil {
		return err
	}
	s.conn, s.client = conn, smtp.NewClient(conn)
	if err = conn.Do(ctx, s.greet); err == nil {
		err = s.signIn(ctx)
	}
	if err != nil {
		conn.Close()
	}
	return err
}

func (s *sender) greet() error {
	if _, err := s.ask("", 220); err != nil {
		return err
	}
	if !s.conn.Secure() {
		extensions, err := s.ask("EHLO "+helloName, 250)
		if err != nil {
			return err
		}
		err = s.conn.StartTLS(strings.Contains(strings.ToUpper(extensions), "\nSTARTTLS"), func() error {
			_, err := s.ask("STARTTLS", 220)
			return err
		})
		if err != nil {
			return err
		}
	}
	s.conn.Replay("220 ready")
	if err := s.client.Hello(helloName); err != nil {
		return s.answered(err)
	}
	size, _ := s.client.MaxMessageSize()
	s.maxSize = int64(size)
	s.utf8, _ = s.client.Extension("SMTPUTF8")
	return nil
}

// ask sends a command, if there is one, and reads the reply, before go-smtp has the connection.
func (s *sender) ask(command string, want int) (string, error) {
	if command != "" {
		if err := s.conn.WriteLine(command); err != nil {
			return "", err
		}
	}
	_, text, err := textproto.NewReader(s.conn.Reader()).ReadResponse(want)
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		if reply.Code/100 == 4 {
			return "", s.conn.Busy(fmt.Sprint(reply.Code, " ", reply.Msg))
		}
		return "", s.conn.Refused(reply)
	}
	return text, err
}

// signIn does nothing where the server asks for nothing, as test servers and the relays inside companies do.
func (s *sender) signIn(ctx context.Context) error {
	offered, mechanisms := s.client.Extension("AUTH")
	if !offered {
		return nil
	}
	login, err := s.conn.Login(ctx, strings.Fields(mechanisms))
	if err != nil {
		return err
	}
	if login.SASL == nil {
		return s.conn.NoPasswords()
	}
	return s.conn.Do(ctx, func() error {
		err := s.client.Auth(login.SASL)
		reply, refused := errors.AsType[*smtp.SMTPError](err)
		switch {
		case !refused:
			return err
		case reply.Temporary():
			return s.conn.Busy(said(reply))
		}
		return s.conn.Denied(said(reply))
	})
}

// answered tells a server's refusal, after which the connection lives, from other errors.
func (s *sender) answered(err error) error {
	if reply, ok := errors.AsType[*smtp.SMTPError](err); ok {
		return s.conn.Refused(reply)
	}
	return err
}

func (s *sender) MaxSize() int64 { return s.maxSize }

func (s *sender) Send(ctx context.Context, from, to string, raw []byte) error {
	e, refusal := newEnvelope(from, to, s.utf8)
	if refusal != nil {
		return refusal
	}
	if s.maxSize > 0 && int64(len(raw)) > s.maxSize {
		return &Refusal{Verdict: TooLarge, Remedy: tooLarge,
			Said: fmt.Sprintf("that it takes at most %d bytes, and this mail has %d", s.maxSize, len(raw))}
	}
	if s.conn.Lost() {
		if err := s.connect(ctx); err != nil {
			return err
		}
	}
	reached, err := s.submit(ctx, e, raw)
	reply, refused := errors.AsType[*smtp.SMTPError](err)
	if !refused {
		return err
	}
	// After 421 the server hangs up (RFC 5321, 3.8). The next Send connects again.
	if reply.Code == 421 || s.conn.Do(ctx, s.client.Reset) != nil {
		s.conn.Close()
	}
	if reply.Code == 530 {
		return s.conn.Denied(said(reply))
	}
	return classify(reached, reply.Code, s.conn.Quote(said(reply)))
}

// submit runs one mail transaction (RFC 5321, 3.3), and says how far it came.
func (s *sender) submit(ctx context.Context, e envelope, raw []byte) (stage, error) {
	reached := atSender
	var data *smtp.DataCommand
	err := s.conn.Do(ctx, func() (err error) {
		if err := s.client.Mail(e.from, &smtp.MailOptions{Size: int64(len(raw)), UTF8: e.utf8}); err != nil {
			return s.answered(err)
		}
		reached = atRecipient
		if err := s.client.Rcpt(e.to, nil); err != nil {
			return s.answered(err)
		}
		reached = atContent
		if data, err = s.client.Data(); err != nil {
			return s.answered(err)
		}
		_, err = data.Write(raw)
		return err
	})
	if err != nil {
		return reached, err
	}
	return reached, s.conn.DoSlowly(ctx, func() error { return s.answered(data.Close()) })
}

// Close never fails: what the server answered with 250 is sent, whatever becomes of QUIT.
func (s *sender) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), quitTimeout)
	defer cancel()
	_ = s.conn.Do(ctx, s.client.Quit)
	s.conn.Close()
	return nil
}

// said puts together again the line that go-smtp took apart.
func said(reply *smtp.SMTPError) string {
	if c := reply.EnhancedCode; c[0] > 0 {
		return fmt.Sprintf("%d %d.%d.%d %s", reply.Code, c[0], c[1], c[2], reply.Message)
	}
	return fmt.Sprintf("%d %s", reply.Code, reply.Message)
}
