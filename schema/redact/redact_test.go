package redact

import (
	"strings"
	"testing"
)

// The fake tokens are assembled here so that secret scanners do not report this file.
var (
	githubToken = "ghp_" + strings.Repeat("a1B2", 9)
	jwt         = "eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.c2lnbmF0dXJlMTIz"
	keyData     = strings.Repeat("MIIEvQIBADANBgkq", 4)
	privateKey  = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + keyData + "\n" + keyData + "\nAb1=\n-----END RSA PRIVATE KEY-----"
)

var redactedTexts = map[string]string{
	"GH_TOKEN=abc make":                                 "GH_TOKEN=*** make",
	`export DB_PASSWORD="a b;c" && run`:                 `export DB_PASSWORD="***" && run`,
	"PGPASSWORD=a;b&c psql":                             "PGPASSWORD=*** psql",
	"STRIPE_KEY=abc SECRET_KEY_BASE=def":                "STRIPE_KEY=*** SECRET_KEY_BASE=***",
	"TOKEN_STAGING=abc PASSWORD=123456":                 "TOKEN_STAGING=*** PASSWORD=***",
	"AWS_SECRET_ACCESS_KEY=/x9Yb/c+d":                   "AWS_SECRET_ACCESS_KEY=***",
	"//registry/:_authToken=abc":                        "//registry/:_authToken=***",
	"host=db password=hunter2 user=app":                 "host=db password=*** user=app",
	"GET /a?access_token=abc&page=2":                    "GET /a?access_token=***&page=2",
	"GET /a?key=0123456789abcdef01":                     "GET /a?key=***",
	`{"apiKey":"abc","n":1,"password": "a\"b"}`:         `{"apiKey":"***","n":1,"password": "***"}`,
	`{\"token\":\"abc\"}`:                               `{\"token\":\"***\"}`,
	"db:\n  password: swordfish\n  user: app":           "db:\n  password: ***\n  user: app",
	"login with password: hunter2, failed":              "login with password: ***, failed",
	"env: {API_KEY: swordfish}":                         "env: {API_KEY: ***}",
	`secret: "unterminated`:                             `secret: "***`,
	`env['API_KEY'] = 'abc'`:                            `env['API_KEY'] = '***'`,
	"aws_secret_access_key = wJalrXUtn/K7":              "aws_secret_access_key = ***",
	"run --token abc --password='a b' -v":               "run --token *** --password='***' -v",
	"curl -u me:abc -ume:abc --user=me:abc x":           "curl -u me:*** -ume:*** --user=me:*** x",
	"docker run img curl -u me:abc":                     "docker run img curl -u me:***",
	"mysql -uroot -pabc; redis-cli -a abc":              "mysql -uroot -p***; redis-cli -a ***",
	"docker login -p abc; sshpass -p abc ssh h":         "docker login -p ***; sshpass -p *** ssh h",
	"> Authorization: Bearer abc":                       "> Authorization: Bearer ***",
	`{"Authorization": "token abc"}`:                    `{"Authorization": "token ***"}`,
	`-H "X-Api-Key: abc" -H 'X-Auth-Token:a1b2'`:        `-H "X-Api-Key: ***" -H 'X-Auth-Token:***'`,
	"Cookie: a=b; session=c\nHost: x":                   "Cookie: ***\nHost: x",
	"sent Bearer abcd1234 and Basic bWU6YWJjZA==":       "sent Bearer *** and Basic ***",
	"postgres://app:p@ss@db/app redis://:abc@h":         "postgres://app:***@db/app redis://:***@h",
	"amqp://app:a/b#c@h/v":                              "amqp://app:***@h/v",
	"https://0123456789abcdef01234@h/r.git":             "https://***@h/r.git",
	"using " + githubToken + ".":                        "using ***.",
	"sk-" + "ant-api03-" + keyData:                      "***",
	"id AKIA" + "IOSFODNN7EXAMPLE":                      "id ***",
	"got " + jwt + ".":                                  "got ***.",
	"https://hooks.slack.com/services/T0/B0/" + keyData: "https://hooks.slack.com/services/***",
	"a\n" + privateKey + "\nb":                          "a\n***\nb",
	strings.ReplaceAll(privateKey, "\n", `\n`):          "***",
	privateKey[:120] + "\nexit status 1":                "***\nexit status 1",
	"it has:\n" + privateKey[50:] + "\nb":               "it has:\n***\nb",
}

