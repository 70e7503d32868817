//go:build !unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// become runs another program and exits with its status. The console sends
// Ctrl-C to both processes, and this one waits on. It returns only on failure.
func become(binary string, argv []string) error {
	signal.Reset()
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM) // on Windows, an ignored Ctrl-C ends the process
	cmd := &exec.Cmd{Path: binary, Args: argv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}
