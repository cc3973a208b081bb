package lsp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// message is a request or a notification from the editor.
type message struct {
	method    string
	params    []byte
	id        jsonrpc2.ID
	isRequest bool
	invalid   *jsonrpc2.Error // set, alone, if the message could not be read
}

// connection reads and writes messages. It stands in for jsonrpc2.Conn, which ends at the first bad one.
type connection struct {
	stream   jsonrpc2.Stream
	incoming chan message // closed when the input ends
	readErr  error        // why it ended; valid once incoming is closed
	writeErr error        // the first
}

func connect(ctx context.Context, in io.ReadCloser, out io.Writer) *connection {
	c := &connection{
		stream: jsonrpc2.NewHeaderStream(struct {
			io.ReadCloser
			io.Writer
		}{in, out}),
		incoming: make(chan message, 64),
	}
	go c.read(ctx)
	return c
}

func (c *connection) read(ctx context.Context) {
	defer close(c.incoming)
	for {
		received, _, err := c.stream.Read(ctx)
		var m message
		switch {
		case errors.As(err, &m.invalid):
		case errors.Is(err, jsonrpc2.ErrInvalidHeader):
			m.invalid = jsonrpc2.NewError(jsonrpc2.ParseError, err.Error())
		case err != nil:
			c.readErr = err
			return
		}
		if request, ok := received.(jsonrpc2.RequestMessage); ok {
			// The stream uses its buffer again for the next message.
			m.method = strings.Clone(request.Method())
			m.params = bytes.Clone(request.Params())
		} else if m.invalid == nil {
			continue // a response, though the server asks nothing
		}
		if call, ok := received.(*jsonrpc2.Call); ok {
			m.id = call.ID()
			m.isRequest = true
		}
		select {
		case c.incoming <- m:
		case <-ctx.Done():
			return
		}
	}
}

func (c *connection) send(ctx context.Context, m jsonrpc2.Message) {
	if c.writeErr == nil {
		_, c.writeErr = c.stream.Write(ctx, m)
	}
}

func (c *connection) notify(ctx context.Context, method string, params []byte) {
	c.send(ctx, jsonrpc2.NewNotification(method, params))
}

// log writes to the editor's log of this server.
func (c *connection) log(ctx context.Context, text string) {
	params, err := protocol.Marshal(protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: text})
	if err == nil {
		c.notify(ctx, protocol.MethodWindowLogMessage, params)
	}
}

// handleRequest decodes the parameters for a handler, and encodes its result.
func handleRequest[Params, Result any](m message, handler func(*Params) Result) ([]byte, error) {
	params, err := decode[Params](m)
	if err != nil {
		return nil, err
	}
	return protocol.Marshal(handler(params))
}

func decode[Params any](m message) (*Params, error) {
	params := new(Params)
	if err := protocol.Unmarshal(m.params, params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the parameters of %s are not valid: %v", m.method, err)
	}
	return params, nil
}
