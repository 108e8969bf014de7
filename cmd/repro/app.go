package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sparkrepro/repro/internal/table"
)

func commands() []*cli.Command {
	return []*cli.Command{
		runCommand(),
		listCommand(),

		reportCommand(),

		doctorCommand(),

		compareCommand(),
		historyCommand(),
		bisectCommand(),

		replayCommand(),

		adviseCommand(),
		sparkPluginCommand(),
		cleanCommand(),
		schemaCommand(),
		completionCommand(),
		candidatesCommand(),
		workerCommand(),
	}
}

// execute runs one command line and returns its exit code.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	app := newApp(stdout, stderr)
	args, err := flagsFirst(app, args)
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, args...))
	}
	if err != nil {
		for line := range strings.Lines(err.Error()) {
			fmt.Fprintln(stderr, "repro:", table.Plain(strings.TrimSuffix(line, "\n")))
		}
	}
	if err != nil && ctx.Err() != nil {
		return exitInterrupted
	}
	return exitCode(err)
}

func newApp(stdout, stderr io.Writer) *cli.App {
	app := &cli.App{
		Name:                      "repro",
		Usage:                     "reproduce two Spark papers on a real engine, and compare builds",
		Version:                   versionLine(),
		Commands:                  commands(),
		Writer:                    stdout,
		ErrWriter:                 stderr,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // The library would exit with codes of its own.
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true // An argument may be called "help".
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error {
			return fmt.Errorf("%w; see `repro %s --help`", err, command.Name)
		}
		command.Flags = append(command.Flags, &cli.StringFlag{
			Name: "format", Value: string(table.Text), Usage: "print the result as `FORMAT`: text, markdown, csv or json",
			Action: func(_ *cli.Context, name string) error {
				_, err := table.ParseFormat(name)
				return err
			},
		})
	}
	return app
}

// outputFormat returns the value of --format, which was checked before the command began.
func outputFormat(c *cli.Context) table.Format {
	format, _ := table.ParseFormat(c.String("format"))
	return format
}

// printResult prints a result that is one table, or as JSON one document.
func printResult(c *cli.Context, document any, rows table.Table) error {
	if outputFormat(c) == table.JSON {
		return table.WriteJSON(c.App.Writer, document)
	}
	return rows.Write(c.App.Writer, outputFormat(c))
}
