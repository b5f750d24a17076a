package secret

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The keys are put together here so that no scanner takes this file for a leak.
const random = "Zx81Qw7LmN0pRt5VbY3cKd9HfJ2sGa6UeWo4"

func TestScrubRemovesEverySecretForm(t *testing.T) {
	for text, want := range map[string]string{
		`{"password": "x"}`:                           `{"password": "[REDACTED]"}`,
		`{"cmd":"echo {\"api_key\": \"two words\"}"}`: `{"cmd":"echo {\"api_key\": \"[REDACTED]\"}"}`,
		`password = "correct horse \" battery" next`:  `password = "[REDACTED]" next`,
		`secret: 'two words' next`:                    `secret: '[REDACTED]' next`,
		`use sk-ant-api03-` + random + ` now`:         `use [REDACTED] now`,
		`sk-proj-` + random:                           `[REDACTED]`,
		`sk-or-v1-` + random:                          `[REDACTED]`,
		`sk-` + random:                                `[REDACTED]`,
		`AWS_SECRET_ACCESS_KEY=ab/cd+ef make`:         `AWS_SECRET_ACCESS_KEY=[REDACTED] make`,
		`mysql --password x db`:                       `mysql --password [REDACTED] db`,
		`login --api-token "a b" -v`:                  `login --api-token "[REDACTED]" -v`,
		`login --password=x`:                          `login --password=[REDACTED]`,
		`-H "Authorization: Bearer abc"`:              `-H "Authorization: Bearer [REDACTED]"`,
		`https://dev:p@ss@example.com/a`:              `https://[REDACTED]@example.com/a`,
		`https://` + random + `@example.com/a`:        `https://[REDACTED]@example.com/a`,
		`ghp_` + random + ` xoxb-` + random:           `[REDACTED] [REDACTED]`,
		`AKIA` + `IOSFODNN7EXAMPLE`:                   `[REDACTED]`,
		`eyJhbGciOi.eyJzdWIiOi.c2ln`:                  `[REDACTED]`,
		"a\n-----BEGIN RSA PRIVATE" + " KEY-----\nMIIE\nabcd\n-----END RSA PRIVATE KEY-----\nb": "a\n[REDACTED]\nb",

		"-----BEGIN PRIVATE" + " KEY-----\nMIIE cut short": "[REDACTED]",
		// These two only the gitleaks rules know.
		`publish with npm_` + random + ` now`: `publish with [REDACTED] now`,
		`glpat-` + random[:20]:                `[REDACTED]`,
	} {
		assert.Equal(t, want, Scrub(text))
		assert.Equal(t, want, Scrub(want), "scrubbing twice")
	}
}

func TestScrubKnowsWherePasswordsAreTyped(t *testing.T) {
	for _, text := range []string{
		`DB_PASS=@ make`, `export STRIPE_KEY=@`, `PASSWORD_PROD=@ API_KEY_2=@`, `Server=x;Uid=sa;Pwd=@`,
		`<password>@</password>`,
		`mysql -u root -p@ db`, `sshpass -p @ ssh -p 22 x`, `docker login -u a -p @`,
		`aws configure set aws_secret_access_key @`,
		`-H 'Authorization: token @'`, `ALTER USER a WITH PASSWORD '@'`, `my password is @`,
		`const password: string = "@"`, `os.environ["API_TOKEN"] = "@"`, `password = b"@"`,
	} {
		want := strings.ReplaceAll(text, "@", Redacted)
		assert.Equal(t, want, Scrub(strings.ReplaceAll(text, "@", "hunter2")))
		assert.Equal(t, want, Scrub(want), "scrubbing twice")
	}
	for _, text := range []string{`-H 'Cookie: a=b; session=hunter2'`, `{"password": "$2b$hunter2"}`,
		`PASSWORD='$hunter2'`} {
		assert.NotContains(t, Scrub(text), "hunter2")
	}
}

func TestScrubLeavesTheRestAlone(t *testing.T) {
	for _, text := range []string{
		`ls -a`, `git add .`, `max(args)`, `max_tokens: 100`, `if token == nil {`, `TOKEN=$GITHUB_TOKEN`, `--password "$PW"`,
		`docker login --password-stdin`, `gh auth login --with-token --hostname x`, `ssh://git@example.com/a.git`,
		`task-runner-configuration-loader`,
		`mysql -u root -p db`, `mysql --port 3306`, `docker run -p 80:80 login`, `The password is kept in the vault`,
		`The token is 32 bytes`,
		`token: '${{ secrets.A }}'`, `token="$1"`, `PRIMARY_KEY = "id"`, `sort_key=name`, `bypass=true`,
		`Send the bearer token in a header.`, `Пароли не пишем в логи`, `git show ` + strings.Repeat("3f2a9c41e0", 4),
	} {
		assert.Equal(t, text, Scrub(text))
	}
}

func TestScrubTakesExtraExpressions(t *testing.T) {
	assert.Equal(t, "see [REDACTED]", Scrub("see ACME-1234", regexp.MustCompile(`ACME-\d+`)))
}

