// Command lwe routes documents between people over their own mailboxes. docs/commands.md is its reference.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"example.org/lwe/cmd/lwe/internal/cli"
	"example.org/lwe/lwe"
)

func main() {
	lwe.ServeServices()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
