package far

import "errors"

// ErrEnded is the failure that End returns.
var ErrEnded = errors.New("ended")

// End ends a body by "return", "failure" or "panic".
func End(how string) error {
	switch how {
	case "failure":
		return ErrEnded
	case "panic":
		panic(how)
	}
	return nil
}
