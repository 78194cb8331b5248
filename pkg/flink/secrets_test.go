package flink

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestShortenHidesSecrets(t *testing.T) {
	for text, want := range map[string]string{
		"No suitable driver found for jdbc:postgresql://db/shop?user=app&password=hunter2&ssl=true": "No suitable driver found for jdbc:postgresql://db/shop?user=app&password=******&ssl=true",
		"jdbc:sqlserver://db;user=app;Password={hun;ter2};encrypt=true":                             "jdbc:sqlserver://db;user=app;Password=******;encrypt=true",
		"jdbc:oracle:thin:app/hunter2@db:1521":                                                      "jdbc:oracle:thin:app/******@db:1521",
		"Cannot reach mongodb://app:hun@ter2@db:27017/shop":                                         "Cannot reach mongodb://app:******@db:27017/shop",
		"s3://AKIA:hun/ter2@bucket/key":                                                             "s3://AKIA:******@bucket/key",
		"fs.azure.account.key.shop.blob.core.windows.net=hunter2":                                   "fs.azure.account.key.shop.blob.core.windows.net=******",
		"api-key: hunter2":                                                        "api-key: ******",
		"CREATE USER app PASSWORD 'hunter 2' failed":                              "CREATE USER app PASSWORD ****** failed",
		"redis://:hunter2@cache":                                                  "redis://:******@cache",
		`PlainLoginModule required username="app" password="hunter 2";`:           `PlainLoginModule required username="app" password=******;`,
		"Table options are: 'connector'='jdbc' 'password' = 'hunter 2' 'url'='x'": "Table options are: 'connector'='jdbc' 'password' = ****** 'url'='x'",
		`Bad settings {"apiKey": "hunter2", "host": "db"}`:                        `Bad settings {"apiKey": ******, "host": "db"}`,
		"s3.secret-key: hunter2 is wrong":                                         "s3.secret-key: ****** is wrong",
		"Unknown option in [--db-password, hunter2, --port, 1]":                   "Unknown option in [--db-password, ****** --port, 1]",
		"403 for https://b.example/x?X-Amz-Signature=abc&sig=def":                 "403 for https://b.example/x?X-Amz-Signature=******&sig=******",
		"Authorization: Bearer abc.def was refused":                               "Authorization: Bearer ****** was refused",
	} {
		assert.Equal(t, want, Shorten(text))
		assert.Equal(t, want, Shorten(want), "a second time")
	}
	atTheCut := strings.Repeat("x", maxTextLength-20) + " mysql://app:hunter2hunter2@db"
	assert.NotContains(t, Shorten(atTheCut), "hunt")
}

func TestShortenKeepsWhatOnlyMentionsASecret(t *testing.T) {
	for _, text := range []string{
		`FATAL: password authentication failed for user "app"`,
		`secret "db" not found`,
		"couldn't find key password in Secret shop/db",
		"Unexpected token: SELECT",
		"http://db:5432/path@version",
		"Unable to load credentials: no provider has any",
	} {
		assert.Equal(t, text, Shorten(text))
	}
}
