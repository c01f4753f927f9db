package ticket_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ticket"
)

var (
	key, otherKey = ed25519.NewKeyFromSeed(make([]byte, 32)), ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, 32))
	public        = key.Public().(ed25519.PublicKey)
	noon          = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	ada           = ticket.Ticket{Player: "ada", Server: "game.example:443", Life: time.Minute, Data: "red", Character: []byte{0, 255}, Version: 7}
)

func signed(t testing.TB, key ed25519.PrivateKey, said ticket.Ticket, now time.Time) string {
	token, err := ticket.Sign(key, said, now)
	require.NoError(t, err)
	return token
}

func TestATicketIsGoodOnce(t *testing.T) {
	checker := ticket.NewChecker("https://Game.Example/#pin=00", noon, otherKey.Public().(ed25519.PublicKey), public)
	token := signed(t, key, ada, noon)
	got, err := checker.Use(token, noon.Add(time.Second))
	require.NoError(t, err)
	assert.Equal(t, ada, got)
	for after := time.Second; after < 10*time.Minute; after += time.Second {
		now := noon.Add(after)
		_, err = checker.Use(signed(t, key, ada, now), now)
		require.NoError(t, err)
		_, err = checker.Use(token, now)
		require.Error(t, err)
	}
}

func TestARefusalSaysWhy(t *testing.T) {
	now := noon.Add(10 * time.Minute)
	raw := func(method jwt.SigningMethod, key any, change jwt.MapClaims) string {
		claims := jwt.MapClaims{"sub": "ada", "aud": ada.Server, "jti": "1", "iat": now.Unix(), "exp": now.Unix() + 60}
		for name, value := range change {
			claims[name] = value
		}
		token, err := jwt.NewWithClaims(method, claims).SignedString(key)
		require.NoError(t, err)
		return token
	}
	good := signed(t, key, ada, now)
	head, _, _ := strings.Cut(good, ".")
	forged := strings.Split(raw(jwt.SigningMethodEdDSA, key, nil), ".")[1]
	for token, want := range map[string]error{
		"":                            ticket.ErrNoTicket,
		"ada":                         ticket.ErrNoTicket,
		strings.Repeat("a.", 9000):    ticket.ErrNoTicket,
		signed(t, otherKey, ada, now): ticket.ErrSignature,
		signed(t, key, ada, noon):     ticket.ErrExpired,
		head + "." + forged + good[strings.LastIndex(good, "."):]:                           ticket.ErrSignature,
		raw(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil):                   ticket.ErrSignature,
		raw(jwt.SigningMethodHS256, []byte(public), nil):                                    ticket.ErrSignature,
		signed(t, key, ada, now.Add(time.Minute)):                                           ticket.ErrInvalid,
		signed(t, key, ticket.Ticket{Player: "ada", Server: "game.example:444"}, now):       ticket.ErrOtherServer,
		raw(jwt.SigningMethodEdDSA, key, jwt.MapClaims{"exp": now.Unix() + 3600}):           ticket.ErrInvalid,
		raw(jwt.SigningMethodEdDSA, key, jwt.MapClaims{"exp": nil}):                         ticket.ErrInvalid,
		raw(jwt.SigningMethodEdDSA, key, jwt.MapClaims{"jti": ""}):                          ticket.ErrInvalid,
		raw(jwt.SigningMethodEdDSA, key, jwt.MapClaims{"aud": []string{ada.Server, "b:1"}}): ticket.ErrInvalid,
		raw(jwt.SigningMethodEdDSA, key, nil):                                               nil,
	} {
		_, err := ticket.NewChecker(ada.Server, noon, public).Use(token, now)
		assert.ErrorIs(t, err, want, "%.200s", token)
	}
	_, err := ticket.NewChecker(ada.Server, now.Add(6*time.Second), public).Use(good, now.Add(6*time.Second))
	assert.ErrorContains(t, err, "before this server started", "a restart forgets which were used")
}

// foreign signs as another library would, with none of this package's code.
func foreign(header, claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	usual := fmt.Sprintf(`"sub":"ada","aud":%q,"jti":"1","iat":%d,"exp":%d`, ada.Server, noon.Unix(), noon.Unix()+60)
	text := encode([]byte(header)) + "." + encode([]byte("{"+usual+claims+"}")) // of two equal names, the last counts
	return text + "." + encode(ed25519.Sign(key, []byte(text)))
}

