// Package powers is the sandbox's Device: it gives one run of a service what its path declares, its contract leaves
// room for and the person has allowed, and nothing else.
package powers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/device"
	"example.org/lwe/internal/reach"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/tools"
	"example.org/lwe/patterns"
)

// The limits of one run. Waiting is for hosts, databases and converters together.
const (
	maxCalls   = 10_000
	maxWaiting = 5 * time.Minute
)

// Database is a connection for the length of a run.
type Database interface {
	Run(context.Context, sandbox.Query) (sandbox.Rows, error)
	// Spoilt says beforehand why Commit would fail, where that is known.
	Spoilt() error
	Commit() error
	Close()
}

// Powers are those of one run. The caller fills in what is exported, and ends the run with Close.
type Powers struct {
	Uses     *patterns.Uses
	Contract device.Contract
	Allowed  []string
	// Files is the view. Addressees maps the script's names for roles to their people.
	Files      sandbox.Files
	Addressees map[string][]string
	// Person is nil where nobody attends the run. MayOpen says that a folder will be laid for them after it.
	Person  Person
	MayOpen bool

	Box     tools.Box
	Convey  func(ctx context.Context, t tools.Tool, from string, content []byte, values map[string]string) ([]byte, error)
	Net     reach.Net
	Stand   func(*http.Request) (*http.Response, error)
	Connect func(ctx context.Context, name string, write bool, allowance *reach.Allowance) (Database, error)
	// Network returns the network that the device is on at this moment.
	Network func() device.Label

	// What the run leaves for the caller to do, if it succeeds.
	Messages []string
	Letters  []store.ServiceLetter
	Openings []Opening

	allowance        *reach.Allowance
	databases        map[string]Database
	calls, questions int
	waited           time.Duration
}

// Opening is a file of the view, to be opened once it is in the task's folder.
type Opening struct {
	File string
	Tool tools.Tool
}

// check returns an error unless the run has the permission. What was never declared is the script's mistake; the
// rest is unavailable on this device.
func (p *Powers) check(permission, key, name string) error {
	switch {
	case !slices.Contains(device.Declared(p.Uses), permission):
		return &reach.Refusal{Reason: fmt.Sprintf("this activity does not declare %.80q; list it under uses, in %s", name, key)}
	case !p.Contract.Covers(permission):
		return sandbox.Unavailablef("the contract with this device does not let the service %s", device.Describe(permission))
	case !slices.Contains(p.Allowed, permission):
		return sandbox.Unavailablef("the service is not allowed to %s", device.Describe(permission))
	}
	return nil
}

// outside runs a call that waits for another program, within what is left of the run's limits.
func outside[T any](ctx context.Context, p *Powers, call func(context.Context) (T, error)) (none T, _ error) {
	if p.calls++; p.calls > maxCalls || p.waited >= maxWaiting {
		return none, fmt.Errorf("a service may make %d calls to hosts, databases and converters, and wait %g minutes for them",
			maxCalls, maxWaiting.Minutes())
	}
	began := time.Now()
	result, err := call(ctx)
	p.waited += time.Since(began)
	if err != nil && !errors.As(err, new(*reach.Refusal)) && !errors.Is(err, tools.ErrValue) {
		err = sandbox.Unavailable{Cause: err}
	}
	return result, err
}

// HasTool is for sandbox.Device.
func (p *Powers) HasTool(kind string) error {
	_, err := p.opener(strings.ToLower(kind), "")
	return err
}

func (p *Powers) opener(declared, ending string) (tools.Tool, error) {
	err := p.check(device.MayOpen+declared, "tools", declared)
	if _, there := p.Box.Opener(declared, ""); !there && !errors.As(err, new(*reach.Refusal)) {
		return tools.Tool{}, sandbox.Unavailablef("%s", tools.Advice(declared))
	}
	tool, takes := p.Box.Opener(declared, ending)
	if err == nil && !takes {
		err = sandbox.Unavailablef("this device's %s is not set up for .%.20s files", tools.Noun(declared), ending)
	}
	return tool, err
}

const maxOpenings = 10

// Open is for sandbox.Device.
func (p *Powers) Open(o sandbox.Opening) error {
	names, err := p.Files.List()
	if err != nil {
		return err
	}
	if !slices.Contains(names, o.File) {
		return fmt.Errorf("%q is not a file of this task", o.File)
	}
	if tools.Ending(o.File) == "" {
		return fmt.Errorf("%q has no ending that a tool could go by", o.File)
	}
	kinds := []string{strings.ToLower(o.Kind)}
	if o.Kind == "" && p.Uses != nil && len(p.Uses.Tools) > 0 {
		kinds = slices.Clone(p.Uses.Tools)
		// If none opens it, the advice is for the tool that usually would.
		slices.SortStableFunc(kinds, func(a, b string) int { return usual(b, o.File) - usual(a, o.File) })
	}
	var first error
	for _, kind := range kinds {
		tool, err := p.opener(kind, tools.Ending(o.File))
		switch {
		case err != nil && first == nil:
			first = err
		case err != nil:
		case !p.MayOpen:
			return sandbox.Unavailablef("a file is opened only when a person starts the task")
		case len(p.Openings) == maxOpenings:
			return fmt.Errorf("a service may open at most %d files", maxOpenings)
		default:
			p.Openings = append(slices.DeleteFunc(p.Openings, func(other Opening) bool { return other.File == o.File }), Opening{o.File, tool})
			return nil
		}
	}
	return first
}

