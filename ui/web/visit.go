package web

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"slices"
	"sync"
	"time"

	"example.org/lwe/lwe"
)

//go:embed pages static
var files embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(words).ParseFS(files, "pages/*.html"))
})

// visit is one request of a paired browser.
type visit struct {
	*Server
	w      http.ResponseWriter
	r      *http.Request
	secret string
	posted *posted
}

// token is what this browser's forms begin with.
func (v *visit) token() string { return digest("form", v.secret) }

// message is a word about what has just been done.
type message struct {
	Text    string
	Problem bool
}

func (v *visit) tell(m message) {
	v.telling.Lock()
	defer v.telling.Unlock()
	v.messages[v.secret] = append(v.messages[v.secret], m)
}

func (v *visit) takeMessages() []message {
	v.telling.Lock()
	defer v.telling.Unlock()
	defer delete(v.messages, v.secret)
	return v.messages[v.secret]
}

func (v *visit) say(text string) { v.tell(message{Text: text}) }

// complain has the next page show an error, and reports whether there is one.
func (v *visit) complain(err error) bool {
	if err != nil {
		v.tell(message{Text: advice(err.Error()), Problem: true})
	}
	return err != nil
}

func (v *visit) goTo(address string) error {
	http.Redirect(v.w, v.r, address, http.StatusSeeOther)
	return nil
}

// frame is what every page of a paired browser has around its own content.
type frame struct {
	Title, Section, Token string
	// Watch has the page follow what happens.
	Watch          bool
	Now            time.Time
	Addresses      []string
	Messages       []message
	Tasks, Notices int
	Connection     lwe.Connection
}

// Who calls this person "you".
func (f frame) Who(address string) string {
	if slices.Contains(f.Addresses, address) {
		return "you"
	}
	return address
}

func (v *visit) frame(title, section string) frame {
	f := frame{Title: title, Section: section, Token: v.token(), Now: v.engine.Now()}
	var errs [4]error
	var accounts []lwe.Account
	var tasks []lwe.Task
	var notices []lwe.Notice
	accounts, errs[0] = v.engine.Accounts()
	tasks, errs[1] = v.engine.Todo(lwe.ByArrival)
	notices, errs[2] = v.engine.Notices()
	f.Connection, errs[3] = v.engine.Connection()
	f.Tasks, f.Notices = len(tasks), len(notices)
	for _, account := range accounts {
		f.Addresses = append(append(f.Addresses, account.Address), account.Aliases...)
	}
	if v.r.Header.Get("Lwe-Refresh") == "" { // the script shows no messages, so it must not use them up
		f.Messages = v.takeMessages()
	}
	if err := errors.Join(errs[:]...); err != nil {
		f.Messages = append(f.Messages, message{Text: advice(err.Error()), Problem: true})
	}
	return f
}

func render[T any](w http.ResponseWriter, status int, name string, data T) error {
	var page bytes.Buffer
	if err := pages().ExecuteTemplate(&page, name+".html", data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // a browser that has gone needs no answer
	return nil
}

func (s *Server) plainPage(w http.ResponseWriter, status int, d door) {
	if err := render(w, status, "door", d); err != nil {
		http.Error(w, d.Text, status)
	}
}

func (v *visit) fail(status int, failure error) {
	page := struct {
		frame
		Problem string
		Typed   []string
	}{v.frame("That did not work", ""), advice(failure.Error()), v.posted.typing()}
	if err := render(v.w, status, "failure", page); err != nil {
		http.Error(v.w, page.Problem, status)
	}
}