func TestEveryRuleCompiles(t *testing.T) {
	assert.Greater(t, len(allRules()), 200)
	for _, rule := range allRules() {
		assert.NotContains(t, rule.keywords, "")
		assert.False(t, rule.expression().MatchString(""))
	}
}

func TestScrubKnowsManifestsAndLoginFiles(t *testing.T) {
	for _, text := range []string{
		"env:\n  - name: DB_PASSWORD\n    value: ~\n  - name: HOST\n    value: db\n",
		"- value: \"~\"\n  name: API_TOKEN\n- value: db\n  name: HOST", "- {name: STRIPE_KEY, value: ~}",
		"- name: DB_PASSWORD # rotated\n  value: '~'", "+  - name: DB_PASSWORD\n+    value: ~",
		"- name: DB_PASSWORD\n  value: |\n    ~\n- name: A", "db:\n  password: >-\n    ~\n    ~\n  host: db",
		"password:\n  ~\nhost: db",
		"secret:\n  password: |\n    ~\n  token: |\n    ~\n",
		`[{"name": "DB_PASSWORD", "value": "~"}]`, `ParameterKey=DBPassword,ParameterValue=~`,
		"kind: Secret\ndata:\n  dsn: ~\n  tls.crt: |\n    ~\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  host: db\n",
		`{"kind": "Secret", "data": {"dsn": "~"}}`, "environment:\n  - POSTGRES_PASSWORD=~", "PASSWORD: ${DB_PASSWORD:-~}",
		"variable \"db_password\" {\n  type = string\n  default = \"~\"\n}", "ENV DB_PASSWORD ~",
		"machine api.acme.io login ann password ~", "machine db\n  login ann\n  password ~\n", "default login ann password ~",
		"machine acme.io password ~ login ann", "db.acme.io:5432:shop:ann:~", "echo '*:*:*:ann:~' > .pgpass",
		"//npm.acme.io/:_authToken=~", "_auth=~", "requirepass ~", "[db]\npass = ~\nuser = ann",
		`auth: {user: "a", pass: "~"}`,
		`<add key="DbPassword" value="~"/>`, `<entry key="db.password">~</entry>`, "<password>\n  ~\n</password>",
		"<name>db.password</name>\n<value>~</value>", `<Password type="plain"><![CDATA[~]]></Password>`, `password = """~"""`,
		`define('DB_PASSWORD', '~');`, `ds.setPassword("~")`, `storePassword "~"`, "ann:~@tcp(db:3306)/shop",
		"jdbc:oracle:thin:ann/~@db", "AccountName=a;AccountKey=~", "redis-cli -h db -a ~ ping", "mongosh -u ann -p ~",
		"sqlcmd -U sa -P ~", "keytool -storepass ~", "openssl rsa -passin pass:~", "htpasswd -bc users ann ~",
		"echo ~ | docker login --password-stdin", "prism config openai_key ~",
		"**Password:** ~", "- **API key**: `~`", "`DB_PASSWORD`: ~", "| password | ~ |", "Passwort: ~", "Пароль: ~", "密码：~",
		`get(url, auth=("ann", "~"))`, `HTTPBasicAuth('ann', '~')`, `r.SetBasicAuth("ann", "~")`,
	} {
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			want := strings.ReplaceAll(text, "~", Redacted)
			assert.Equal(t, want, Scrub(strings.ReplaceAll(text, "~", "Hunter2Secret")))
			assert.Equal(t, want, Scrub(want), "scrubbing twice")
		}
	}
	for _, text := range []string{
		"- name: DB_PASSWORD\n  value: correct horse Zx81", "passphrase: correct horse Zx81",
		`{"auth": "` + random + `"}`, "client-key-data: " + random, "openai_key: " + random,
	} {
		assert.NotContains(t, Scrub(text), "Zx81")
	}
}

func TestScrubLeavesProseAndCodeAboutSecrets(t *testing.T) {
	for _, text := range []string{
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db, key: password}\n- name: HOST\n  value: db",
		"- name: HOST\n  value: db\n- name: DB_PASSWORD\n  value: $(FROM_VAULT)", "secret:\n  secretName: db",
		`password = request.form["password"]`, `token := lexer.Next()`, `def login(password: str):`, `self.token = None`,
		`apiKey: process.env.API_KEY,`, "if not token:\n    return", "The machine needs password rotation",
		"Check the login and password fields", "--- PASS: TestLogin", "2001:4860:abcd:ef01:2345::1", "main.go:1234:5: bad",
		"docker run mongo -p 27017:27017", "partition_key: customer_account_identifier", "Run the tests twice; pass -v",
		"**Password:** kept in the vault", "| token | string |", "| `password` | sha256 |", "cat token | base64 -d",
		"Passwort: siehe Tresor", `auth=(user, password)`,
	} {
		assert.Equal(t, text, Scrub(text))
	}
}
