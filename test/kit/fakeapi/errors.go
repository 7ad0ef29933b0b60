package fakeapi

import (
	"fmt"
	"net/http"
)

// A refusal is an error as the Bot API words it. Nil means success.
type refusal struct {
	OK          bool   `json:"ok"`
	Code        int    `json:"error_code"`
	Description string `json:"description"`
	Parameters  advice `json:"parameters,omitzero"`
}

type advice struct {
	RetryAfter int   `json:"retry_after,omitempty"`
	MigrateTo  int64 `json:"migrate_to_chat_id,omitempty"`
}

func refuse(code int, detail string) *refusal {
	r := &refusal{Code: code, Description: http.StatusText(code)}
	if detail != "" {
		r.Description += ": " + detail
	}
	return r
}

func badRequest(detail string) *refusal { return refuse(http.StatusBadRequest, detail) }
func forbidden(detail string) *refusal  { return refuse(http.StatusForbidden, detail) }
func conflict(detail string) *refusal   { return refuse(http.StatusConflict, detail) }
func unauthorized() *refusal            { return refuse(http.StatusUnauthorized, "") }
func notUTF8() *refusal                 { return badRequest("strings must be encoded in UTF-8") }

func rivalPoller() *refusal {
	return conflict("terminated by other getUpdates request; make sure that only one bot instance is running")
}

func tooManyRequests(seconds int) *refusal {
	r := refuse(http.StatusTooManyRequests, fmt.Sprintf("retry after %d", seconds))
	r.Parameters.RetryAfter = seconds
	return r
}
