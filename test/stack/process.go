package stack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// Generous, because tests share a small machine with compilers.
const (
	startTimeout = 3 * time.Minute
	stopTimeout  = time.Minute
)

// A Command describes a child process.
type Command struct {
	Path string
	Args []string
	// Env is the whole environment. It defaults to OfflineEnv().
	Env []string
	// Dir is the working directory. It defaults to this process's.
	Dir string
	// Log is the file that both output streams are appended to. Without it they are dropped.
	Log string
}

// A Process is a running child. On Linux it dies with this process.
type Process struct {
	cmd  *exec.Cmd
	log  string
	done chan struct{}
	err  error
}

// Start starts a child process.
func Start(c Command) (*Process, error) {
	// The child lives until Stop or Kill, not until a context ends.
	cmd := exec.CommandContext(context.Background(), c.Path, c.Args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.Dir, c.Env, childAttributes()
	if c.Env == nil {
		cmd.Env = OfflineEnv()
	}
	if c.Log != "" {
		log, err := os.OpenFile(c.Log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
		if err != nil {
			return nil, fmt.Errorf("cannot open the log of %s: %w", c.Path, err)
		}
		defer log.Close()
		cmd.Stdout, cmd.Stderr = log, log
	}

	p := &Process{cmd: cmd, log: c.Log, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux signals the child when the thread that started it ends, so hold the thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			p.err = cmd.Wait()
			close(p.done)
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", c.Path, err)
	}
	return p, nil
}

// PID returns the process ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed once the process has exited.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the process to exit, and returns an error unless its status was 0.
func (p *Process) Wait() error {
	<-p.done
	if p.err != nil {
		return fmt.Errorf("%s: %w", p.name(), p.err)
	}
	return nil
}

// Stop sends SIGTERM and waits. It returns an error if the process exited with a
// failure, now or earlier, or had to be killed. Dying of SIGTERM or of an
// earlier Kill is no failure.
func (p *Process) Stop() error {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // It may have exited already.
	select {
	case <-p.done:
	case <-time.After(stopTimeout):
		p.Kill()
		return fmt.Errorf("%s ignored SIGTERM for %s and was killed", p.name(), stopTimeout)
	}
	if exit, ok := errors.AsType[*exec.ExitError](p.err); ok {
		if s, ok := exit.Sys().(syscall.WaitStatus); ok && (s.Signal() == syscall.SIGTERM || s.Signal() == syscall.SIGKILL) {
			return nil
		}
	}
	return p.Wait()
}

// Kill ends the process as a crash would, and waits until it is gone.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // It may have exited already.
	<-p.done
}

// Output returns what the log file holds so far.
func (p *Process) Output() string {
	out, _ := os.ReadFile(p.log) // No log, no output.
	return string(out)
}

// WaitForHTTP waits until url answers 200. It fails at once if the process exits.
func (p *Process) WaitForHTTP(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return fmt.Errorf("cannot make a request for %s: %w", url, err)
	}
	req.Close = true
	for {
		if resp, err := http.DefaultClient.Do(req); err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
		}
		select {
		case <-p.done:
			return fmt.Errorf("%s ended (%s) before it served %s:\n%s", p.name(), p.cmd.ProcessState, url, tail(p.log))
		case <-ctx.Done():
			return fmt.Errorf("%s did not serve %s: %w\n%s", p.name(), url, ctx.Err(), tail(p.log))
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (p *Process) name() string { return filepath.Base(p.cmd.Path) }

// tail returns the end of a log, for an error message.
func tail(path string) []byte {
	out, _ := os.ReadFile(path) // No log, nothing to add.
	return out[max(0, len(out)-4096):]
}
