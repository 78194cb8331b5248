package rest

import (
	"encoding/json"
	"errors"
	"io"
)

const (
	maxDepth     = 16
	maxKeyLength = 256
)

var errWalkEnded = errors.New("the walk has what it needs")

// walkJSON calls visit for each plain value until that returns false. The path names the members above it, each after a dot.
// It holds one value at a time, and none that is larger than any other reply may be.
func walkJSON(body io.Reader, visit func(path string, value json.Token) bool) error {
	budget := &io.LimitedReader{R: body}
	decoder := json.NewDecoder(budget)
	next := func() (json.Token, error) {
		budget.N = maxReplyBytes
		return decoder.Token()
	}
	var walk func(path string, depth int) error
	walk = func(path string, depth int) error {
		token, err := next()
		opening, nests := token.(json.Delim)
		switch {
		case err != nil:
			return err
		case depth > maxDepth:
			return errors.New("it is nested too deeply")
		case !nests && !visit(path, token):
			return errWalkEnded
		case !nests:
			return nil
		}
		for decoder.More() {
			below := path
			if opening == '{' {
				token, err := next()
				if err != nil {
					return err
				}
				key, _ := token.(string)
				below += "." + key[:min(len(key), maxKeyLength)]
			}
			if err := walk(below, depth+1); err != nil {
				return err
			}
		}
		_, err = next()
		return err
	}
	if err := walk("", 0); !errors.Is(err, errWalkEnded) {
		return err
	}
	return nil
}
