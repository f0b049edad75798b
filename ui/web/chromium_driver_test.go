//go:build realmail

package web

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	screenshots = flag.String("screenshots", "", "a folder in which to save what Chromium shows")
	axe         = flag.String("axe", "", "axe-core's axe.min.js, with which to audit each page")
)

// chromium is a real browser, driven by WebDriver (https://www.w3.org/TR/webdriver2/).
type chromium struct {
	t                  *testing.T
	session, downloads string
	width              int
}

type screenSize struct {
	Width      int  `json:"width"`
	Height     int  `json:"height"`
	PixelRatio int  `json:"pixelRatio"`
	Mobile     bool `json:"mobile"`
	Touch      bool `json:"touch"`
}

func startDriver(t *testing.T) string {
	driver := exec.Command("chromedriver", "--port=0")
	driver.Env = append(os.Environ(), "HOME="+t.TempDir())
	out := must(driver.StdoutPipe())
	ok(t, driver.Start())
	t.Cleanup(func() {
		_ = driver.Process.Signal(syscall.SIGTERM)
		_ = driver.Wait() // it ends by the signal
	})
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if port := regexp.MustCompile(`successfully on port (\d+)`).FindStringSubmatch(lines.Text()); port != nil {
			return "http://127.0.0.1:" + port[1]
		}
	}
	t.Fatal("chromedriver did not start")
	return ""
}

func newChromium(t *testing.T, size screenSize) *chromium {
	c := &chromium{t: t, downloads: t.TempDir(), width: size.Width, session: startDriver(t) + "/session"}
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--user-data-dir=" + t.TempDir(),
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	capabilities := fmt.Sprintf(`{"alwaysMatch": {"goog:loggingPrefs": {"browser": "SEVERE"}, "goog:chromeOptions": {
		"binary": %q, "args": %s, "mobileEmulation": {"deviceMetrics": %s}, "prefs": {"download.default_directory": %q}}}}`,
		must(exec.LookPath("chromium")), must(json.Marshal(args)), must(json.Marshal(size)), c.downloads)
	c.session += "/" + drive[struct{ SessionID string }](c, http.MethodPost, "", `{"capabilities": `+capabilities+`}`).SessionID
	t.Cleanup(func() { _, _ = try[struct{}](c, http.MethodDelete, "", "") })
	return c
}

func try[T any](c *chromium, method, path, body string) (value T, err error) {
	response, err := http.DefaultClient.Do(must(http.NewRequest(method, c.session+path, strings.NewReader(body))))
	if err != nil {
		return value, err
	}
	defer response.Body.Close()
	answer := must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		return value, fmt.Errorf("%s %s: %.400s", path, body, answer)
	}
	var wrapped struct{ Value T }
	err = json.NewDecoder(bytes.NewReader(answer)).Decode(&wrapped)
	return wrapped.Value, err
}

func drive[T any](c *chromium, method, path, body string) T {
	c.t.Helper()
	value, err := try[T](c, method, path, body)
	ok(c.t, err)
	return value
}

func object(key, value string) string {
	return string(must(json.Marshal(map[string]string{key: value})))
}

func script(source string) string {
	return fmt.Sprintf(`{"script": %s, "args": []}`, must(json.Marshal(source)))
}

// eventually polls, since a real browser has no other way to be asked.
func (c *chromium) eventually(what string, look func() error) {
	c.t.Helper()
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	for limit := time.Now().Add(time.Minute); ; <-tick.C {
		err := look()
		if err == nil {
			return
		}
		if time.Now().After(limit) {
			c.t.Fatalf("never saw %s: %v", what, err)
		}
	}
}

func (c *chromium) opens(address string) {
	c.t.Helper()
	drive[struct{}](c, http.MethodPost, "/url", object("url", address))
}

func (c *chromium) sees(texts ...string) {
	c.t.Helper()
	for _, text := range texts {
		c.eventually(text, func() error {
			page, err := try[string](c, http.MethodPost, "/execute/sync", script("return document.body.innerText"))
			if err == nil && !strings.Contains(strings.Join(strings.Fields(page), " "), text) {
				err = fmt.Errorf("the page has: %s", page)
			}
			return err
		})
	}
}

