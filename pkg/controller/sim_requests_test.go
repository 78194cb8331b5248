package controller

import (
	"errors"
	"time"
)

var errSimNoAnswer = errors.New("no answer")

// simAccident is what happens to one request.
type simAccident string

const (
	lostRequest     simAccident = "lost request"
	lateRequest     simAccident = "late request"
	repeatedRequest simAccident = "repeated request"
	lostReply       simAccident = "lost reply"
	lateReply       simAccident = "late reply"
)

var simAccidents = []simAccident{lostRequest, lateRequest, repeatedRequest, lostReply, lateReply}

// send carries a request of the operator, during which all else goes on. A poll has no name, and is no step.
func send[T any](o *simOperator, name string, risk float64, serve func() (T, error)) (none T, _ error) {
	s := o.sim
	if o.dead() {
		return none, errSimNoAnswer
	}
	var accident simAccident
	if s.chance(risk) {
		accident = oneOf(s, simAccidents...)
		s.reached[string(accident)], s.lastAccident = true, s.clock.Now()
	}
	deliver := serve
	if name != "" {
		deliver = func() (T, error) {
			reply, err := serve()
			s.logRequest(name, accident, err)
			return reply, err
		}
		s.steps++
		if s.clock.Sleep(time.Millisecond); o.dead() && accident != lateRequest {
			return none, errSimNoAnswer
		}
	}

	reply, err := none, errSimNoAnswer
	if accident != lostRequest && accident != lateRequest {
		reply, err = deliver()
	} else if name != "" {
		s.log("request", "%s is held up: %s", name, accident)
	}
	if name != "" {
		s.steps++
		if accident == lateRequest || accident == repeatedRequest {
			s.later(s.between(time.Millisecond, 20*time.Second), func() { _, _ = deliver() })
		}
	}
	wait := 2 * time.Millisecond
	if accident != "" && accident != repeatedRequest {
		wait = s.between(10*time.Millisecond, 10*time.Second)
	}
	if s.clock.Sleep(wait); o.dead() || accident == lostReply {
		return none, errSimNoAnswer
	}
	return reply, err
}

func (s *simulation) logRequest(name string, accident simAccident, err error) {
	if accident != "" {
		name += " (" + string(accident) + ")"
	}
	if err != nil {
		name += ": " + err.Error()
	}
	s.log("request", "%s", name)
}

// blindSince reports whether a lost request or a fault may have kept the operator from a cluster since a moment.
func (s *simulation) blindSince(moment time.Time) bool {
	return s.lastAccident.After(moment) || s.felt(hidesCluster, moment) > 0
}
