package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) agent() *cobra.Command {
	var automatic bool
	var browsers webFlags
	command := &cobra.Command{
		Use:   "agent",
		Short: "Keep syncing until stopped",
		Long: `Syncs whenever mail arrives or a step is recorded in this home, until it gets
SIGINT or SIGTERM. It rides out network trouble, and other commands work while
it runs.

It logs a line for each thing that happens. With --json the log goes to
standard error, and the totals go to standard output when it stops.

With --web it also serves your to-do list to the browsers that you pair with it.`,
		Example: "  lwe agent\n  lwe agent --web\n  lwe --home /srv/lwe/pricer agent --automatic",
		Args:    asInUse,
		RunE:    a.atHome(func(ctx context.Context, _ []string) error { return a.runAgent(ctx, automatic, browsers) }),
	}
	command.Flags().BoolVar(&automatic, "automatic", false,
		"make this the one of your devices that runs automatic activities")
	browsers.addTo(command)
	return command
}

func (a *app) runAgent(ctx context.Context, automatic bool, browsers webFlags) error {
	accounts, err := a.engine.Accounts()
	if err != nil {
		return err
	}
	if len(accounts) == 0 {
		return lwe.ErrNoAccount
	}
	if automatic {
		if err := a.engine.RunAutomaticHere(); err != nil {
			return err
		}
	}
	log := agentLog{to: a.out}
	if a.json {
		log.to = a.notes
	}
	for _, account := range accounts {
		log.line("watching " + account.Address)
	}
	if here, err := a.engine.AutomaticHere(); err == nil && !here {
		log.line("automatic activities may run on another of your devices; --automatic moves them here")
	}
	if err := a.besideWeb(ctx, browsers, &log, func(ctx context.Context) {
		a.engine.Run(ctx, func(report lwe.Report, err error) {
			if ctx.Err() != nil {
				err = nil // Being stopped is no trouble.
			}
			log.round(report, err)
		})
	}); err != nil {
		return err
	}
	log.line("stopped")
	a.show(log.total, func() {})
	return nil
}

// agentLog writes what the agent's rounds did, and tells lasting trouble only once.
type agentLog struct {
	to      *screen.Screen
	trouble string
	total   lwe.Report
}

func (l *agentLog) line(text string) { l.to.Line("%s %s", time.Now().Format(time.DateTime), text) }

func (l *agentLog) round(report lwe.Report, err error) {
	switch {
	case err != nil && err.Error() != l.trouble:
		l.trouble = err.Error()
		l.line("will keep trying: " + l.trouble)
	case err == nil && l.trouble != "":
		l.trouble = ""
		l.line("connected again")
	}
	if text := reportText(report); text != "" {
		l.line(text)
	}
	for _, notice := range report.Notices {
		l.line(noticeText(notice))
	}
	l.total.Received += report.Received
	l.total.Ran += report.Ran
	l.total.Sent += report.Sent
	l.total.Queued = report.Queued
	l.total.Notices = append(l.total.Notices, report.Notices...)
}