// acts finds the last element that fits an XPath, and clicks it or types into it.
func (c *chromium) acts(xpath, action, body string) {
	c.t.Helper()
	c.eventually(xpath, func() error {
		found, err := try[map[string]string](c, http.MethodPost, "/element",
			fmt.Sprintf(`{"using": "xpath", "value": %s}`, must(json.Marshal("("+xpath+")[last()]"))))
		for _, id := range found {
			// WebDriver would scroll it only as far as the edge, behind the buttons. A failure shows in what follows.
			_, _ = try[struct{}](c, http.MethodPost, "/execute/sync",
				fmt.Sprintf(`{"script": "arguments[0].scrollIntoView({block: 'center'})", "args": [%s]}`, must(json.Marshal(found))))
			_, err = try[struct{}](c, http.MethodPost, "/element/"+id+action, body)
		}
		return err
	})
}

func (c *chromium) presses(name string) {
	c.t.Helper()
	c.acts(fmt.Sprintf(`//*[self::button or self::a or self::summary][not(@disabled or @aria-hidden)]`+
		`[starts-with(normalize-space(), %q) or @aria-label=%[1]q]`, name), "/click", "{}")
}

func labelled(label string) string {
	return fmt.Sprintf(`//*[@id=//label[starts-with(normalize-space(), %q)]/@for or @aria-label=%[1]q]`, label)
}

func (c *chromium) types(label, text string) {
	c.t.Helper()
	c.acts(labelled(label), "/value", object("text", text))
}

func (c *chromium) picks(label, option string) {
	c.t.Helper()
	c.acts(fmt.Sprintf("%s/option[.=%q]", labelled(label), option), "/click", "{}")
}

func (c *chromium) uploads(label, name, content string) {
	c.t.Helper()
	file := filepath.Join(c.t.TempDir(), name)
	ok(c.t, os.WriteFile(file, []byte(content), 0o600))
	c.types(label, file)
}

func (c *chromium) hasDownloaded(name, want string) {
	c.t.Helper()
	c.eventually(name, func() error {
		content, err := os.ReadFile(filepath.Join(c.downloads, name))
		if err == nil && string(content) != want {
			err = fmt.Errorf("it holds %q", content)
		}
		return err
	})
}

// flaws lists what a finger or a screen reader would stumble over.
const flaws = `const flaws = [];
if (document.documentElement.scrollWidth > %d) flaws.push("the page scrolls sideways");
for (const e of document.querySelectorAll("button, summary, select, textarea, input:not([type=hidden])")) {
	if (!e.checkVisibility() || e.ariaHidden) continue;
	const box = e.getBoundingClientRect();
	if (box.width < 24 || box.height < 24) flaws.push("too small: " + e.outerHTML);
	if (!e.ariaLabel && !e.labels?.length && !(e.matches("button, summary") && e.textContent)) flaws.push("no name: " + e.outerHTML);
}
return flaws`

// looksRight checks the page's layout and Chromium's log, and saves a picture of the whole page if that was asked for.
func (c *chromium) looksRight(name string) {
	c.t.Helper()
	for _, flaw := range drive[[]string](c, http.MethodPost, "/execute/sync", script(fmt.Sprintf(flaws, c.width))) {
		c.t.Errorf("%s: %s", name, flaw)
	}
	for _, entry := range drive[[]struct{ Message string }](c, http.MethodPost, "/se/log", object("type", "browser")) {
		c.t.Errorf("%s: %s", name, entry.Message)
	}
	if *axe != "" {
		c.audits(name)
	}
	if *screenshots != "" {
		file := filepath.Join(*screenshots, fmt.Sprintf("%d-%s.png", c.width, name))
		ok(c.t, os.WriteFile(file, drive[[]byte](c, http.MethodGet, "/screenshot/full", ""), 0o600))
	}
}

func (c *chromium) audits(name string) {
	c.t.Helper()
	const run = `; return axe.run({rules: {"target-size": {enabled: true}}}).then(
		found => found.violations.flatMap(rule => rule.nodes.map(node => rule.id + ": " + node.html)))`
	for _, theme := range []string{"dark", "light"} {
		drive[struct{}](c, http.MethodPost, "/goog/cdp/execute", fmt.Sprintf(
			`{"cmd": "Emulation.setEmulatedMedia", "params": {"features": [{"name": "prefers-color-scheme", "value": %q}]}}`, theme))
		for _, violation := range drive[[]string](c, http.MethodPost, "/execute/sync", script(string(must(os.ReadFile(*axe)))+run)) {
			c.t.Errorf("%s, %s: %s", name, theme, violation)
		}
	}
}
