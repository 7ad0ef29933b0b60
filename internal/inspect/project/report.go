package project

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxReport is the size of the largest Report.
const MaxReport = 1 << 20

// A Report is a context as it travels, or the reason that there is none. Equal contexts give equal bytes.
type Report []byte

type reportFields struct {
	Context Fact[Context] `json:"context"`
	Digest  string        `json:"digest,omitzero"` // of a context that was too large, which stays pinned this way
}

// NewReport encodes a context. One that is too large becomes not known.
func NewReport(context Fact[Context]) Report {
	whole := reportFields{Context: context}.encode()
	if len(whole) <= MaxReport {
		return whole
	}
	digest := sha256.Sum256(whole)
	return reportFields{Context: NotKnown[Context](TooLarge), Digest: hex.EncodeToString(digest[:])}.encode()
}

func (f reportFields) encode() Report {
	encoded, _ := json.Marshal(f, jsontext.AllowInvalidUTF8(true)) // plain data always encodes
	return encoded
}

// Context decodes r.
func (r Report) Context() Fact[Context] {
	var fields reportFields
	if json.Unmarshal(r, &fields) != nil {
		return NotKnown[Context](NotGathered)
	}
	return fields.Context
}

type factFields[T any] struct {
	Value *T  `json:"known,omitzero"`
	Why   Why `json:"why,omitzero"`
}

// MarshalJSONTo writes the value or the reason.
func (f Fact[T]) MarshalJSONTo(out *jsontext.Encoder) error {
	return json.MarshalEncode(out, factFields[T]{Value: f.value, Why: f.why})
}

// UnmarshalJSONFrom reads what MarshalJSONTo writes.
func (f *Fact[T]) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	var fields factFields[T]
	err := json.UnmarshalDecode(in, &fields)
	*f = Fact[T]{value: fields.Value, why: fields.Why}
	return err
}
