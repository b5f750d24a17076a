package secret

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func privateKey(t *testing.T) string {
	der, err := x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed([]byte(random[:32])))
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: append(der, random+random...)}))
}

func TestFileName(t *testing.T) {
	for _, file := range strings.Fields(`.env api/.ENV.local prod.env id_rsa id_ed25519_work tls/server.pem ca.key a.p12
		.aws/credentials credentials.json .netrc .pgpass terraform.tfstate C:\app\.env`) {
		assert.True(t, FileName(file), file)
	}
	for _, file := range strings.Fields(`.env.example .env.local.sample .env.dist example.env env.go .env.d.ts id_rsa.pub
		ca.pem fullchain.pem public.key credentials.py secrets.go .npmrc .envrc keys.json .env/lib/site.py`) {
		assert.False(t, FileName(file), file)
	}
	assert.True(t, MayHold(".npmrc"))
}

func TestHoldsAndMaskKnowRealCredentials(t *testing.T) {
	key := privateKey(t)
	for _, text := range []string{
		`TOKEN = "ghp_` + random + `"`, `key: sk-ant-api03-` + random, `"sk_live_` + random + `"`,
		`AKIA` + `ZX7QW3LMN5PRT2VB`,
		`url = "postgres://app:` + random[:16] + `@db.acme.io/shop"`, `aws_secret_access_key = ` + random + `a/b+`,
		key, strings.ReplaceAll(key, "\n", "\r\n"), strconv.Quote(key), strings.ReplaceAll(key, "\n", "\n+    "),
		strings.ReplaceAll(key, "\n", `\n" +`+"\n\t\""), key[:100],
	} {
		text = "before\n" + text + "\nafter()\n"
		masked := Mask(text)
		assert.True(t, Holds("app.py", []byte(text)), text)
		assert.False(t, Holds("app.py", []byte(masked)), masked)
		assert.NotContains(t, masked, random[:8])
		assert.Equal(t, strings.Count(text, "\n"), strings.Count(masked, "\n"))
		assert.True(t, strings.HasPrefix(masked, "before\n") && strings.HasSuffix(masked, "\nafter()\n"), masked)
	}
	lines := strings.Split(key, "\n")
	assert.Equal(t, lines[0]+strings.Repeat("\n+"+Redacted, 3)+"\n+"+lines[4], Mask(strings.Join(lines[:5], "\n+")))
}

func TestHoldsAndMaskLeaveCodeAlone(t *testing.T) {
	for _, text := range []string{
		`password = request.form["password"]`, `login("ann", password="hunter2")`, `AKIA` + `IOSFODNN7EXAMPLE`,
		`ghp_` + strings.Repeat("x", 36), `sk-ant-` + `your-key-goes-here-0123456789abcdefgh`, `sk_test_` + random,
		`postgres://app:` + random + `@localhost/shop`, `postgres://app:correcthorse@db.acme.io`, `sha512-` + random,
		`if text.startswith("-----BEGIN PRIVATE` + ` KEY-----"):` + "\n    return load_the_key_from_somewhere(text)",
		"-----BEGIN PRIVATE" + " KEY-----\n...\n-----END PRIVATE KEY-----", `sourcegraph ` + strings.Repeat("3f2a9c41e0", 4),
	} {
		assert.False(t, Holds("app.py", []byte(text)), text)
		assert.Equal(t, text, Mask(text))
	}
}

func TestHoldsReadsSettingsThatOftenHaveAToken(t *testing.T) {
	assert.True(t, Holds(".npmrc", []byte("//registry.acme.io/:_authToken=hunter2\n")))
	assert.False(t, Holds(".npmrc", []byte("engine-strict=true\n//registry.acme.io/:_authToken=${NPM_TOKEN}\n")))
}

func TestMaskDiffHidesTheValuesOfSecretFiles(t *testing.T) {
	const diff = "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n" +
		"@@ -2,3 +2,4 @@%\n # The shop\n-DB=~\n+export DB=~\r\n" +
		"+EMPTY=\n+~\n\\ No newline at end of file\ndiff --git a/a.sh b/a.sh\n--- a/a.sh\n+++ b/a.sh\n@@ -1 +1 @@\n+DB=shop\n"
	assert.Equal(t, strings.NewReplacer("~", Redacted, "%", "").Replace(diff),
		MaskDiff(strings.NewReplacer("~", "two words", "%", " KEY=plain").Replace(diff)))
}
