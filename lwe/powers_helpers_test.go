package lwe_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"example.org/lwe/internal/client"
	"example.org/lwe/internal/device"
	"example.org/lwe/internal/reach/reachtest"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// computer is someone's device, whose readings the test sets, on a network that leads only to the test's servers.
type computer struct {
	*office.Person
	device.Readings
	o *office.Office
}

// internet has rates.example.com, and other.example.com for which nobody has a grant.
func internet(t *testing.T) *reachtest.Network {
	network := reachtest.New(t)
	rates := func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("redirect"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		}
		fmt.Fprint(w, `{"USD": 1.1}`)
	}
	network.Serve("rates.example.com", "203.0.113.7", rates)
	network.Serve("other.example.com", "203.0.113.8", rates)
	network.Serve("wiki.example.com", "10.0.0.7", rates)
	return network
}

// atComputer puts someone at a desktop on the office network.
func atComputer(o *office.Office, p *office.Person, network *reachtest.Network) *computer {
	c := &computer{Person: p, o: o, Readings: device.Readings{Network: "head office"}}
	dir := p.Engine.Home()
	o.Must(p.Engine.Close())
	engine, err := lwe.Open(dir, lwe.WithClock(o.Now), lwe.WithoutKeyring(), func(config *client.Config) {
		config.Readings, config.Reach = func() device.Readings { return c.Readings }, network.Net()
	})
	o.Must(err)
	p.Engine = engine
	o.Must(engine.LabelNetwork("office", false))
	return c
}

// travels takes the computer onto a phone's connection, and off the mains.
func (c *computer) travels() *computer {
	c.Readings = device.Readings{Network: "a phone", Mobile: true, Battery: true}
	return c
}

func (c *computer) page(activity string) lwe.TaskPage {
	c.o.T.Helper()
	page, err := c.Engine.Task(c.Task(activity).ID)
	c.o.Must(err)
	return page
}

// Start starts a task with the person at the computer.
func (c *computer) Start(activity string) lwe.TaskPage {
	c.o.T.Helper()
	page, err := c.Engine.Start(lwe.Attended(c.o.T.Context(), &sitter{}), c.Task(activity).ID)
	c.o.Must(err)
	return page
}

// allows allows all that the task "price" asks for.
func (c *computer) allows() {
	c.o.T.Helper()
	page := c.page("price")
	c.o.Must(c.Engine.Allow(page.ID, page.Services.Grant.Unanswered()...))
}

// hasProgram writes a script of the system's, for the computer to use as a tool.
func (c *computer) hasProgram(tool lwe.Tool, script string, arguments ...string) {
	c.o.T.Helper()
	program := filepath.Join(c.o.T.TempDir(), "program")
	c.o.Must(os.WriteFile(program, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	tool.Command = append([]string{program}, arguments...)
	_, err := c.Engine.AddTool(tool)
	c.o.Must(err)
}

// sitter answers a service's questions in turn, and notes what it hears.
type sitter struct{ answers, heard []string }

func (s *sitter) Progress(text string, done float64) {
	s.heard = append(s.heard, fmt.Sprint(text, " ", done))
}

func (s *sitter) Ask(_ context.Context, q lwe.Question) (string, error) {
	if s.heard = append(s.heard, q.Text); len(s.answers) == 0 {
		return "", lwe.ErrNobody
	}
	answer := s.answers[0]
	s.answers = s.answers[1:]
	return answer, nil
}
