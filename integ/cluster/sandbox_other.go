//go:build !linux

package cluster

import "errors"

func newLocal(stateDir, bool) (provider, error) {
	return nil, errors.New("the local cluster needs Linux; start Docker to use kind instead")
}

func kindOnSomeEngine(k kind) (provider, error) { return k, nil }
