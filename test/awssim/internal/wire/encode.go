package wire

import (
	"bytes"
	"encoding/xml"
	"reflect"
	"strconv"
	"time"
)

// Encode renders an SDK output as the reply to an operation.
func Encode[Output any](p Protocol, operation, requestID string, out *Output) []byte {
	e := encoder{protocol: p}
	e.element(operation+"Response", func() {
		if p == EC2Query {
			e.text("requestId", requestID)
			e.members(reflect.ValueOf(out).Elem())
			return
		}
		e.value(operation+"Result", "", reflect.ValueOf(out))
		e.element("ResponseMetadata", func() { e.text("RequestId", requestID) })
	})
	return e.buf.Bytes()
}

// EncodeError renders an error reply.
func EncodeError(p Protocol, requestID, code, message string, serverFault bool) []byte {
	e := encoder{protocol: p}
	detail := func() {
		e.text("Code", code)
		e.text("Message", message)
	}
	if p == EC2Query {
		e.element("Response", func() {
			e.element("Errors", func() { e.element("Error", detail) })
			e.text("RequestID", requestID)
		})
		return e.buf.Bytes()
	}
	party := "Sender"
	if serverFault {
		party = "Receiver"
	}
	e.element("ErrorResponse", func() {
		e.element("Error", func() {
			e.text("Type", party)
			detail()
		})
		e.text("RequestId", requestID)
	})
	return e.buf.Bytes()
}

type encoder struct {
	protocol Protocol
	buf      bytes.Buffer
}

func (e *encoder) element(name string, content func()) {
	e.tag("<", name)
	content()
	e.tag("</", name)
}

func (e *encoder) tag(opening, name string) {
	e.buf.WriteString(opening)
	e.buf.WriteString(name)
	e.buf.WriteByte('>')
}

func (e *encoder) text(name, s string) {
	// Writing to a buffer cannot fail.
	e.element(name, func() { _ = xml.EscapeText(&e.buf, []byte(s)) })
}

func (e *encoder) members(v reflect.Value) {
	for _, m := range e.protocol.members(v.Type()) {
		if field := v.Field(m.index); !field.IsZero() {
			e.value(m.reply, m.item, field)
		}
	}
}

func (e *encoder) value(name, item string, v reflect.Value) {
	v = reflect.Indirect(v)
	switch {
	case v.Kind() == reflect.String:
		e.text(name, v.String())
	case v.Kind() == reflect.Bool:
		e.text(name, strconv.FormatBool(v.Bool()))
	case v.CanInt():
		e.text(name, strconv.FormatInt(v.Int(), 10))
	case v.CanFloat():
		e.text(name, strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits()))
	case v.Kind() == reflect.Slice:
		e.element(name, func() {
			for i := range v.Len() {
				e.value(item, "", v.Index(i))
			}
		})
	case v.Type() == timeType:
		t, _ := reflect.TypeAssert[time.Time](v)
		e.text(name, t.UTC().Format("2006-01-02T15:04:05.000Z"))
	default:
		e.element(name, func() { e.members(v) })
	}
}