func TestAnotherSignersMistakeIsNamed(t *testing.T) {
	const header = `{"alg":"EdDSA"}`
	for token, want := range map[string]string{
		foreign(`{"alg":"Ed25519","typ":"JWT"}`, ""):                "",
		foreign(header, `,"SUB":5,"iss":7,"exp":1893499260.5`):      "",
		foreign(header, `,"sub":42`):                                "its sub must be a string",
		foreign(header, `,"jti":42`):                                "its jti must be a string",
		foreign(header, `,"aud":42`):                                "its aud must be",
		foreign(header, `,"aud":[]`):                                "it needs aud",
		foreign(header, `,"aud":"b:1"`):                             `its aud is "b:1"`,
		foreign(header, `,"exp":"tomorrow"`):                        "its exp must be",
		foreign(header, `,"iat":null`):                              "it needs iat",
		foreign(header, `,"iat":1893499200000,"exp":1893499260000`): "its iat is 1893499200000",
		foreign(header, `,"nbf":1893499230`):                        "its nbf is",
		foreign(header, `,"data":{"team":1}`):                       "its data must be a string",
		foreign(header, `,"character":"-_"`):                        "its character must be",
		foreign(header, `,"handover":"yes"`):                        "its handover must be",
		foreign(header, `,`):                                        "its claims are not a JSON object",
		foreign(`{"alg":"EdDSA","crit":["exp"],"exp":1}`, ""):       "its header has crit",
		foreign(`{"alg":"EdDSA","crit":[]}`, ""):                    "its header has crit",
		foreign(`{"alg":"RS256"}`, ""):                              `its alg is "RS256"`,
		foreign(header, "") + "==":                                  "no padding",
	} {
		got, err := ticket.NewChecker(ada.Server, noon, public).Use(token, noon)
		if want == "" {
			assert.NoError(t, err)
			assert.Equal(t, "ada", got.Player)
		} else {
			assert.ErrorContains(t, err, want)
			assert.NotErrorIs(t, err, ticket.ErrNoTicket, "a server with guests would admit it as a guest")
		}
	}
}

func TestAFreshServerAllowsForASignersClock(t *testing.T) {
	for _, skew := range []time.Duration{-5 * time.Second, -2 * time.Second, 2 * time.Second, 5 * time.Second} {
		now := noon.Add(700 * time.Millisecond)
		_, err := ticket.NewChecker(ada.Server, now, public).Use(signed(t, key, ada, now.Add(skew)), now)
		assert.NoError(t, err, skew)
	}
}

func TestSigningRefusesWhatNoServerWouldTake(t *testing.T) {
	for want, said := range map[string]ticket.Ticket{
		"needs a Player": {Server: "a:1"},
		"its Life is 1h": {Player: "a", Server: "a:1", Life: time.Hour},
		"holds 4096":     {Player: "a", Server: "a:1", Character: make([]byte, 2400)},
	} {
		_, err := ticket.Sign(key, said, noon)
		assert.ErrorContains(t, err, want)
	}
	signed(t, key, ticket.Ticket{Player: "ada", Server: ada.Server, Character: make([]byte, 2000)}, noon)
}

func TestEitherHalfOfAKeyIsRead(t *testing.T) {
	privateDER, _ := x509.MarshalPKCS8PrivateKey(key)
	publicDER, _ := x509.MarshalPKIXPublicKey(public)
	file := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: privateDER})
	gotPublic, gotPrivate, err := ticket.ParseKey([]byte("\ufeff" + strings.ReplaceAll(string(file), "\n", "\r\n")))
	require.NoError(t, err)
	assert.True(t, public.Equal(gotPublic) && key.Equal(gotPrivate))
	gotPublic, gotPrivate, err = ticket.ParseKey(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: publicDER}))
	require.NoError(t, err)
	assert.True(t, public.Equal(gotPublic) && gotPrivate == nil)
	_, _, err = ticket.ParseKey([]byte("secret"))
	assert.ErrorContains(t, err, "openssl genpkey")
}

func FuzzUse(f *testing.F) {
	f.Add(signed(f, key, ada, noon))
	f.Fuzz(func(t *testing.T, token string) {
		if got, err := ticket.NewChecker(ada.Server, noon, public).Use(token, noon); err == nil {
			assert.Equal(t, ada, got)
		}
	})
}

func Example() {
	public, private, _ := ed25519.GenerateKey(nil)
	checker := ticket.NewChecker("game.example:4433", time.Now(), public) // on the server

	token, _ := ticket.Sign(private, ticket.Ticket{Player: "ada", Server: "https://game.example:4433/"}, time.Now()) // by the matchmaker
	said, _ := checker.Use(token, time.Now())
	_, again := checker.Use(token, time.Now())
	fmt.Println(said.Player, "joins, and then", again)
	// Output: ada joins, and then the ticket has been used
}
