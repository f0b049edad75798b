package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/ui/web"
)

// webFlags are the flags with which an agent serves browsers.
type webFlags struct {
	on bool
	web.Options
}

func (f *webFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&f.on, "web", false, "also serve the to-do list to your browsers")
	flags.StringVar(&f.Address, "web-address", "",
		fmt.Sprintf("serve it on this `HOST:PORT`; 0.0.0.0 lets a phone in, over TLS (default 127.0.0.1:%d)", web.DefaultPort))
	flags.StringVar(&f.Certificate, "web-cert", "", "a PEM `FILE` with its certificate (default: one that LWE makes)")
	flags.StringVar(&f.Key, "web-key", "", "a PEM `FILE` with that certificate's key")
	flags.StringVar(&f.URL, "web-url", "", "the `URL` that browsers open, if it is a name or a proxy")
}

// besideWeb runs work, and meanwhile serves browsers if the flags say so. If serving fails, the work is stopped.
func (a *app) besideWeb(ctx context.Context, f webFlags, log *agentLog, work func(context.Context)) error {
	if !f.on && f.Options == (web.Options{}) {
		work(ctx)
		return nil
	}
	server, err := web.Listen(a.engine, f.Options)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() {
		served <- server.Serve(ctx)
		stop()
	}()
	log.line("serving the to-do list at " + server.URL())
	if err = a.offerFirstLink(log); err == nil {
		work(ctx)
	}
	stop()
	return errors.Join(err, <-served)
}

// offerFirstLink keeps links out of the log once a browser is paired, as others may read it.
func (a *app) offerFirstLink(log *agentLog) error {
	paired, err := web.Browsers(a.engine)
	if err != nil || len(paired) > 0 {
		log.line("to sign another browser in: lwe web pair")
		return err
	}
	link, err := web.Pair(a.engine)
	if err == nil {
		a.printLink(log.to, link)
	}
	return err
}

func (a *app) printLink(to *screen.Screen, link web.Link) {
	to.Line("To sign a browser in, open this link in it. It works once, until %s; lwe web pair makes another.",
		link.Expires.Local().Format("15:04"))
	to.Line("  %s", link.URL)
	if link.Fingerprint != "" {
		to.Line("The browser will warn of the certificate. Go on only if its SHA-256 fingerprint is:")
		to.Line("  %s", link.Fingerprint)
	}
	if out, isFile := a.stdout.(*os.File); isFile && !a.json && term.IsTerminal(int(out.Fd())) {
		if rows, err := link.QR(); err == nil { // a link too long for a code can still be copied
			_, _ = io.WriteString(out, drawQR(rows))
		}
	}
}

// drawQR puts two rows on a line, in black on white whatever the terminal's own colours.
func drawQR(rows [][]bool) string {
	var text strings.Builder
	for y := 0; y < len(rows); y += 2 {
		text.WriteString("\x1b[30;107m")
		for x, above := range rows[y] {
			below := y+1 < len(rows) && rows[y+1][x]
			text.WriteString(map[[2]bool]string{
				{false, false}: " ", {true, false}: "▀", {false, true}: "▄", {true, true}: "█",
			}[[2]bool{above, below}])
		}
		text.WriteString("\x1b[0m\n")
	}
	return text.String()
}

func (a *app) web() *cobra.Command {
	command := &cobra.Command{
		Use:   "web",
		Short: "List the browsers that are signed in to your to-do list",
		Long: `Lists the browsers that can read and complete your tasks while lwe agent --web
runs, or the desktop app serves them.`,
		Example: "  lwe web",
		Args:    subcommandsOnly,
		RunE: a.atHome(func(context.Context, []string) error {
			browsers, err := web.Browsers(a.engine)
			if err == nil {
				a.show(browsers, func() { a.printBrowsers(browsers) })
			}
			return err
		}),
	}
	command.AddCommand(&cobra.Command{
		Use:   "pair",
		Short: "Make a link that signs one browser in",
		Long: `Makes a link, and on a terminal its QR code, that works once and for ten minutes.
Whoever opens it can complete tasks in your name.`,
		Example: "  lwe web pair",
		Args:    asInUse,
		RunE: a.atHome(func(context.Context, []string) error {
			link, err := web.Pair(a.engine)
			if err == nil {
				a.show(link, func() { a.printLink(a.out, link) })
			}
			return err
		}),
	}, &cobra.Command{
		Use:     "unpair ID",
		Short:   "Sign a browser out",
		Example: "  lwe web unpair 3F9A",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			browser, err := web.Unpair(a.engine, args[0])
			if err == nil {
				a.say(browser, "%s (%s) is signed out.", browser.Name, browser.ID)
			}
			return err
		}),
	})
	return command
}

func (a *app) printBrowsers(browsers []web.Browser) {
	if len(browsers) == 0 {
		a.out.Line("No browser is signed in. To serve one: lwe agent --web")
	}
	table := screen.Table{Header: []string{"ID", "BROWSER", "PAIRED", "LAST SEEN"}}
	for _, b := range browsers {
		table.Row(b.ID, b.Name, when(b.Paired), when(b.Seen))
	}
	a.out.Table(&table)
}
