package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"time"
)

// counter is a device that echoes requests and queries, and whose person thinks for a while.
type counter struct {
	Device
	thinks time.Duration
}

func (counter) HasTool(kind string) error {
	if kind == "pdf" {
		return Unavailablef("get a PDF reader")
	}
	return errors.New("it is not declared")
}

func (counter) Request(_ context.Context, r Request) (Response, error) {
	return Response{Status: 200, Headers: map[string]string{"was": r.Method + " " + r.Headers["content-type"]}, Body: r.Body}, nil
}

func (counter) Query(_ context.Context, q Query) (Rows, error) {
	return Rows{Rows: q.Parameters, Changed: int64(len(q.Parameters))}, nil
}

func (c counter) Ask(_ context.Context, q Question) (string, error) {
	<-time.After(c.thinks)
	return q.Choices[0], nil
}

func TestAScriptReachesTheDeviceThroughItsParent(t *testing.T) {
	job := price(`
		print(tools.has("pdf"))
		local r = http.post("https://example.org/?q=" .. http.escape("a b&c"), {n = 1.5, list = {"x"}})
		print(r.status, r.headers.was, r.body, json.decode(r.body).list[1], json.decode("<html>"))
		print(http.request{method = "PUT", url = "u", body = "\0\255"}.body == "\0\255")
		print(#sql.query("db", "q"), sql.query("db", "q", {a = "it's"})[1].a, sql.exec("db", "q", nil, 2))
		print(person.confirm("Sure?"), person.choose("Which?", {"left", "right"}))`)
	job.Device = counter{}
	want := "false\tget a PDF reader\n" +
		"200\tPOST application/json\t{\"list\":[\"x\"],\"n\":1.5}\tx\tnil\t\"<html>\" is not JSON\n" +
		"true\n0\tit's\t2\ntrue\tleft\n"
	if got := succeeds(t, job).Output; got != want {
		t.Errorf("got\n%s", got)
	}
	job.Source = "\ntools.has('image')"
	fails(t, job, "price.lua:2: it is not declared")
	fails(t, price(`http.get("https://example.org")`), "can reach only doc and files")
}

func TestTheClockStandsStillWhileThePersonThinks(t *testing.T) {
	t.Parallel()
	job := price(`person.confirm("Sure?") doc.count = 7`)
	job.Limits.Wall = time.Second
	job.Device = counter{thinks: job.Limits.Wall + killDelay + 100*time.Millisecond}
	if got := succeeds(t, job).Doc; !json.Valid(got) || string(got) != `{"count":7}` {
		t.Errorf("got %s", got)
	}
}
