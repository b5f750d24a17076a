package typed

import (
	"fmt"
	"strings"

	"prism/internal/fault"
)

// MaxWords is the most bytes of a request or of feedback.
const MaxWords = 256 << 10

// Words reads what a person wrote, such as a request, which is what messages call it.
func Words(what string, data []byte) (string, error) {
	if len(data) > MaxWords {
		return "", fault.Misuse(fmt.Sprintf("the %s is longer than %d KiB", what, MaxWords>>10),
			"save the details in a file, and name it in the "+what)
	}
	text, err := Text(data)
	if err != nil {
		return "", fault.Misuse("the "+what+" cannot be read: "+err.Error(), "send it again as UTF-8")
	}
	if text = strings.TrimSpace(text); text == "" {
		return "", fault.Misuse("the "+what+" is blank", "say what you want, in plain words")
	}
	return text, nil
}