func usual(kind, file string) int {
	if slices.Contains(tools.Standard(kind).Endings, tools.Ending(file)) {
		return 1
	}
	return 0
}

// Convert is for sandbox.Device.
func (p *Powers) Convert(ctx context.Context, c sandbox.Conversion) ([]byte, error) {
	from, to := tools.Ending(c.File), strings.ToLower(strings.TrimPrefix(c.To, "."))
	err := p.check(device.MayConvert+to, "converters", to)
	tool, there := p.Box.Converter(from, to)
	if (!there || from == "") && !errors.As(err, new(*reach.Refusal)) {
		err = sandbox.Unavailablef("this device has no converter from .%.20s to .%s; set one up with: lwe tool add", from, to)
	}
	if err != nil {
		return nil, err
	}
	content, err := p.Files.Read(c.File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is not a file of this task", c.File)
	} else if err != nil {
		return nil, err
	}
	return outside(ctx, p, func(ctx context.Context) ([]byte, error) { return p.Convey(ctx, tool, from, content, c.Values) })
}

// online is check for what needs the network, which may have changed since the run began.
func (p *Powers) online(permission, key, name string) error {
	if err := p.check(permission, key, name); err != nil {
		return err
	}
	if wait := p.Contract.Wait(p.Network()); wait != "" {
		return &reach.Refusal{Reason: wait}
	}
	if p.allowance == nil {
		_, traffic := p.Contract.Limits()
		p.allowance = reach.NewAllowance(traffic)
	}
	return nil
}

func (p *Powers) admit(host string) (mayBePrivate bool, err error) {
	if slices.Contains(device.Declared(p.Uses), device.MayReachPrivate+host) {
		return true, p.online(device.MayReachPrivate+host, "private_hosts", host)
	}
	return false, p.online(device.MayReach+host, "hosts or private_hosts", host)
}

// Request is for sandbox.Device.
func (p *Powers) Request(ctx context.Context, r sandbox.Request) (sandbox.Response, error) {
	web := &reach.Web{
		Net: p.Net, Stand: p.Stand, Plain: p.Contract[device.Security] == device.Plain, Retry: p.Contract[device.Reliability] == device.Retry,
	}
	var withheld error
	web.Admit = func(host string) (bool, error) {
		mayBePrivate, err := p.admit(host)
		if web.Allowance = p.allowance; errors.As(err, new(sandbox.Unavailable)) {
			withheld, err = err, &reach.Refusal{Reason: err.Error()} // so that it is not tried again
		}
		return mayBePrivate, err
	}
	response, err := outside(ctx, p, func(ctx context.Context) (sandbox.Response, error) { return web.Do(ctx, r) })
	if withheld != nil {
		err = withheld
	}
	return response, err
}

// Query is for sandbox.Device.
func (p *Powers) Query(ctx context.Context, q sandbox.Query) (sandbox.Rows, error) {
	name := strings.ToLower(q.Database)
	permission := device.MayWrite + name
	write := slices.Contains(device.Declared(p.Uses), permission)
	if !write {
		permission = device.MayRead + name
	}
	if err := p.online(permission, "databases", name); err != nil {
		return sandbox.Rows{}, err
	}
	if q.Change && !write {
		return sandbox.Rows{}, fmt.Errorf("this activity may only read %s; declare it as databases: {%[1]s: write}", name)
	}
	if err := reach.CheckStatement(q.Statement); err != nil {
		return sandbox.Rows{}, err
	}
	return outside(ctx, p, func(ctx context.Context) (sandbox.Rows, error) {
		if p.databases[name] == nil {
			database, err := p.Connect(ctx, name, write, p.allowance)
			if err != nil {
				return sandbox.Rows{}, err
			}
			if p.databases == nil {
				p.databases = map[string]Database{}
			}
			p.databases[name] = database
		}
		return p.databases[name].Run(ctx, q)
	})
}

// Commit makes the changes to databases last, once the run has succeeded. A statement that failed in one keeps
// all of them as they were.
func (p *Powers) Commit() error {
	names := slices.Sorted(maps.Keys(p.databases))
	for _, name := range names {
		if err := p.databases[name].Spoilt(); err != nil {
			return fmt.Errorf("the database %s was not changed: %w", name, err)
		}
	}
	kept := ""
	for _, name := range names {
		switch err := p.databases[name].Commit(); {
		case errors.Is(err, reach.ErrUnconfirmed):
			return fmt.Errorf("the database %s may have been changed: %w%s", name, err, kept)
		case err != nil:
			return fmt.Errorf("the database %s was not changed: %w%s", name, err, kept)
		case slices.Contains(p.Allowed, device.MayWrite+name):
			kept += "; the changes to " + name + " were kept"
		}
	}
	return nil
}

// Close drops the connections, with any changes that were not committed.
func (p *Powers) Close() {
	for _, database := range p.databases {
		database.Close()
	}
}
