package telegram

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"approvalbot/internal/approval"
	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/chat"
	"approvalbot/internal/config"
	"approvalbot/internal/render"
	"approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

// A memoryListener is a network without sockets, on which a fake clock can run.
type memoryListener struct {
	arrivals chan net.Conn
	life     context.Context
	end      context.CancelFunc
}

func newMemoryListener() *memoryListener {
	life, end := context.WithCancel(context.Background())
	return &memoryListener{arrivals: make(chan net.Conn), life: life, end: end}
}

func (l *memoryListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 443} }

func (l *memoryListener) Close() error {
	l.end()
	return nil
}

func (l *memoryListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.arrivals:
		return conn, nil
	case <-l.life.Done():
		return nil, net.ErrClosed
	}
}

// dial joins two pipes, so that both ends can write at once, as on a socket.
func (l *memoryListener) dial(context.Context, string, string) (net.Conn, error) {
	client, near := net.Pipe()
	far, server := net.Pipe()
	select {
	case l.arrivals <- server:
		splice(near, far)
		return client, nil
	case <-l.life.Done():
		return nil, net.ErrClosed
	}
}

func splice(a, b net.Conn) {
	carry := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
		_ = from.Close()
	}
	go carry(a, b)
	go carry(b, a)
}

// A link is a client and a stand-in, joined in memory.
type link struct {
	*Client
	server  *fakeapi.Server
	network *memoryListener
	log     kit.Buffer
}

// remoteName is only ever dialled in memory.
const remoteName = "bot-api.invalid"

func newLink(t *testing.T, protocol fakeapi.Protocol, o config.Settings) *link {
	l := &link{network: newMemoryListener()}
	l.server = kit.Must(fakeapi.StartOn(l.network, protocol, remoteName))
	l.server.AddChat(kit.Operator.ID)
	if o.APIURL == "" {
		o.APIURL = l.server.URL()
	}
	o.Token = l.server.Token
	o.Rate = 1000
	l.Client = kit.Must(New(o, zerolog.New(&l.log)))
	l.transport.DialContext = l.network.dial
	if protocol != fakeapi.Plain {
		l.transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		l.transport.TLSClientConfig.RootCAs.AddCert(l.server.Certificate())
	}
	t.Cleanup(func() {
		l.Close()
		l.server.Close()
		time.Sleep(time.Minute) // closing connections linger
	})
	return l
}

func (l *link) listen(t *testing.T, operators func() []int64) {
	broker := &approval.Broker{Options: approval.Options{Operators: operators}}
	var polling sync.WaitGroup
	polling.Go(func() { l.Listen(t.Context(), &Inbox{Chat: chat.Chat{Broker: broker}}) })
	t.Cleanup(polling.Wait)
	synctest.Wait()
}

func onlyOperator() []int64 { return []int64{kit.Operator.ID} }

// tap returns how long the bot takes to answer a tap.
func (l *link) tap(t *testing.T) time.Duration {
	t.Helper()
	began := time.Now()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	if _, err := l.server.AwaitAnswer(ctx, l.server.Tap(kit.Stranger, fakeapi.Message{Chat: kit.Operator.ID}, "x")); err != nil {
		t.Fatal("a tap was never answered")
	}
	return time.Since(began)
}

func (l *link) say(t *testing.T, chat int64) (cards.Place, error) {
	return l.Send(t.Context(), cards.Place{Chat: chat}, cards.Message{Text: render.Say("hello")})
}

func (l *link) problems() string {
	_, problems := l.Health()
	return fmt.Sprint(problems)
}