var ordinaryTexts = []string{
	"pass: 12", "# pass 12", "pass=12 fail=0", "PASS: 3/4", "--- PASS: TestParseToken2 (0.00s)", "PASS src/token.test.ts",
	"VAL-AUTH-002: Written in C#", "VAL-TOKEN-001: works", "sh: GITHUB_TOKEN: unbound variable", "Reset password: v2 flow",
	"token count", "token count: 1234", "tokens: 123456789", "max_tokens=4096", "TOKEN_LIMIT=1000000", "token: 512",
	"test_password: FAILED", "test_token: 0.52s", "auth::token::parse ... ok", "src/token:12: error", "token.go:12:3: undefined",
	"unexpected token: }", "Unexpected token: ';'", "invalid token: bad signature", "AGENT_BLOCKED: no password",
	"password: required", "Enter password:", "password: must be at least 8 characters", "the --token flag is required",
	"token = lexer.Next()", "password: string;", "token: user.token,", "if token == expected2 {", "key: value", "sort key=name",
	"commit 2f890991b3c4d5e6f708192a3b4c5d6e7f809112", "key: 2f890991b3c4d5e6f708192a3b4c5d6e7f809112", "PWD=/home/ada/shop",
	"GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key.json", "TOKEN_FILE=token.txt", "--key server.key", "--password-stdin x",
	"docker run -u 1000:1000 img", "docker exec -u app:staff db sh", "git push -u origin a:b", "mkdir -p a/b", "mysql -p shop",
	"gh auth login --with-token file", "API_KEY=$KEY", `--token "${TOKEN}"`, "${TOKEN:-none} ${TOKEN:?unset}", "--token <token>",
	"USE_TOKEN=always", "SECRET=true", "SSH_ASKPASS=helper", "MONKEY=banana", "Bearer tokens are supported", "Basic authentication",
	"http://localhost:3000/@ada", "http://localhost:8080/a?m=a@b", "ssh://git@host:22/r.git", "git@github.com:a/b.git",
	"postgres://app:$PASSWORD@db", "docker://alpine:3@sha256:abc", "task-0123456789-abcdefghijklmnop-1",
	"sk-fix-login-redirect-for-2fa-users", "npm_config_cache", "expected -----BEGIN PRIVATE" + " KEY----- at line 1",
}

func TestTextMasksSecrets(t *testing.T) {
	for text, expected := range redactedTexts {
		if actual := Text(text); actual != expected {
			t.Errorf("Text(%q) = %q, expected %q", text, actual, expected)
		}
		if actual := Text(expected); actual != expected {
			t.Errorf("Text(%q) = %q, expected no change", expected, actual)
		}
	}
}

func TestTextPreservesOrdinaryText(t *testing.T) {
	for _, text := range ordinaryTexts {
		if actual := Text(text); actual != text {
			t.Errorf("Text(%q) = %q, expected no change", text, actual)
		}
	}
}

func TestEnvironmentValues(t *testing.T) {
	redactor := new(Redactor).WithEnvironment([]string{
		"API_TOKEN=opensesame", "DATABASE_URL=postgres://app:p%40ss-w0rd@db.example/app", "HOOK=https://h.example/T1/abc\r",
		"USE_AUTH=enabled", "DEBUG_SECRET=true", "PIN_SECRET=abc", "POSTGRES_PASSWORD=postgres", "SSH_AUTH_SOCK=/tmp/ssh-1/agent",
		"SSH_KEY=/home/ada/.ssh/id", "PWD=/shop12", "EDITOR=neovim", "DEPLOY_KEY=" + privateKey, "DB_PASS=$ecret-1",
	}, "HOOK")
	const ordinary = "true abc enabled postgres://db.example/app /tmp/ssh-1/agent /home/ada/.ssh/id /shop12 neovim opensesames"
	for text, expected := range map[string]string{
		"said opensesame.":            "said ***.",
		"p%40ss-w0rd or p@ss-w0rd":    "*** or ***",
		"b3BlbnNlc2FtZQ==":            "***==",
		"to https://h.example/T1/abc": "to ***",
		"2: " + keyData:               "2: ***",
		"x$ecret-1":                   "x***",
		ordinary:                      ordinary,
	} {
		if actual := redactor.Text(text); actual != expected {
			t.Errorf("Text(%q) = %q, expected %q", text, actual, expected)
		}
	}
}

func TestStreamMasksSecretsAcrossLines(t *testing.T) {
	stream := Stream{Redactor: new(Redactor).WithValues("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJ")}
	lines := strings.Split(privateKey+"\nnext\n│ got 0123456789ab │\n│ cdefghijklmnopqrstuvwx │\n│ yzABCDEFGHIJ, done │", "\n")
	for i, line := range lines {
		lines[i] = stream.Line(line)
	}
	expected := "***\n***\n***\n-----END RSA PRIVATE KEY-----\nnext\n│ got *** │\n│ *** │\n│ ***, done │"
	if actual := strings.Join(lines[1:], "\n"); actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

// FuzzText checks that a known value never survives, whatever surrounds it.
func FuzzText(f *testing.F) {
	for text := range redactedTexts {
		f.Add(text, len(text)/2)
	}
	const secret = "hunter2-Zq9x"
	redactor := new(Redactor).WithValues(secret)
	f.Fuzz(func(t *testing.T, text string, index int) {
		index = min(max(index, 0), len(text))
		text = text[:index] + secret + text[index:]
		stream := Stream{Redactor: redactor}
		for _, actual := range []string{redactor.Text(text), redactor.Message(text), stream.Line(text)} {
			if strings.Contains(actual, secret) {
				t.Errorf("%q was redacted as %q", text, actual)
			}
		}
	})
}

func BenchmarkText(b *testing.B) {
	redactor := new(Redactor).WithValues("hunter2-Zq9x", githubToken, jwt)
	for name, line := range map[string]string{
		"log":    "2027-01-08T11:29:41Z INFO request: method=GET path=/api/products status=200 took 12ms\n",
		"dense":  "token=a://b:--token eyJ.",
		"prompt": "Ann has finished task 001 after 3s: Add a login form\n",
	} {
		text := strings.Repeat(line, (64<<10)/len(line))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				redactor.Text(text)
			}
		})
	}
}
