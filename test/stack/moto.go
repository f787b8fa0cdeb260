package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
)

// MotoProgram is the program that StartMoto needs, for Require.
const MotoProgram = "moto_server"

// Moto is a running moto server: an AWS look-alike that this project did not write.
type Moto struct {
	// URL is the endpoint of every AWS service.
	URL string

	process *Process
	dir     string
}

// StartMoto starts moto and waits until it answers.
func StartMoto(ctx context.Context) (*Moto, error) {
	path, err := Program(MotoProgram)
	if err != nil {
		return nil, err
	}
	address, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("cannot split %s: %w", address, err)
	}
	m := &Moto{URL: "http://" + address}
	if m.dir, err = os.MkdirTemp("", "moto"); err != nil {
		return nil, fmt.Errorf("cannot make a folder for moto: %w", err)
	}
	m.process, err = Start(Command{Path: path, Args: []string{"--host", host, "--port", port}, Log: filepath.Join(m.dir, "moto.log")})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(m.dir))
	}
	if err := m.process.WaitForHTTP(ctx, m.URL+"/moto-api/"); err != nil {
		return nil, errors.Join(err, m.Stop())
	}
	return m, nil
}

// Stop ends moto, which keeps nothing worth a clean shutdown.
func (m *Moto) Stop() error {
	m.process.Kill()
	return os.RemoveAll(m.dir)
}
