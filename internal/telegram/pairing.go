package telegram

import (
	"errors"

	"approvalbot/internal/config/operators"
	"approvalbot/internal/render"
)

// pair reports whether code was that of a pairing link.
func (c *Client) pair(code string, id int64, respond func(render.Text)) bool {
	err := c.inbox.Roster.Redeem(code, id)
	switch {
	case errors.Is(err, operators.ErrNotInvited):
		return false
	case errors.Is(err, operators.ErrExpired):
		respond(render.Say("This link has expired. Run approvalbot setup for a new one."))
	case err != nil:
		c.log.Error().Err(err).Msg("the pairing was not stored")
		respond(render.Say("The pairing could not be stored. The daemon's log says why."))
	default:
		c.log.Info().Int64("user_id", id).Msg("paired")
		respond(render.Say("Paired. Requests will arrive here. /help says how to answer them."))
	}
	return true
}
