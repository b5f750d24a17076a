package tools

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFileThatIsNotUTF8IsNotCorrupted(t *testing.T) {
	const wide, latin = "\xff\xfea\x00\n\x00", "caf\xe9 = 1\n"
	const notebook = `{"cells":[{"cell_type":"code","source":["x = 1"]}]}`
	b := newBench(t, "wide.txt", wide, "latin.txt", latin, "n.ipynb", notebook)
	for file, content := range map[string]string{"wide.txt": wide, "latin.txt": latin, "n.ipynb": notebook} {
		assert.NotContains(t, b.call("Read", "file_path", file), "Error")
		assert.Contains(t, b.call("Write", "file_path", file, "content", "caf\uFFFD = 2\n"), "Error", file)
		assert.Equal(t, content, b.Read(file))
	}
	assert.Contains(t, b.call("Edit", "file_path", "wide.txt", "old_string", "a", "new_string", "bc"), "not UTF-8")
	assert.Contains(t, b.call("Edit", "file_path", "latin.txt", "old_string", "1", "new_string", "é"), "not UTF-8")
	assert.Contains(t, b.call("Edit", "file_path", "n.ipynb", "old_string", "1", "new_string", `"one"`), "JSON")

	b.call("Edit", "file_path", "latin.txt", "old_string", "1", "new_string", "2")
	assert.Equal(t, "caf\xe9 = 2\n", b.Read("latin.txt"))
	b.call("Edit", "file_path", "n.ipynb", "old_string", "1", "new_string", `\"one\"`)
	assert.Contains(t, b.call("Read", "file_path", "n.ipynb"), `x = "one"`)
}
