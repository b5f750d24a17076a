package secret

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOutputHidesTheEnvironmentsSecrets(t *testing.T) {
	known := InEnvironment([]string{
		"CI_TOKEN=a b/c-4711", "PGPASSWORD=swordfish", "DATABASE_URL=postgres://app:marlin99@db/shop", "DB_PASSWORD=postgres",
		"TOKENIZERS_PARALLELISM=parallel", "TOKEN_FILE=token.txt", "GIT_CONFIG_KEY_0=user.name", "PWD=/somewhere",
	})
	assert.Equal(t, strings.Repeat(Redacted+" ", 5),
		known.MaskOutput("a b/c-4711 a+b%2Fc-4711 swordfish c3dvcmRmaXNo marlin99 "))
	const plain = "postgres parallel token.txt user.name /somewhere\nunexpected token: EOF\n--- PASS: TestA\n" +
		"assert {'token': 'abc'} == {}\n    token = lexer.next()\n"
	assert.Equal(t, plain, known.MaskOutput(plain))
	assert.Equal(t, "API_TOKEN=[REDACTED]\npassword: [REDACTED]", known.MaskOutput("API_TOKEN=letmein\npassword: letmein"))
}

func TestWriterMasksWhatArrivesInPieces(t *testing.T) {
	var log strings.Builder
	w := Known{"swordfish"}.Writer(&log)
	output := "ok\n\x1b[1msword\x1b[0mfish\n" + privateKey(t) + "- name: DB_PASSWORD\n  value: hunter2\nend"
	for _, b := range []byte(output) {
		_, err := w.Write([]byte{b})
		require.NoError(t, err)
	}
	assert.True(t, strings.HasPrefix(log.String(), "ok\n"), "a log can be followed as it grows")
	require.NoError(t, w.Close())
	assert.Equal(t, "ok\n[REDACTED]\n"+Mask(privateKey(t))+"- name: DB_PASSWORD\n  value: [REDACTED]\nend", log.String())
}
