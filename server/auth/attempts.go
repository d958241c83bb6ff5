package auth

import (
	"strconv"

	"github.com/baram-dev/baram/internal/task/protocol"
)

const attemptAudience = "baram:attempt"

// AttemptToken returns a JWT with which one launch is claimed and run. It has no expiry, since a task may take days:
// whatever it asks for is refused once the launch is over.
func (s *Service) AttemptToken(ref protocol.Ref) (string, error) {
	return s.sign(attemptAudience, ref.AttemptID, strconv.Itoa(ref.Round), nil)
}

// AttemptOf returns the launch that a JWT is for. It reports false for any text that is no attempt's token.
func (s *Service) AttemptOf(text string) (protocol.Ref, bool) {
	claims, ok := s.verify(text)
	if !ok || claims.Audience[0] != attemptAudience {
		return protocol.Ref{}, false
	}
	round, err := strconv.Atoi(claims.ID)
	return protocol.Ref{AttemptID: claims.Subject, Round: round}, err == nil
}
