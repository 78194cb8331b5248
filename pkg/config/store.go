package config

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/pflag"
)

// The kubelet updates a ConfigMap's file by swapping a symbolic link above it, which a watch on the file would miss.
const pollPeriod = 2 * time.Second

// Store holds the last good settings, and keeps a logger in step with them.
type Store struct {
	flags     *pflag.FlagSet
	patterns  []string
	log       *logrus.Logger
	logOutput io.Writer
	settings  atomic.Pointer[Settings]

	// What the last poll saw, so that an edit is reported once.
	files   []file
	readErr string
}

// Open loads the settings and applies them to log. The flags have been through AddFlags, and parsed.
func Open(flags *pflag.FlagSet, log *logrus.Logger) (*Store, error) {
	pattern := flags.Lookup(fileFlag).Value.String()
	s := &Store{flags: flags, patterns: []string{pattern}, log: log, logOutput: log.Out}
	var err error
	s.files, err = readFiles(s.patterns...)
	unmatched := err == nil && len(s.files) == 0
	if unmatched {
		s.patterns = append(s.patterns, fallbackFiles...)
		s.files, err = readFiles(s.patterns...)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	settings, warnings, err := load(s.files, flags)
	if err != nil {
		return nil, fmt.Errorf("the configuration is not valid: %w", err)
	}
	s.publish(settings)

	paths := []string{}
	for _, file := range s.files {
		paths = append(paths, file.path)
	}
	log.WithField("files", paths).Info("Loaded the configuration")
	if unmatched && pattern != "" {
		warnings = append(warnings, fmt.Sprintf("--config %s matches no file; check the path", pattern))
	}
	s.warn(warnings)
	return s, nil
}

// Operator returns the settings now in force.
func (s *Store) Operator() Operator { return s.settings.Load().Operator }

// Watch follows edits of the files until ctx ends.
func (s *Store) Watch(ctx context.Context) {
	ticker := time.NewTicker(pollPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.poll()
		}
	}
}

func (s *Store) poll() {
	files, err := readFiles(s.patterns...)
	if err == nil && len(files) == 0 && len(s.files) > 0 {
		err = errors.New(s.files[0].path + " is gone; put it back")
	}
	if err != nil {
		if err.Error() != s.readErr {
			s.log.WithError(err).Error("Cannot read the configuration; the last good settings stay")
		}
		s.readErr = err.Error()
		return
	}
	s.readErr = ""
	if !slices.Equal(files, s.files) {
		s.files = files
		s.reload()
	}
}

func (s *Store) reload() {
	edited, warnings, err := load(s.files, s.flags)
	if err != nil {
		s.warn(warnings)
		s.log.WithError(err).Error("The edited configuration is not valid; the last good settings stay")
		return
	}
	changes := logrus.Fields{}
	inForce := s.settings.Load().keys()
	for i, key := range edited.keys() {
		before, after := inForce[i].value.get(), key.value.get()
		switch {
		case before == after:
		case key.needsRestart:
			warnings = append(warnings, fmt.Sprintf("%s stays %q; restart the operator to make it %q", key.name, before, after))
			// What was accepted once is accepted again.
			_ = key.value.set(before)
		default:
			changes[key.name] = after
		}
	}
	s.publish(edited)
	s.log.WithFields(changes).Info("Reloaded the configuration")
	s.warn(warnings)
}

func (s *Store) publish(settings Settings) {
	s.settings.Store(&settings)
	settings.Logger.apply(s.log, s.logOutput)
}

func (s *Store) warn(warnings []string) {
	for _, warning := range warnings {
		s.log.Warn(warning)
	}
}
