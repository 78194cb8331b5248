// Package totals makes the input of the job in integ/kafkajob, and checks its output.
package totals

import (
	"fmt"
	"slices"
)

const accounts = 50

// Payment returns the key and the value of the nth input, counted from 1. Its amount is n.
func Payment(n int) (key, value string) {
	return fmt.Sprint(n % accounts), fmt.Sprint(n%accounts, " ", n)
}

// Result is what the job writes for one payment.
type Result struct {
	Account, Amount, Total int
	// Release is the job's --release.
	Release string
}

// Results are in the order of the output topic.
type Results []Result

// Parse reads the values of the output topic.
func Parse(values []string) (Results, error) {
	results := make(Results, len(values))
	for i, value := range values {
		result := &results[i]
		if _, err := fmt.Sscan(value, &result.Account, &result.Amount, &result.Total, &result.Release); err != nil {
			return nil, fmt.Errorf("result %q: %w", value, err)
		}
	}
	return results, nil
}

// Reached reports whether there is a result for the nth payment or a later one.
func (r Results) Reached(n int) bool {
	return slices.ContainsFunc(r, func(result Result) bool { return result.Amount >= n })
}

// Releases returns the releases that wrote the results, with one entry for each unbroken stretch.
func (r Results) Releases() []string {
	var releases []string
	for _, result := range r {
		releases = append(releases, result.Release)
	}
	return slices.Compact(releases)
}

// CheckSoFar requires that each account's results follow its payments one by one, and that each total holds all before it.
func (r Results) CheckSoFar() error {
	last := map[int]Result{}
	for _, result := range r {
		before := last[result.Account]
		switch {
		case result.Amount <= before.Amount:
			return fmt.Errorf("payment %d was answered twice: %+v follows %+v", result.Amount, result, before)
		case result.Amount > before.Amount+accounts:
			return fmt.Errorf("payment %d was skipped: %+v follows %+v", result.Amount-accounts, result, before)
		case result.Total != before.Total+result.Amount:
			return fmt.Errorf("the state of account %d was not kept: %+v follows %+v", result.Account, result, before)
		}
		last[result.Account] = result
	}
	return nil
}

// CheckComplete also requires a result for each of that many payments.
func (r Results) CheckComplete(payments int) error {
	if err := r.CheckSoFar(); err != nil {
		return err
	}
	if len(r) != payments {
		return fmt.Errorf("%d payments have %d results", payments, len(r))
	}
	return nil
}
