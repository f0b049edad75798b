package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) contractor() *cobra.Command {
	command := &cobra.Command{
		Use:   "contractor",
		Short: "Do jobs from an intermediary, without an account",
		Long:  "Lists, takes and returns the jobs in a WebDAV folder. It needs no account or home.",
		Example: `  lwe contractor list https://dav.example.org/jobs
  lwe contractor take https://dav.example.org/jobs work
  lwe contractor return work --outcome translated`,
		Args: subcommandsOnly,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.listJobs(), a.takeJob(), a.returnJob())
	return command
}

func withSignInHint(err error) error {
	if errors.Is(err, lwe.ErrSignIn) {
		return fmt.Errorf("%w; check --user NAME and the password", err)
	}
	return err
}

// asContractor runs an action at the intermediary that the first argument gives.
func (a *app) asContractor(command *cobra.Command, do func(context.Context, lwe.Contractor, []string) error) *cobra.Command {
	var f accessFlags
	f.addTo(command)
	command.RunE = a.homeless(func(ctx context.Context, args []string) error {
		at, password, err := a.access(ctx, f, args[0])
		if err != nil {
			return err
		}
		return withSignInHint(do(ctx, lwe.Contractor{At: at, Password: password}, args[1:]))
	})
	return command
}

func (a *app) listJobs() *cobra.Command {
	return a.asContractor(&cobra.Command{
		Use:     "list URL",
		Short:   "List the open jobs",
		Long:    "Lists the jobs that no contractor has taken, the oldest first.",
		Example: "  lwe contractor list https://dav.example.org/jobs --user kim",
		Args:    asInUse,
	}, func(ctx context.Context, c lwe.Contractor, _ []string) error {
		jobs, err := c.List(ctx)
		if err != nil {
			return err
		}
		a.show(jobs, func() {
			if len(jobs) == 0 {
				a.out.Line("No job is open.")
			}
			var table screen.Table
			for _, job := range jobs {
				table.Row(job.Name, screen.Size(job.Size), when(job.Since))
			}
			a.out.Table(&table)
		})
		return nil
	})
}

func (a *app) takeJob() *cobra.Command {
	return a.asContractor(&cobra.Command{
		Use:   "take URL [JOB] FOLDER",
		Short: "Take a job, so that nobody else can",
		Long: `Takes a job, by default the oldest, and unpacks it into a new or empty folder.
If that is cut short, the same command goes on with it.`,
		Example: "  lwe contractor take https://dav.example.org/jobs work\n  lwe contractor take https://dav.example.org/jobs k3f9 work",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 2 {
				args = []string{args[0], "the oldest", args[1]}
			}
			return asInUse(command, args)
		},
	}, func(ctx context.Context, c lwe.Contractor, args []string) error {
		folder := args[len(args)-1]
		job, err := c.Take(ctx, strings.Join(args[:len(args)-1], ""), folder)
		if err == nil {
			a.show(job, func() { a.printJob(job, folder) })
		}
		return err
	})
}

func (a *app) printJob(job lwe.Job, folder string) {
	a.out.Titled(job.Title, facts("Job", job.Name, "Due", due(job.Due), "Folder", filepath.Join(folder, "files")))
	if job.Instructions != "" {
		a.out.Heading("Instructions")
		a.out.Text("  ", job.Instructions)
	}
	next := []string{"lwe contractor return", folder, screen.If(len(job.Outcomes) > 0, "--outcome "+strings.Join(job.Outcomes, "|"))}
	var fields, files screen.Table
	for _, field := range job.Fields {
		fields.Row(field.Label, field.Value.String(), screen.If(field.Editable, "--set "+field.Name+"="+string(field.Definition.Type)))
		if field.Editable && field.Definition.Required && field.Value.IsEmpty() {
			next = append(next, "--set "+field.Name+"=...")
		}
	}
	for _, file := range job.Files {
		files.Row(file.Name, screen.If(file.Editable, "editable"))
	}
	a.out.Titled("Fields", &fields)
	a.out.Titled("Files", &files)
	a.out.Section("Files that you may add", addable(job.MayAdd))
	a.out.Section("Next", []string{screen.Join(" ", next...)})
}

func (a *app) returnJob() *cobra.Command {
	var f doneFlags
	command := &cobra.Command{
		Use:   "return FOLDER",
		Short: "Hand in the work in a job's folder",
		Long: `Checks the folder that take made against its job, and uploads what has changed to
where the job came from. The folder stays as it is.`,
		Example: `  lwe contractor return work --outcome translated --set words=1200 --comment "See page 2"`,
		Args:    f.checkedWith(asInUse),
		RunE: a.homeless(func(ctx context.Context, args []string) error {
			in, err := f.parse()
			if err != nil {
				return err
			}
			c, err := lwe.ContractorOf(args[0])
			if err != nil {
				return err
			}
			if c.Password, err = a.passwordAt(ctx, c.At); err != nil {
				return err
			}
			job, err := c.Return(ctx, args[0], lwe.Input{Outcome: f.outcome, Comment: f.comment, Fields: in.Fields})
			if err == nil {
				a.say(map[string]string{"job": job.Name}, "Returned %q (job %s).", job.Title, job.Name)
			}
			return err
		}),
	}
	command.Flags().StringVar(&f.outcome, "outcome", "", "your decision, by its `NAME`, where the job has several")
	command.Flags().StringArrayVar(&f.sets, "set", nil, "fill in a field, as `FIELD=VALUE`; a list or group is JSON")
	command.Flags().StringVar(&f.comment, "comment", "", "a `TEXT` for whoever gave the job")
	return command
}
