package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// How long a command that records something waits for the network, before and after. The sync command has no limit.
const (
	fetchPatience = 10 * time.Second
	sendPatience  = 20 * time.Second
)

// mailing is part of the result of every command that tries to send.
type mailing struct {
	// Queued counts the people for whom something still waits to be sent.
	Queued int `json:"queued"`
}

// showAndSend is show for a command that has recorded something. Text comes at once; JSON waits for the mailing.
func (a *app) showAndSend(ctx context.Context, result func(mailing) any, text func()) {
	if !a.json {
		text()
	}
	a.show(result(a.send(ctx)), func() {})
}

// send tries to send what a command has recorded. Whatever happens, the command has succeeded.
func (a *app) send(ctx context.Context) mailing {
	limited, cancel := context.WithTimeout(ctx, sendPatience)
	defer cancel()
	report, err := a.engine.Sync(limited)
	a.tell(report.Notices)
	if connection, err := a.engine.Connection(); err == nil {
		report.Queued = connection.Queued
	}
	if report.Queued == 0 {
		return mailing{}
	}
	if errors.Is(limited.Err(), context.DeadlineExceeded) {
		a.notes.Line("Sending takes longer than %s.", sendPatience)
	} else if err != nil {
		a.notes.Text("", "Could not send now: "+err.Error())
	}
	a.notes.Line("Mail for %s is queued; lwe sync sends it.", people(report.Queued))
	return mailing{report.Queued}
}

func people(n int) string { return screen.Count(n, "person", "people") }

func (a *app) tell(notices []lwe.Notice) {
	if a.practising {
		return
	}
	for _, notice := range notices {
		a.notes.Line("%s", noticeText(notice))
	}
}

func noticeText(notice lwe.Notice) string {
	kind := "Notice"
	if notice.Problem {
		kind = "Problem"
	}
	return screen.Join(" in thread ", kind, notice.Thread) + ": " + notice.Text
}

func reportText(report lwe.Report) string {
	return screen.Join(", ",
		screen.If(report.Received > 0, fmt.Sprintf("received %d", report.Received)),
		screen.If(report.Ran > 0, fmt.Sprintf("ran %d", report.Ran)),
		screen.If(report.Sent > 0, fmt.Sprintf("sent %d", report.Sent)))
}

func (a *app) sync() *cobra.Command {
	var rescan bool
	command := &cobra.Command{
		Use:   "sync",
		Short: "Fetch, run what is automatic, and send",
		Long: `Fetches mail, runs automatic activities and sends all that is queued.

A bad mail or a failed service is a notice on standard error, and no failure.
It exits with 1 if a server cannot be reached or refuses to sign you in.`,
		Example: "  lwe sync\n  lwe sync --rescan",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, _ []string) error {
			if rescan {
				if err := a.engine.Rescan(); err != nil {
					return err
				}
			}
			report, err := a.engine.Sync(ctx)
			a.tell(report.Notices)
			if err != nil {
				return err
			}
			a.show(report, func() { a.printReport(report) })
			return nil
		}),
	}
	command.Flags().BoolVar(&rescan, "rescan", false, "read the whole mailbox again")
	return command
}

func (a *app) printReport(report lwe.Report) {
	if text := reportText(report); text != "" {
		a.out.Line("Synced: %s.", text)
	} else {
		a.out.Line("Synced: nothing new.")
	}
	if report.Queued > 0 {
		a.out.Line("Mail for %s is still queued.", people(report.Queued))
	}
	if tasks, err := a.engine.Todo(lwe.ByArrival); err == nil && len(tasks) > 0 {
		a.out.Line("You have %s; see: lwe todo", screen.Count(len(tasks), "task", "tasks"))
	}
}

func (a *app) resend() *cobra.Command {
	return &cobra.Command{
		Use:   "resend THREAD",
		Short: "Send again what has not been confirmed",
		Long: `Sends again whatever of a thread its recipients have not confirmed, also after
a bounce.`,
		Example: "  lwe resend 7QX2",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			if err := a.engine.Resend(args[0]); err != nil {
				return err
			}
			return a.sendAndReview(ctx, args[0], func(status lwe.Status) {
				a.out.Line("What was unconfirmed in thread %s goes out again.", status.ID)
				a.printDeliveries(status.Deliveries)
			})
		}),
	}
}

func (a *app) openFile() *cobra.Command {
	return &cobra.Command{
		Use:   "open FILE",
		Short: "Take in a .lwe or .eml file",
		Long: `Takes in a package or a mail that was saved from another mail program, as if it
had just arrived.`,
		Example: "  lwe open ~/Downloads/purchase.lwe\n  lwe open message.eml",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			threads, err := a.engine.Receive(args[0])
			if err != nil {
				return err
			}
			type opened struct {
				Threads []string `json:"threads"`
				mailing
			}
			a.showAndSend(ctx, func(m mailing) any { return opened{threads, m} }, func() {
				a.out.Line("Took in %s.", args[0])
				for _, thread := range threads {
					a.out.Line("It concerns thread %s; see: lwe status %[1]s", thread)
				}
			})
			return nil
		}),
	}
}

func (a *app) notices() *cobra.Command {
	var dismiss bool
	command := &cobra.Command{
		Use:   "notices [ID...]",
		Short: "List what you should know, or dismiss it",
		Long: `Lists bounces, mail that was set aside, failed services and other news. Each
stays until you dismiss it.`,
		Example: "  lwe notices\n  lwe notices --dismiss 3 4\n  lwe notices --dismiss",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			notices, err := a.engine.Notices()
			if err == nil && len(args) > 0 {
				notices, err = pickNotices(notices, args)
			}
			if err != nil {
				return err
			}
			if dismiss {
				return a.dismiss(notices)
			}
			a.show(notices, func() { a.printNotices(notices) })
			return nil
		}),
	}
	command.Flags().BoolVar(&dismiss, "dismiss", false, "dismiss the notices with these ids, or all")
	return command
}

func pickNotices(all []lwe.Notice, ids []string) ([]lwe.Notice, error) {
	byID := map[string]lwe.Notice{}
	for _, notice := range all {
		byID[strconv.FormatInt(notice.ID, 10)] = notice
	}
	var picked []lwe.Notice
	for id := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(ids, " "), ",", " ")) {
		notice, ok := byID[id]
		if !ok {
			return nil, fmt.Errorf("there is no notice %q; list them with: lwe notices", id)
		}
		picked = append(picked, notice)
	}
	return picked, nil
}

func (a *app) dismiss(notices []lwe.Notice) error {
	for _, notice := range notices {
		if err := a.engine.Dismiss(notice.ID); err != nil {
			return err
		}
	}
	a.say(notices, "Dismissed %s.", screen.Count(len(notices), "notice", "notices"))
	return nil
}

func (a *app) printNotices(notices []lwe.Notice) {
	if len(notices) == 0 {
		a.out.Line("No notices.")
	}
	table := screen.Table{Header: []string{"ID", "WHEN", "NOTICE"}}
	for _, notice := range notices {
		table.Row(strconv.FormatInt(notice.ID, 10), when(notice.At), noticeText(notice))
	}
	a.out.Table(&table)
}
