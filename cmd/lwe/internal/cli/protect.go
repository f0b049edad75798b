package cli

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) protect() *cobra.Command {
	var options lwe.ProtectOptions
	command := &cobra.Command{
		Use:   "protect FILE ADDRESS",
		Short: "Encrypt a file for one person's key and face",
		Long: `Writes a copy of a file under a generated password, to send in any way you like.
A PDF stays a PDF and a ZIP a ZIP; anything else goes into a ZIP. The person
opens it with lwe unprotect. You need their key and their facial data.`,
		Example: "  lwe protect payslip.pdf bob@example.org\n  lwe protect plan.xlsx bob@example.org --out plan.zip",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			out, err := a.engine.Protect(ctx, args[0], args[1], options)
			if err == nil {
				a.say(written{out}, "Wrote %s, which opens for %s. %s itself is still unprotected.", out, args[1], args[0])
			}
			return err
		}),
	}
	command.Flags().StringVar(&options.Out, "out", "", "the new `FILE`; by default it lies beside the old")
	command.Flags().BoolVar(&options.Wrap, "zip", false, "put a PDF or ZIP into a ZIP too, so that it comes back byte for byte")
	return command
}

func (a *app) unprotect() *cobra.Command {
	var options lwe.UnprotectOptions
	command := &cobra.Command{
		Use:   "unprotect FILE",
		Short: "Open a protected file, after a face check",
		Long: `Takes a photo and, if it shows the face for which the file is protected, writes
an unprotected copy. Whoever protected the file needs no photo, and so can tell
its password to someone whose camera or face fails them. All of it is logged.`,
		Example: "  lwe unprotect payslip.protected.pdf\n  lwe unprotect payslip.protected.pdf --show-password",
		Args: cobra.MatchAll(asInUse, func(*cobra.Command, []string) error {
			if options.PasswordOnly && options.Out != "" {
				return errors.New("--show-password writes no file; leave out --out")
			}
			return nil
		}),
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			options.Show = a.onFirstPicture()
			result, err := a.engine.Unprotect(ctx, args[0], options)
			if err != nil {
				return err
			}
			for _, warning := range result.Warnings {
				a.notes.Line("Warning: %s", warning)
			}
			if options.PasswordOnly {
				a.say(result, "%s", result.Password)
			} else {
				result.Password = ""
				a.say(result, "Wrote %s, which %s protected for %s.", result.File, result.By, result.For)
			}
			return nil
		}),
	}
	command.Flags().StringVar(&options.Out, "out", "", "the new `FILE`; by default it gets back the name that it had")
	command.Flags().BoolVar(&options.PasswordOnly, "show-password", false, "write no file, and show the password for another program")
	command.Flags().StringVar(&options.Password, "password", "", "the `TEXT` that the file's sender has told you, in place of a photo")
	return command
}

func (a *app) faceUnlock() *cobra.Command {
	return &cobra.Command{
		Use:   "unlock THREAD",
		Short: "Open a thread's locked files, after a face check",
		Long: `Opens the files that have come locked without a task of yours, as in an owner's
progress notes. Those of a protected task open with lwe start.`,
		Example: "  lwe face unlock 7QX2",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			if err := a.engine.UnlockFiles(ctx, args[0], a.onFirstPicture()); err != nil {
				return err
			}
			status, err := a.engine.Status(args[0])
			if err == nil {
				a.say(status, "No file of thread %s is locked now.", status.ID)
			}
			return err
		}),
	}
}

func (a *app) faceAsk() *cobra.Command {
	var reason string
	command := &cobra.Command{
		Use:   "ask TASK",
		Short: "Ask the thread's owner to waive a task's face check",
		Long: `For when you have no camera, the check fails you, or you do not want your face
registered. The request and the answer are signed steps of the thread.`,
		Example: `  lwe face ask K3F9 --reason "My camera is broken"`,
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			if strings.TrimSpace(reason) == "" {
				return usagef("--reason is missing")
			}
			page, err := a.engine.Task(args[0])
			if err == nil {
				err = a.engine.AskWaiver(page.ID, reason)
			}
			if err != nil {
				return err
			}
			return a.sendAndReview(ctx, page.Thread, func(status lwe.Status) {
				a.out.Line("Asked %s to waive the face check of %q.", status.Owner, page.Title)
			})
		}),
	}
	command.Flags().StringVar(&reason, "reason", "", "a `TEXT` that every participant can read")
	return command
}

func (a *app) faceWaive() *cobra.Command {
	var reason string
	command := &cobra.Command{
		Use:   "waive THREAD ADDRESS",
		Short: "As the owner, let someone who has asked open their task without a photo",
		Long: `Whoever sits at that person's computer can have asked, so make sure first, other
than by mail, that it was they. The waiver stands out in the thread's history.`,
		Example: `  lwe face waive 7QX2 bob@example.org --reason "Confirmed by phone"`,
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			if err := a.fetchFirst(ctx); err != nil {
				return err
			}
			if err := a.engine.Waive(args[0], args[1], reason); err != nil {
				return err
			}
			return a.sendAndReview(ctx, args[0], func(lwe.Status) { a.out.Line("Waived the face check for %s.", args[1]) })
		}),
	}
	command.Flags().StringVar(&reason, "reason", "", "a `TEXT` that every participant can read")
	return command
}

// onFirstPicture returns what tells the person, once, that the camera is on.
func (a *app) onFirstPicture() func(image.Image) {
	var once sync.Once
	return func(image.Image) { once.Do(func() { a.notes.Line("Checking your face; look at the camera.") }) }
}

// withFaceCheck runs work on a task, and again after a face check if it asks for one.
func withFaceCheck[T any](ctx context.Context, a *app, task string, work func() (T, error)) (T, error) {
	result, err := work()
	if !errors.Is(err, lwe.ErrLocked) {
		return result, err
	}
	if err := a.engine.CheckFace(ctx, task, a.onFirstPicture()); err != nil {
		return result, err
	}
	return work()
}

func (a *app) printProtection(status lwe.Status) {
	a.out.Section("Locked until a face check", status.Locked)
	var pleas []string
	for _, plea := range status.Pleas {
		pleas = append(pleas, fmt.Sprintf("%s, for %q: %s%s", plea.Holder, plea.Title, plea.Reason,
			screen.If(status.Owned, "   (lwe face waive "+status.ID+" "+plea.Holder+")")))
	}
	a.out.Section("Asking to have a face check waived", pleas)
}
