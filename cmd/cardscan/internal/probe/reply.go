package probe

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"cardscan/cmd/cardscan/internal/fetch"
	"cardscan/rules/card"
)

// reply is what a call got.
type reply struct {
	meaning meaning
	summary string // printable, as in "error -32601" or "404 Not Found"
	status  int
	code    int    // of the JSON-RPC error, or 0
	message string // the server's own words, which are never printed
	isStock bool   // a web framework's or a proxy's own page, not one that an agent's author wrote

	result     []byte
	otherSlash string // the path that a redirect leads to, if it only adds or drops the final slash
}

// body is a reply in any binding: JSON-RPC's, google.rpc.Status, or what a hand-written server says.
type body struct {
	Result json.RawMessage
	Error  json.RawMessage
	problem
}

type problem struct {
	Code          int
	Message       string
	Detail        string // as FastAPI and RFC 9457 name the message
	Data, Details []struct{ Reason string }
}

// decode reads what it can: a member of another type is left out, and does not spoil the others.
func decode[T body | problem | string](data []byte) (value T, isJSON bool) {
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &value)
	return value, !errors.As(err, new(*json.SyntaxError))
}

func isPresent(member json.RawMessage) bool { return len(member) > 0 && string(member) != "null" }

// readReply disregards the Content-Type of JSON, which servers get wrong.
func readReply(response *http.Response, mayBeCut bool) (reply, error) {
	status := response.StatusCode
	r := reply{status: status, summary: strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status)))}
	contentType := strings.ToLower(response.Header.Get("Content-Type"))
	read := io.ReadAll
	if strings.HasPrefix(contentType, "text/event-stream") {
		read = readEvent
	}
	data, err := read(response.Body)
	switch {
	case mayBeCut && isCut(response, data, err):
		r.summary = "a stream that breaks off"
		return r, nil
	case err != nil:
		return r, err
	}
	if next := fetch.RedirectOf(response); next != nil {
		from, to := response.Request.URL.EscapedPath(), next.EscapedPath()
		if from+"/" == to || from == to+"/" {
			r.otherSlash = to
		}
		return r, nil
	}

	b, isJSON := decode[body](data)
	p := b.problem
	if isPresent(b.Error) {
		p, _ = decode[problem](b.Error)
		text, _ := decode[string](b.Error)
		p.Message = cmp.Or(p.Message, strings.TrimSpace(text+" "+b.Message))
	}
	isPage := !isJSON && bytes.HasPrefix(bytes.TrimSpace(data), []byte("<"))
	switch {
	case status/100 == 2 && isPage:
		r.meaning, r.summary = noRoute, "a web page"
		return r, nil
	case status/100 == 2 && (isPresent(b.Result) || !isPresent(b.Error) && p.Code >= 0):
		r.meaning, r.result = result, data
		if isPresent(b.Result) {
			r.result = b.Result
		}
		return r, nil
	}
	r.message = cmp.Or(p.Message, p.Detail)
	if !isJSON && !isPage {
		r.message = string(data)
	}
	r.isStock = isPage && !speaksOfTheCall(data) || isStockMessage(r.message)
	if p.Code < 0 {
		r.code, r.summary = p.Code, fmt.Sprint("error ", p.Code)
	} else if status/100 == 2 {
		r.summary = "an error"
	}
	r.meaning = meaningOf(r, append(p.Data, p.Details...))
	return r, nil
}

// isCut reports whether a stream began and ended with no event, as that of a sound Python server does over REST in 0.3.
// A proxy may turn that into a 502.
func isCut(response *http.Response, data []byte, err error) bool {
	if response.Request.Context().Err() != nil || errors.As(err, new(*http.MaxBytesError)) {
		return false
	}
	return response.StatusCode/100 == 2 && len(data) == 0 ||
		response.StatusCode == http.StatusBadGateway && response.Request.Method == http.MethodGet
}

// readEvent returns the data of the first event that settles a call, or else of the last one before the stream ends.
func readEvent(stream io.Reader) ([]byte, error) {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, 2*card.MaxSize) // the stream's own limit comes first
	var event, last []byte
	for lines.Scan() {
		if data, found := bytes.CutPrefix(lines.Bytes(), []byte("data:")); found {
			event = append(append(event, data...), '\n')
		} else if len(lines.Bytes()) == 0 && event != nil {
			if b, _ := decode[body](event); isPresent(b.Error) || b.Result != nil || b.Code < 0 {
				return event, nil
			}
			last, event = event, nil
		}
	}
	if event != nil {
		last = event
	}
	return last, lines.Err()
}
