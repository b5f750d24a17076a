// Package clipboard takes the place of github.com/atotto/clipboard, which the text area imports and Prism has no use
// for: the terminal does the pasting. That package searches PATH whenever the binary starts, and so in every hook.
// docs/performance.md gives the cost.
package clipboard

import "errors"

// ReadAll fails.
func ReadAll() (string, error) { return "", errors.ErrUnsupported }

// WriteAll fails.
func WriteAll(string) error { return errors.ErrUnsupported }
