package localmail

import (
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

func (s *Server) serveSMTP() {
	server := func(startTLS *tls.Config) *smtp.Server {
		server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) {
			return &smtpSession{server: s, conn: c}, nil
		}))
		server.Domain, server.TLSConfig, server.ErrorLog = "localhost", startTLS, quiet()
		server.MaxMessageBytes, server.AllowInsecureAuth, server.EnableSMTPUTF8 = s.options.sizeLimit, true, true
		if s.options.hideSize {
			server.MaxMessageBytes = 0
		}
		return server
	}
	s.serve(s.doors["smtp"], server(s.startTLS()))
	s.serve(tls.NewListener(s.doors["smtps"], s.tls), server(nil))
}

// smtpSession takes mail with or without AUTH, so that a test can play a guest's mail program.
type smtpSession struct {
	server *Server
	conn   *smtp.Conn
	from   string
	to     []string
}

func (*smtpSession) AuthMechanisms() []string { return []string{sasl.Plain} }

func (*smtpSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, password string) error {
		if password != Password {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *smtpSession) Reset()      { s.from, s.to = "", nil }
func (*smtpSession) Logout() error { return nil }

func (s *smtpSession) Mail(from string, _ *smtp.MailOptions) error {
	s.from = from
	return nil
}

func (s *smtpSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	switch lower := strings.ToLower(to); {
	case strings.HasPrefix(lower, "nobody@"), strings.HasPrefix(lower, "unknown"):
		return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 1, 1}, Message: "User unknown"}
	case strings.HasPrefix(lower, "tempfail"):
		return &smtp.SMTPError{Code: 450, EnhancedCode: smtp.EnhancedCode{4, 2, 0}, Message: "Try again later"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *smtpSession) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	if int64(len(raw)) > s.server.options.sizeLimit {
		return smtp.ErrDataTooLarge
	}
	taken, hangUp := s.server.count()
	if !taken {
		return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 4, 5},
			Message: "Daily user sending limit exceeded"}
	}
	for _, to := range s.to {
		if !strings.HasPrefix(strings.ToLower(to), "bounce") {
			s.server.Deliver(to, inbox, append([]byte("Return-Path: <"+s.from+">\r\n"), raw...))
		} else if s.from != "" {
			s.server.Deliver(s.from, inbox, bounce(s.from, to, raw))
		}
	}
	if hangUp {
		s.conn.Conn().Close()
	}
	return nil
}

// count books one mail against the quota and the switches.
func (s *Server) count() (taken, hangUp bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.quota == 0 {
		return false, false
	}
	hangUp = s.lose250 > 0
	s.sent, s.quota, s.lose250 = s.sent+1, max(s.quota-1, -1), max(s.lose250-1, 0)
	return true, hangUp
}

// bounce writes a delivery status notification (RFC 3464) that returns the whole mail.
func bounce(sender, recipient string, raw []byte) []byte {
	const form = `Return-Path: <>
From: Mail Delivery System <MAILER-DAEMON@localhost>
To: <%[1]s>
Subject: Undelivered Mail Returned to Sender
Date: %[3]s
Message-ID: <%[4]s@localhost>
Auto-Submitted: auto-replied
MIME-Version: 1.0
Content-Type: multipart/report; report-type=delivery-status;
 boundary="%[4]s"

--%[4]s
Content-Type: text/plain; charset=utf-8

Your mail could not be delivered to <%[2]s>: User unknown.

--%[4]s
Content-Type: message/delivery-status

Reporting-MTA: dns; localhost

Final-Recipient: rfc822; %[2]s
Action: failed
Status: 5.1.1
Diagnostic-Code: smtp; 550 5.1.1 User unknown

--%[4]s
Content-Type: message/rfc822

`
	id := rand.Text()
	head := fmt.Sprintf(form, sender, recipient, time.Now().Format(time.RFC1123Z), id)
	return slices.Concat([]byte(strings.ReplaceAll(head, "\n", "\r\n")), raw, []byte("\r\n--"+id+"--\r\n"))
}
