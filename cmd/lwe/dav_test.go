package main

import (
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"example.org/lwe/internal/webdav/davtest"
)

// serveDAV starts a WebDAV server for a story, and sets $DAV, $DAV_CA and $DAV_PASSWORD.
func serveDAV(ts *testscript.TestScript, _ []string) {
	ts.Check(os.Mkdir(ts.MkAbs("dav"), 0o700))
	server := davtest.Start(ts.MkAbs("dav"))
	ts.Defer(server.Close)
	ts.Check(os.WriteFile(ts.MkAbs("dav.pem"), []byte(server.CA), 0o600))
	ts.Setenv("DAV", server.URL)
	ts.Setenv("DAV_CA", ts.MkAbs("dav.pem"))
	ts.Setenv("DAV_PASSWORD", davtest.Password)
}