func TestATapIsHeardWithin20sOfSilence(t *testing.T) {
	for name, protocol := range map[string]fakeapi.Protocol{"plain": fakeapi.Plain, "HTTP1": fakeapi.HTTP1, "HTTP2": fakeapi.HTTP2} {
		for _, intoPoll := range []time.Duration{0, 4 * time.Second, pollTime - time.Millisecond, 25 * time.Second} {
			t.Run(fmt.Sprint(name, " ", intoPoll), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					l := newLink(t, protocol, config.Settings{})
					l.listen(t, onlyOperator)
					for range 2 {
						time.Sleep(intoPoll)
						var burst sync.WaitGroup // leaves idle connections, which go silent too
						for range 5 {
							burst.Go(func() { _, _ = l.Identify(t.Context()) })
						}
						burst.Wait()
						synctest.Wait()
						l.server.Silence()
						took := l.tap(t)
						t.Log(took)
						if took == 0 || took > 20*time.Second {
							t.Errorf("the tap took %v, want more than none and at most 20s", took)
						}
						synctest.Wait()
						kit.Equal(t, "problems", l.problems(), "[]")
					}
				})
			})
		}
	}
}

func TestASlowCallOutlivesPingsAndPolls(t *testing.T) {
	for protocol, version := range map[fakeapi.Protocol]int{fakeapi.HTTP1: 1, fakeapi.HTTP2: 2} {
		synctest.Test(t, func(t *testing.T) {
			l := newLink(t, protocol, config.Settings{})
			l.server.OnSend(func(fakeapi.Message) { time.Sleep(5 * time.Minute) })
			address := fmt.Sprintf("%s/bot%s/sendMessage?text=hello&chat_id=%d", l.server.URL(), l.server.Token(), kit.Operator.ID)
			request := kit.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, address, nil))
			response := kit.Must(newCaller(l.transport, &l.health).Do(request))
			kit.Check(response.Body.Close())
			kit.Equal(t, "status", response.StatusCode, http.StatusOK)
			kit.Equal(t, "version", response.ProtoMajor, version)
		})
	}
}

func TestAnotherServersReplyIsNoGoodPoll(t *testing.T) {
	for _, body := range []string{
		"<html>Sign in</html>", " ", "{}", "[]", "null", `{"ok":true}`, `{"ok":true,"result":null}`,
		`{"ok":true,"result":{}}`, `{"ok":true,"result":[{"a":1}]}`, `{"ok":false,"result":[]}`,
	} {
		synctest.Test(t, func(t *testing.T) {
			l := newLink(t, fakeapi.Plain, config.Settings{})
			l.server.Intercept(body)
			_, err := l.Identify(t.Context())
			kit.Equal(t, body+" is unreachable", Is(err, Unreachable), true)
			l.listen(t, onlyOperator)
			time.Sleep(time.Minute)
			polled, _ := l.Health()
			kit.Equal(t, body+" never polled", polled.IsZero(), true)
			kit.Contains(t, l.problems(), "unreachable", "not the Bot API's")
			kit.Lacks(t, l.log.String(), "works again")

			_, _ = l.say(t, kit.Operator.ID)
			l.server.Intercept("")
			l.tap(t)
			kit.Lacks(t, l.problems(), "unreachable")
		})
	}
}

func TestEachRefusalKeepsItsCauseAndRemedy(t *testing.T) {
	const group = -1001234567890
	synctest.Test(t, func(t *testing.T) {
		l := newLink(t, fakeapi.Plain, config.Settings{})
		l.server.AddChat(group)
		for ban, want := range map[fakeapi.Ban][]string{
			fakeapi.TopicClosed:    {"rejected", "closed", "reopen"},
			fakeapi.TopicDeleted:   {"rejected", "topic was deleted", "another topic"},
			fakeapi.ThreadNotFound: {"rejected", "topic was deleted", "another topic"},
			fakeapi.Muted:          {"rejected", "muted", "permission to send"},
			fakeapi.WriteForbidden: {"rejected", "rights", "permission to send"},
			fakeapi.PlainForbidden: {"rejected", "rights", "permission to send"},
			fakeapi.Restricted:     {"rejected", "restricted", "permission to send"},
			fakeapi.NoWriteAccess:  {"rejected", "write access", "member"},
			fakeapi.ChatNotFound:   {"chat_not_found", "TELEGRAM_CHAT_ID"},
			fakeapi.Kicked:         {"forbidden", "kicked", "unban"},
			fakeapi.NotAMember:     {"forbidden", "not a member", "add it"},
			fakeapi.GroupDeleted:   {"forbidden", "group was deleted", "another chat"},
			fakeapi.Deactivated:    {"forbidden", "deactivated", "remove that operator"},
		} {
			l.server.Ban(group, ban)
			_, err := l.say(t, group)
			kit.Equal(t, "refused", err != nil, true)
			kit.Contains(t, l.problems(), append(want, fmt.Sprint(group))...)
			l.server.Ban(group, fakeapi.Ban{})
			kit.Must(l.say(t, group))
			kit.Equal(t, "problems", l.problems(), "[]")
		}
	})
}

func TestACardThatIsGoneIsNoFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLink(t, fakeapi.Plain, config.Settings{})
		for _, loss := range []fakeapi.Loss{fakeapi.Deleted, fakeapi.NotFound, fakeapi.DeletedCached, fakeapi.Frozen} {
			at := kit.Must(l.say(t, kit.Operator.ID))
			l.server.Lose(l.server.Message(at.Chat, at.Message), loss)
			err := l.Edit(t.Context(), at, cards.Message{Text: render.Say("closed")})
			kit.Equal(t, string(loss), Is(err, gone), true)
			kit.Equal(t, "problems", l.problems(), "[]")
		}
		kit.Equal(t, "log", l.log.String(), "")
	})
}

func TestAPanicCostsOneUpdate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLink(t, fakeapi.Plain, config.Settings{})
		var panicked atomic.Bool
		l.listen(t, func() []int64 {
			if !panicked.Swap(true) {
				panic("private words")
			}
			return nil
		})
		l.server.Say(fakeapi.Typed{From: kit.Operator, Text: "hi"})
		l.errand(func() { panic("private words") })
		kit.Equal(t, "wait for the next tap", l.tap(t), 0)
		synctest.Wait()
		kit.Equal(t, "reports", strings.Count(l.log.String(), "an update was dropped"), 2)
		kit.Lacks(t, l.log.String(), "private words")
	})
}

func TestWhichCallsTakeTheProxy(t *testing.T) {
	proxy := kit.Must(url.Parse("http://127.0.0.1:3128"))
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:1")
	t.Setenv("HTTP_PROXY", "http://127.0.0.1:2")
	t.Setenv("NO_PROXY", ".inside.invalid")
	for address, want := range map[string]string{
		"https://" + remoteName:      "http://127.0.0.1:3128",
		"http://" + remoteName:       "http://127.0.0.1:2",
		"https://api.inside.invalid": "<nil>",
		"https://127.0.0.1:8081":     "<nil>",
		"http://localhost:8081":      "<nil>",
		"https://[::1]":              "<nil>",
	} {
		chosen := kit.Must(newTransport(proxy).Proxy(&http.Request{URL: kit.Must(url.Parse(address))}))
		kit.Equal(t, address, fmt.Sprint(chosen), want)
	}
}

func TestAProxysRefusalIsNamedWithoutItsPassword(t *testing.T) {
	t.Setenv("NO_PROXY", "none.invalid")
	synctest.Test(t, func(t *testing.T) {
		proxy := kit.Must(url.Parse("http://me:Wren41Lake@127.0.0.1:3128"))
		l := newLink(t, fakeapi.Plain, config.Settings{APIURL: "https://" + remoteName, Proxy: proxy})
		_, refused := l.Identify(t.Context()) // the stand-in is no proxy
		kit.Check(l.network.Close())
		_, down := l.Identify(t.Context())
		kit.Contains(t, refused.Error(), "the proxy answers 404", "HTTPS_PROXY")
		kit.Contains(t, down.Error(), "through the proxy", "HTTPS_PROXY")
		kit.Lacks(t, refused.Error()+down.Error(), "Wren41Lake", l.server.Token())
	})
}
