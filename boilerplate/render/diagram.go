package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/lifecycle"
)

// writeDiagram replaces what lies between two markers of a page that is otherwise written by hand.
func writeDiagram(path string) error {
	const opening, closing = "<!-- phases -->", "<!-- /phases -->"
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		return fmt.Errorf("%s needs %s and then %s", path, opening, closing)
	}
	diagram := "\n```mermaid\n" + strings.TrimSpace(lifecycle.Diagram()) + "\n```\n"
	return os.WriteFile(path, []byte(before+opening+diagram+closing+after), 0o644)
}
