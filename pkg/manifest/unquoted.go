package manifest

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// Unquoted is a number or a boolean whose spelling kubectl does not keep, such as 1.10, 010 or yes.
type Unquoted struct {
	Text string
	// Value is what kubectl sends: a bool, an int64 or a float64.
	Value any
}

// MarshalJSON gives the value, since JSON has no such spellings.
func (u Unquoted) MarshalJSON() ([]byte, error) { return json.Marshal(u.Value) }

// Text returns a string, a number or a boolean as it was written, and false for anything else.
func Text(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case Unquoted:
		return value.Text, true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case bool, int64:
		return fmt.Sprint(value), true
	}
	return "", false
}

// Plain returns a deep copy in which each Unquoted is replaced with its value.
func Plain(tree any) any {
	return Map(tree, func(leaf any) any {
		if unquoted, is := leaf.(Unquoted); is {
			return unquoted.Value
		}
		return leaf
	})
}

// Map returns a deep copy in which each value that is no object and no list has passed through a function.
func Map(tree any, change func(leaf any) any) any {
	switch tree := tree.(type) {
	case map[string]any:
		fields := make(map[string]any, len(tree))
		for name, member := range tree {
			fields[name] = Map(member, change)
		}
		return fields
	case []any:
		items := make([]any, len(tree))
		for i, item := range tree {
			items[i] = Map(item, change)
		}
		return items
	}
	return change(tree)
}

func number(written string, sent json.Number) (any, error) {
	if whole, err := sent.Int64(); err == nil {
		return spelt(written, whole), nil
	}
	fraction, err := sent.Float64()
	return spelt(written, fraction), err
}

func spelt(written string, value any) any {
	if usual, _ := Text(value); usual != written {
		return Unquoted{written, value}
	}
	return value
}
